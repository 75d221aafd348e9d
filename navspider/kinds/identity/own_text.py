"""The text that a page has about its own subject, and the part of it that stays the same from view to view."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from navspider.kinds.product.heading_text import INLINE
from navspider.page import Node, Page, per_page
from navspider.page.classifier.cues import LABELS, NAMES, name_cues, text_cues
from navspider.page.classifier.outline import window
from navspider.page.phrases import fold, fold_name, phrases

# A counter is a short notice. In a longer passage, its words are a coincidence.
MAX_NOTICE = 120

_CONTENT_ENDS = [NAMES.column[cue] for cue in ("related", "sidebar")]
_DIGIT = re.compile(r"\d")
_CLOCK = re.compile(r"\d ?: ?\d\d ?: ?\d\d|\d ?[dh] ?\d\d? ?(?:h|m|min) ?\d\d? ?[ms]", re.IGNORECASE)
_FEW_LEFT = re.compile(r"\d left\b", re.IGNORECASE)


class OwnText(NamedTuple):
    whole: str
    steady: list[str]  # its paragraphs and cells, without counters, clocks and rotating boxes
    picture: str  # the URL of the first one


@per_page
def own_text(page: Page) -> OwnText:
    """What follows the headline, without links and without what is only recommended."""
    _, start, end = window(page)
    nodes = [page.elements[start], *takewhile(_is_own_content, page.elements[start + 1 : end])]
    whole: list[str] = []
    blocks: dict[Node | None, list[str]] = {}
    block_of: dict[Node | None, Node | None] = {}
    live: set[Node | None] = set()
    for node in nodes:
        parent = node.getparent()
        around = block_of.get(parent, parent)
        block_of[node] = around if node.tag in INLINE else node
        if parent in live or (node is not nodes[0] and (_is_box(node.get(b"class")) or _is_box(node.get(b"id")))):
            live.add(node)
        text = None if node.tag in ("a", "script", "style") else node.text
        for piece, holder, block in ((text, node, block_of[node]), (node.tail, parent, around)):
            if piece and not piece.isspace():
                whole.append(piece)
                if holder not in live:
                    blocks.setdefault(block, []).append(piece)
    lines = (_joined(pieces) for pieces in blocks.values())
    picture = page.meta.get("og:image") or next((node.get("src", "") for node in nodes if node.tag == "img"), "")
    return OwnText(_joined(whole), [line for line in lines if not is_counter(line)], picture)


def is_counter(line: str) -> bool:
    if len(line) > MAX_NOTICE or not _DIGIT.search(line):
        return False
    return bool(_CLOCK.search(line) or _FEW_LEFT.search(line)) or "counter" in phrases("live_text").kinds(fold(line))


def _joined(pieces: list[str]) -> str:
    return " ".join(" ".join(pieces).split())


@lru_cache(maxsize=2_000)
def _is_box(names: str | None) -> bool:
    return bool(names) and "box" in phrases("live_text").kinds(fold_name(names or ""))


def _is_own_content(node: Node) -> bool:
    names = name_cues(node.get(b"class") or ""), name_cues(node.get(b"id") or "")
    if node.tag == "aside" or any(cues[column] for cues in names for column in _CONTENT_ENDS):
        return False
    text = "" if node.tag in ("script", "style") else (node.text or "").strip() or (node.tail or "").strip()
    return not text_cues(text)[LABELS.column["related"]]
