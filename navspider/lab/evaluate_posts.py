"""Scores post cutting on labelled forum pages, each page alone."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from navspider.kinds.thread.fields import thread_fields
from navspider.lab.labelled_pages import Labelled, domain_of, fold_of, labelled_pages
from navspider.lab.scores import Scores, precision_recall_f1, share
from navspider.page import Page

MIN_OVERLAP = 0.8

_TOKENS = re.compile(r"\w+")


def evaluate_posts(folders: Iterable[Path], *, held_out: bool = False) -> Scores:
    """No rows if no page has `posts`. With `held_out`, only the domains that nothing was tuned to."""
    pages = [row for row in labelled_pages(folders) if isinstance(row.get("posts"), list)]
    scored = [(row["url"], _counts(row)) for row in pages if not held_out or fold_of(row["url"]) == 0]
    sets = {
        "held-out domains": [page for page in scored if fold_of(page[0]) == 0],
        "all domains": [] if held_out else scored,
    }
    return Scores(
        f"Posts (found when {MIN_OVERLAP:.0%} of the tokens overlap)",
        ["set", "domains", "pages", "posts", "precision", "recall", "F1", "author right", "date read"],
        [_row(name, members) for name, members in sets.items() if members],
    )


def overlap(one: str, other: str) -> float:
    """Dice's coefficient of the two texts' words, so that both missing and surplus words count against it."""
    ours, theirs = (Counter(_TOKENS.findall(text.lower())) for text in (one, other))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else float(one.strip() == other.strip())


def _counts(row: Labelled) -> Counter[str]:
    left: list[dict[str, Any]] = thread_fields(Page(row["html"], row["url"]))["posts"]
    counts = Counter(found=len(left), labelled=len(row["posts"]))
    for wanted in row["posts"]:
        match = next((post for post in left if overlap(post["text"], wanted.get("text") or "") >= MIN_OVERLAP), None)
        if match:
            left.remove(match)
            counts.update(matched=1, author=match["author"] == wanted.get("author"), date=bool(match["date"]))
    return counts


def _row(name: str, pages: list[tuple[str, Counter[str]]]) -> list[str]:
    total = sum((counts for _, counts in pages), Counter[str]())
    matched = total["matched"]
    sizes = (len({domain_of(url) for url, _ in pages}), len(pages), total["labelled"])
    figures = precision_recall_f1(matched, total["found"], total["labelled"])
    return [name, *map(str, sizes), *figures, share(total["author"], matched), share(total["date"], matched)]
