"""Parses HTML, and reads text from the tree."""

import re
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import compress

from lxml import etree

from navspider.page.long_tags import without_excess_attributes

Node = etree._Element

HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
BUTTON_TYPES = ("submit", "button", "image")  # of an <input>
# huge_tree lifts libxml2's nesting limit from 256, which real pages with unclosed tags pass, to 2,048.
_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False)
# Browsers read on after an early end, where libxml2 would not put what follows into the body. Style sheets and the
# strokes of icons say nothing to us, and are up to a quarter of the time that parsing takes.
_LEFT_OUT = re.compile(
    rb"<(?:/(?:body|html|BODY|HTML)\s*>|style(?:\s[^<>]*+)?>[^<]*+</style>|path\s[^<>]*+(?:(?<=/)>|></path>))"
)
_UNSHOWN = ("script", "style", "template")
_ALL_TEXT = etree.XPath("self::*[not(ancestor::template)]/descendant::text()", smart_strings=False)


def parse(html: str) -> Node:
    """Never fails: an empty or binary page gives a tree with little in it."""
    source = _LEFT_OUT.sub(b"", html.encode("utf-8", "replace").replace(b"\0", b""))
    root = etree.fromstring(without_excess_attributes(source), _PARSER) if source else None
    return root if root is not None else etree.fromstring(b"<html></html>", _PARSER)


def lineage(node: Node, count: int) -> list[Node]:
    """The node and its closest ancestors, `count` in all. For so few, this is faster than `iterancestors`."""
    found = [node]
    while len(found) < count and (parent := found[-1].getparent()) is not None:
        found.append(parent)
    return found


def way_down(node: Node, known: Container[Node | None]) -> tuple[Node | None, list[Node]]:
    """The closest of the node's lineage that is known, or None, and the elements from below that down to the node."""
    below = []
    above: Node | None = node
    while above is not None and above not in known:
        below.append(above)
        above = above.getparent()
    return above, below[::-1]


class TagIndex:
    """A node's elements that have certain tags, found in one walk. Asking for another tag is a `KeyError`."""

    def __init__(self, node: Node, tags: Collection[str]) -> None:
        self._nodes = list(node.iter(*tags))
        self._tags = [element.tag for element in self._nodes]
        self._by_tag: dict[object, list[Node]] = {tag: [] for tag in tags}
        for tag, element in zip(self._tags, self._nodes, strict=True):
            self._by_tag[tag].append(element)

    def __call__(self, *tags: str) -> Sequence[Node]:
        """In document order."""
        found = [nodes for tag in tags if (nodes := self._by_tag[tag])]
        if len(found) > 1:
            return list(compress(self._nodes, map(tags.__contains__, self._tags)))
        return found[0] if found else []


def link_at(node: Node) -> Node | None:
    """The first link within the node, or else the one around it."""
    link = next(node.iter("a"), None)
    return next(node.iterancestors("a"), None) if link is None else link


def raw_text(node: Node) -> str:
    """All text in the node as it is written, a script's too. It is ten times cheaper than `text_of`."""
    return etree.tostring(node, method="text", encoding=str, with_tail=False) if len(node) else node.text or ""


def text_of(node: Node) -> str:
    """The node's text without scripts and styles, with a single space between pieces."""
    if not len(node):
        return " ".join((node.text or "").split())
    if next(node.iter(*_UNSHOWN), None) is not None:
        return text_outside(node, ())
    return " ".join(" ".join(_ALL_TEXT(node)).split())


def text_outside(node: Node, left_out: Iterable[Node]) -> str:
    """As `text_of`, without these elements. An XPath that tests each text node takes three times as long."""
    if next(node.iterancestors("template"), None) is not None:
        return ""
    skipped = {*left_out, *node.iter(*_UNSHOWN)}
    holders: set[Node] = set()
    for one in skipped:
        holders.update(way_down(one, holders)[1])
    pieces: list[str] = []
    waiting: list[Node | str | None] = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            pieces.append(part)
        elif part is None or part in skipped:
            continue
        elif part in holders:
            for child in reversed(part):
                waiting += (child.tail, child)
            waiting.append(part.text)
        else:
            pieces += _ALL_TEXT(part) if len(part) else [part.text or ""]
    return " ".join(" ".join(pieces).split())
