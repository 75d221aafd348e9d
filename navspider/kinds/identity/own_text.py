"""The text that a page has about its own subject, and the part of it that stays the same from view to view."""

import re
from functools import lru_cache
from typing import NamedTuple

from navspider.kinds.product.heading_text import INLINE
from navspider.page import Node, Page, per_page
from navspider.page.classifier.cues import LABELS, NAMES, name_cues, text_cues
from navspider.page.classifier.outline import window
from navspider.page.phrases import fold, fold_name, phrases

# A counter is a short notice. In a longer passage, its words are a coincidence.
MAX_NOTICE = 120

_CONTENT_ENDS = [NAMES.column[cue] for cue in ("related", "sidebar")]
_RELATED = LABELS.column["related"]
_UNSHOWN = ("script", "style")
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
    nodes = page.elements[start : max(end, start + 1)]
    picture = None
    whole: list[str] = []
    blocks: dict[Node | None, list[str]] = {}
    block_of: dict[Node | None, Node | None] = {}
    live: set[Node | None] = set()
    for node, classes in zip(nodes, page.classes[start:], strict=False):
        tag, parent = node.tag, node.getparent()
        words, words_after = "" if tag in _UNSHOWN else (node.text or "").strip(), (node.tail or "").strip()
        is_box = False
        if node is not nodes[0]:
            ends_content, is_box = _roles(classes, node.get(b"id"))
            label = "" if tag in _UNSHOWN else words or words_after
            if ends_content or tag == "aside" or (label and text_cues(label)[_RELATED]):
                break
        around = block_of.get(parent, parent)
        block = block_of[node] = around if tag in INLINE else node
        if is_box or parent in live:
            live.add(node)
        if words and tag != "a":
            whole.append(words)
            if node not in live:
                blocks.setdefault(block, []).append(words)
        if words_after:
            whole.append(words_after)
            if parent not in live:
                blocks.setdefault(around, []).append(words_after)
        if tag == "img" and picture is None:
            picture = node.get("src", "")
    lines = (_joined(pieces) for pieces in blocks.values())
    steady = [line for line in lines if not is_counter(line)]
    return OwnText(_joined(whole), steady, page.meta.get("og:image") or picture or "")


def is_counter(line: str) -> bool:
    if len(line) > MAX_NOTICE or not _DIGIT.search(line):
        return False
    return bool(_CLOCK.search(line) or _FEW_LEFT.search(line)) or "counter" in phrases("live_text").kinds(fold(line))


def _joined(pieces: list[str]) -> str:
    return " ".join(" ".join(pieces).split())


@lru_cache(maxsize=5_000)
def _roles(classes: str | None, identifier: str | None) -> tuple[bool, bool]:
    """Whether an element with these names ends the page's own content, and whether it is a box that changes."""
    names = list(filter(None, (classes, identifier)))
    return (
        any(name_cues(name)[column] for name in names for column in _CONTENT_ENDS),
        any("box" in phrases("live_text").kinds(fold_name(name)) for name in names),
    )
