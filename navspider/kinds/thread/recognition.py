"""Whether a page with posts on it is a thread, or only shows posts whose home is elsewhere."""

import re
from collections.abc import Mapping
from statistics import fmean
from urllib.parse import urlsplit

from navspider.kinds.thread.dates import find_date
from navspider.kinds.thread.fields import ThreadPage
from navspider.kinds.thread.post_byline import links_to_profile
from navspider.kinds.thread.post_frames import PostRegion
from navspider.kinds.thread.post_roles import BODY, EXTRA, roles_of
from navspider.words import words

# Several posts with all that a forum gives them reach this against the model; a blog's comments do not.
ENOUGH = 3.0
MIN_HEADLINE = 12

_WORDS = re.compile(r"\w+")
_SEPARATORS = re.compile(r"[&;=]")
_PAIRS = re.compile(r"([^&;=]+)=([^&;]*)")
_SCRIPT_ENDINGS = frozenset({"php", "asp", "aspx", "cgi", "pl", "cfm", "jsp"})
_COMMANDS = frozenset({"action", "act", "do", "mode", "view"})
# What a visitor searched for, where they came from, and what is switched off.
_NO_VIEW = re.compile(r"\b(?:hilit|highlight|hl|q|fr|from|ref|source|src|utm_\w+)=[^&;]*|\w+=(?:0|no|false)(?=[&;]|$)")


def names_another_view(url: str) -> bool:
    """By a parameter or a script's name: `view=print`, `mode=threaded`, `search.php`."""
    parts = urlsplit(url.lower())
    script, dot, ending = parts.path.rpartition("/")[2].partition(".")
    names = _SEPARATORS.split(_NO_VIEW.sub("", parts.query)) + ([script] if dot and ending.isalpha() else [])
    return not words("thread_other_views").isdisjoint(names)


def is_needless(url: str) -> bool:
    """Stricter than `names_another_view`, because nobody looks: `board=search` and `member.html` may be boards."""
    address, _, query = url.lower().partition("?")
    script, _, ending = address.rpartition("/")[2].partition(".")
    names = [script] if ending in _SCRIPT_ENDINGS else []
    names += [value for key, value in _PAIRS.findall(query) if key in _COMMANDS]
    return not words("thread_needless").isdisjoint(names)


def thread_evidence(
    shown: ThreadPage, kinds: Mapping[str, float], *, familiar: bool, start: tuple[str, ...] = ()
) -> float:
    """`kinds` are the page-type model's probabilities. `familiar`: the site's threads have been cut the same way."""
    posts, regions = shown.cut.posts, shown.cut.regions
    if not posts or names_another_view(shown.page.url) or _lists_other_threads(shown):
        return 0
    profiles = fmean(region.byline.profile_link for region in regions)
    anchors = fmean(post.number is not None for post in posts)
    # A folder may also be a board that is called "archive", so it counts fully only against a bare page.
    folders = shown.page.url.lower().replace("?", "/").split("/")[3:]
    home = {folder for url in start for folder in url.lower().split("/")}
    view_folder = not (words("thread_other_views") - home).isdisjoint(folders)
    bare_view = view_folder and (not (profiles and anchors) or (not familiar and "print" in folders[-2:]))
    return (
        3.0 * kinds.get("thread", 0)
        - 1.0 * kinds.get("other", 0)
        - 2.0 * (kinds.get("board", 0) + kinds.get("product", 0) + kinds.get("category", 0))
        + 0.5 * fmean(bool(post.author) + bool(post.date) for post in posts)
        + 0.5 * (len(posts) > 1)
        + 1.0 * profiles
        + 0.5 * anchors
        + 1.0 * fmean(post.permalink is not None for post in posts)
        + 3.0 * familiar
        + 1.0 * _has_profile_box(regions[0])
        - 2.5 * (len(posts) == 1 and not familiar and not anchors and not roles_of(regions[0].body) & BODY)
        - 2.0 * view_folder
        - 5.0 * bare_view
        - 3.0 * _profile_page_evidence(shown)
    )


def _has_profile_box(region: PostRegion) -> bool:
    labels = (piece.text.lower() for piece in region.byline.pieces if len(piece.text) < 40 and piece.link is None)
    return any(not words("post_member_facts").isdisjoint(_WORDS.findall(label)) for label in labels)


def _profile_page_evidence(shown: ThreadPage) -> int:
    """A member's pages show posts too. 3: under the first author's profile; 1: in the same folder as it."""
    links = (piece.link for piece in shown.cut.regions[0].byline.links if links_to_profile(piece))
    hrefs = (link.get("href", "") for link in links if link is not None)
    profile, url = (shown.page.resolve(next(hrefs, "")) or "").rstrip("/"), shown.page.url
    folder = profile.rpartition("/")[0]
    if not shown.cut.regions[0].byline.profile_link or folder.rpartition("/")[2] not in words("thread_other_views"):
        return 0
    if url.startswith(f"{profile}/"):
        return 3
    return int(url.startswith(f"{folder}/") and url.removeprefix(folder).strip("/").count("/") < 2)


def _lists_other_threads(shown: ThreadPage) -> bool:
    """Search results, "recent posts" and portals head each post with a link to a thread of its own."""
    regions, title = shown.cut.regions, (shown.title or "").lower()[:20]
    headlines = [_headline(region, shown.page.language) for region in regions]
    if title and 3 * sum(title in headline for headline in headlines) >= len(headlines):
        return False
    return all(headlines) and len(set(headlines)) > max(1, len(headlines) // 4)


def _headline(region: PostRegion, language: str) -> str:
    labels = (
        piece.text
        for piece in region.byline.links
        if len(piece.text) >= MIN_HEADLINE
        and piece.bold
        and not (piece.after_body or piece.far & EXTRA or links_to_profile(piece))
        and not (piece.link is not None and piece.link.get("href", "#").startswith(("#", "javascript")))
        and find_date(piece.text, language) != 0
    )
    return max(labels, key=len, default="").lower()
