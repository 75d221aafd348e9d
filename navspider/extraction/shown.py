"""A page's text as lines that remember their elements, so that one regex can search it all."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import Any

from lxml import etree

from navspider.extraction.phrases import fold
from navspider.page.page import Page, per_page
from navspider.page.tree import Node

_TEXT_NODES = etree.XPath("descendant::text()[normalize-space()]")
_NOT_SHOWN = frozenset({"script", "style", "title", "textarea"})
_INVISIBLE = "\xad\u200b\u200e\u200f\ufeff"  # soft hyphens and marks of direction
# An element without text takes the place of a neighbour; further away than this, its place no longer matters.
MAX_NEIGHBOURS = 40


class ShownText:
    """Each text node is one line. Distances on the page are counted in lines."""

    def __init__(self, root: Node) -> None:
        self.lines: list[str] = []
        self.nodes: list[Node] = []
        piece: Any
        for piece in _TEXT_NODES(root):
            node = piece.getparent().getparent() if piece.is_tail else piece.getparent()
            if node.tag not in _NOT_SHOWN and (line := " ".join(piece.split())):
                self.lines.append(line)
                self.nodes.append(node)
        self.text = "\n".join(self.lines)
        if any(mark in self.text for mark in _INVISIBLE):
            self.text = re.sub(f"[{_INVISIBLE}]", "", self.text)
            self.lines = self.text.split("\n")
        self.starts = [0, *accumulate([len(line) + 1 for line in self.lines])]

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def offset(self, line: int) -> int:
        """Where the line starts; lines beyond the text are at its ends."""
        return self.starts[min(max(line, 0), len(self.lines))]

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

    @cached_property
    def _first_lines(self) -> dict[Node, int]:
        return dict(zip(reversed(self.nodes), reversed(range(len(self.nodes))), strict=True))


@per_page
def shown_text(page: Page) -> ShownText:
    # Not the body: after a stray element in the head, the parser may leave content outside it.
    return ShownText(page.root)


def nearness(lines: int, half: int) -> float:
    """1 at no distance, 0.5 at `half` lines, and towards 0 beyond."""
    return half / (half + abs(lines))
