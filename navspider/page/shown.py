"""A page's text as lines that remember their elements, so that one regex can search it all."""

import re
from bisect import bisect_right
from itertools import accumulate, chain, islice

from navspider.page.lazy import lazy
from navspider.page.page import Page, per_page
from navspider.page.phrases import fold
from navspider.page.tree import Node

_NOT_SHOWN = frozenset({"script", "style", "title", "textarea"})
_INVISIBLE = "\xad\u200b\u200e\u200f\ufeff"  # soft hyphens and marks of direction
# An element without text takes the place of a neighbour; further away than this, its place no longer matters.
MAX_NEIGHBOURS = 40


class ShownText:
    """Each text node is one line. Distances on the page are counted in lines."""

    def __init__(self, root: Node) -> None:
        pieces, self.nodes = _pieces(root)
        self.lines = [" ".join(piece.split()) for piece in pieces]
        self.text = "\n".join(self.lines)
        if any(map(self.text.__contains__, _INVISIBLE)):
            self.text = re.sub(f"[{_INVISIBLE}]", "", self.text)
            self.lines = self.text.split("\n")
        self.starts = [0, *accumulate([len(line) + 1 for line in self.lines])]

    @lazy
    def folded(self) -> str:
        return fold(self.text)

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def offset(self, line: int) -> int:
        """Where the line starts; lines beyond the text are at its ends."""
        return self.starts[0 if line < 0 else line if line < len(self.lines) else -1]

    def position(self, node: Node) -> int:
        """The node's first line; for a node without text, the nearest line."""
        first_lines = self._first_lines
        if node in first_lines:
            return first_lines[node]
        for around in chain([node], islice(node.iterancestors(), MAX_NEIGHBOURS - 1)):
            for sibling in chain([around], islice(around.itersiblings(preceding=True), 3)):
                for part in islice(sibling.iter(), MAX_NEIGHBOURS):
                    if part in first_lines:
                        return first_lines[part]
        return 0

    @lazy
    def _first_lines(self) -> dict[Node, int]:
        return dict(zip(reversed(self.nodes), reversed(range(len(self.nodes))), strict=True))


def _pieces(root: Node) -> tuple[list[str], list[Node]]:
    """The text nodes that are not blank, and their elements. An XPath for them takes three times as long."""
    pieces: list[str] = []
    nodes: list[Node] = []
    waiting: list[tuple[Node, Node]] = []  # elements whose tails are due, each after its last descendant
    last_ones: dict[Node, Node] = {}
    due = None
    for node in root.iter():
        if (text := node.text) and not text.isspace() and node.tag not in _NOT_SHOWN:
            pieces.append(text)
            nodes.append(node)
        elif not text and node.tag == "input" and _shows_a_price(node):
            pieces.append(node.get("value", ""))
            nodes.append(node)
        if (text := node.tail) and not text.isspace() and node is not root:
            due = _last_in(node, last_ones) if len(node) else node
            waiting.append((due, node))
        while node is due:
            ended = waiting.pop()[1]
            pieces.append(ended.tail or "")
            nodes.append(ended.getparent())  # type: ignore[arg-type]
            due = waiting[-1][0] if waiting else None
    return pieces, nodes


def _shows_a_price(field: Node) -> bool:
    """Older shops print the price in a field that cannot be edited, so that a script can change it."""
    return (
        field.get("type", "text").lower() == "text"
        and any(map(str.isdigit, field.get("value", "")))
        and "price" in f"{field.get('name')} {field.get('class')} {field.get('id')}".lower()
        and ("readonly" in field.attrib or "disabled" in field.attrib or "blur()" in field.get("onfocus", ""))
    )


def _last_in(node: Node, known: dict[Node, Node]) -> Node:
    """Its last descendant. What was passed on the way is noted, or deep nesting would take quadratic time."""
    passed = []
    while node not in known and len(node):
        passed.append(node)
        node = node[-1]
    last = known.get(node, node)
    known.update(dict.fromkeys(passed, last))
    return last


@per_page
def shown_text(page: Page) -> ShownText:
    # Not the body: after a stray element in the head, the parser may leave content outside it.
    return ShownText(page.root)


def nearness(lines: int, half: int) -> float:
    """1 at no distance, 0.5 at `half` lines, and towards 0 beyond."""
    return half / (half + abs(lines))
