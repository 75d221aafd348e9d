"""Where each element is written in a page's HTML, which the parser does not tell."""

import re
from collections import defaultdict
from dataclasses import dataclass

from navspider.page.tree import Node

# What holds no tags is matched whole.
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(?P<raw>script|style|textarea|title)\b.*?(?:</(?P=raw)\s*>|\Z)"
    r"""|(?P<ends>/?)(?P<name>[a-z][^\s/<>]*+)(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>)""",
    re.DOTALL | re.IGNORECASE,
)
_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"})


@dataclass(slots=True)
class Span:
    tag: str
    start: int
    end: int | None  # None for an element without its end tag


def spans_of(html: str) -> list[Span]:
    """In the order of their start tags."""
    spans: list[Span] = []
    unclosed: dict[str, list[Span]] = defaultdict(list)
    for match in _TAG.finditer(html):
        tag = (match["name"] or match["raw"] or "").lower()
        if match["ends"]:
            if unclosed[tag]:
                unclosed[tag].pop().end = match.end()
        elif match["raw"] or tag in _VOID:
            spans.append(Span(tag, *match.span()))
        elif tag:
            spans.append(span := Span(tag, match.start(), None))
            unclosed[tag].append(span)
    return spans


def start_of(node: Node, spans: list[Span]) -> int | None:
    """None if the parser and the HTML disagree on how many such elements there are."""
    parsed = list(node.getroottree().iter(str(node.tag)))
    written = [span.start for span in spans if span.tag == node.tag]
    return written[parsed.index(node)] if len(parsed) == len(written) else None
