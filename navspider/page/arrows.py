"""What leads one page on or back where no row of numbers does: arrows, icons and addresses."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from navspider.page.links import Link
from navspider.page.page import Page
from navspider.page.paging import paging_of
from navspider.page.tree import Node, raw_text
from navspider.words import words

MAX_LABEL = 30
# What a page number and its name add to a URL: `/page/123/`, `&pagenumber=12`.
MAX_PAGE_PART = 16

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_DIRECTION = re.compile(r"(next|older)|prev(?!iew)|newer", re.I)
_ICON = re.compile(r"(?:chevron|angle|arrow|caret)[\w-]*?(?:(right|forward|next)|left|back|prev)", re.I)
_ARROWS = dict.fromkeys(">›»→▶►⟩❯", 1) | dict.fromkeys("<‹«←◀◄⟨❮", -1) | {">>": 1, "<<": -1}


def label_of(node: Node) -> str:
    text = raw_text(node)
    if not text and node.tag == "input":
        return node.get("value", "").strip()
    return text.strip() if len(text) <= MAX_LABEL else " ".join(text.split())


@lru_cache(maxsize=5_000)
def wording_of(label: str) -> str:
    """As the word lists have it."""
    return _NOT_LETTERS.sub(" ", label).strip().lower()


def labelled_step(label: str) -> int:
    """1 for the next page, -1 for the previous one, else 0."""
    wording = wording_of(label)
    return _ARROWS.get(label) or (wording in words("pager_next")) - (wording in words("pager_previous"))


def declared_step(node: Node, labelled: bool) -> int:
    """By a link's attributes, and for one without a label also by its tooltip, its icon or what holds it."""
    if step := _named_step(node.get("rel")) or _named_step(node.get("class")):
        return step
    if labelled:
        return 0
    for part in (node, *islice(node.iterdescendants(), 2)):
        for name in ("title", "aria-label", "alt"):
            if (hint := part.get(name)) and len(hint) <= MAX_LABEL and (step := labelled_step(hint)):
                return step
        if step := _icon_step(part.get("class")):
            return step
    parent = node.getparent()
    return 0 if parent is None else _named_step(parent.get("class"))


@lru_cache(maxsize=5_000)
def _named_step(name: str | None) -> int:
    match = _DIRECTION.search(name or "")
    return 0 if not match else 1 if match[1] else -1


@lru_cache(maxsize=5_000)
def _icon_step(name: str | None) -> int:
    match = _ICON.search(name or "")
    return 0 if not match else 1 if match[1] else -1


def counting_links(page: Page, links: list[Link]) -> Iterator[tuple[Link, int]]:
    """Links to this very address with a page number that is one more or one less, however they are labelled."""
    here, size = paging_of(page.url), len(page.url)
    stem = page.url[: max(0, size - MAX_PAGE_PART)]
    for link in links:
        if abs(len(link.url) - size) <= MAX_PAGE_PART and link.url.startswith(stem) and link.url != page.url:
            there = paging_of(link.url)
            # Shorter names, such as `p`, also number posts and products.
            if len(there.word) > 3 and there.value and there.rest == here.rest and here.word in ("", there.word):
                step = there.value - (1 if here.value is None else here.value)
                if abs(step) == 1:
                    yield link, step
