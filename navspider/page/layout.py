"""What a page's template is made of, whatever its content."""

import re
from functools import lru_cache
from itertools import chain

from navspider.page.tree import TagIndex

Layout = frozenset[str]

# Pages with few classes still differ in which of these they have, and where.
LANDMARKS = ("h1", "h2", "h3", "form", "table", "article", "aside", "time", "button", "select", "dl")
_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=20_000)
def class_name(classes: str) -> str:
    """The first class without its digits: the others mostly name a state or the content."""
    return _DIGITS.sub("", "".join(classes.split()[:1]))


class LayoutRange:
    """Contains a layout if it has every part that all added layouts share, and no part that none of them had."""

    def __init__(self) -> None:
        self.pages = 0
        self._always: Layout = frozenset()
        self._ever: Layout = frozenset()

    def add(self, layout: Layout) -> None:
        self._always = self._always & layout if self.pages else layout
        self._ever |= layout
        self.pages += 1

    def __contains__(self, layout: Layout) -> bool:
        return self._always <= layout <= self._ever


def likeness(one: Layout, other: Layout) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if one or other else 1.0


def layout_of(in_body: TagIndex, classes: set[str]) -> Layout:
    landmarks = [f"<{tag}>" for tag in LANDMARKS if in_body(tag)]
    return frozenset(chain(map(class_name, classes), landmarks))
