"""What a page's template is made of, whatever its content."""

import re
from functools import lru_cache

from navspider.page.tree import Node

Layout = frozenset[str]

# Pages with few classes still differ in which of these they have, and where.
_LANDMARKS = ("h1", "h2", "h3", "form", "table", "article", "aside", "time", "button", "select", "dl")
_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=20_000)
def class_name(classes: str) -> str:
    """The first class without its digits: the others mostly name a state or the content."""
    return _DIGITS.sub("", "".join(classes.split()[:1]))


def layout_of(body: Node, classes: list[str | None]) -> Layout:
    landmarks = {f"<{node.tag!s}>" for node in body.iter(*_LANDMARKS)}
    return frozenset(class_name(names) for names in set(classes) if names is not None).union(landmarks)
