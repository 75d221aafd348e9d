"""Joins a thread that was read in part with what an earlier run stored of it."""

from collections import Counter

from navspider.kinds.target import Fields
from navspider.kinds.thread.stitching import MIN_LASTING_ID


def merged(stored: Fields, later: Fields) -> Fields:
    """Stored posts keep their order and take their later wording. A new post goes before the next known one."""
    if later["complete"]:
        return later
    old, fresh = _by_key(stored["posts"]), _by_key(later["posts"])
    before: dict[object, list[Fields]] = {}
    new: list[Fields] = []
    for key, post in fresh.items():
        if key in old:
            before[key], new = new, []
        else:
            new.append(post)
    posts = [post for key, kept in old.items() for post in (*before.get(key, ()), fresh.get(key, kept))] + new
    return {
        "title": later["title"] or stored["title"],
        "board": later["board"] or stored["board"],
        "posts": posts,
        "pages": max(stored["pages"], later["pages"]),
        # With new posts on the pages that were read, there may be more on the others.
        "complete": stored["complete"] and len(posts) == len(old),
    }


def _by_key(posts: list[Fields]) -> dict[object, Fields]:
    """By the post's anchor, which survives edits and moves to another page; else by its words."""
    anchors = [(post["url"] or "").partition("#")[2] for post in posts]
    seen: Counter[tuple[str | None, str]] = Counter()
    keyed: dict[object, Fields] = {}
    for post, anchor in zip(posts, anchors, strict=True):
        key = (post["author"], anchor if _is_lasting(anchor) else post["text"])
        seen[key] += 1
        keyed[*key, seen[key]] = post
    return keyed


def _is_lasting(anchor: str) -> bool:
    digits = anchor[len(anchor.rstrip("0123456789")) :]
    return len(digits) >= len(str(MIN_LASTING_ID))
