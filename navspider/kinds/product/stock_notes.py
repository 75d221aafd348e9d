"""What a page's words say of the stock. The word list finds the plain notes, and the phrase model the others."""

import logging
import re
from typing import NamedTuple

from navspider.kinds.product.controls import can_buy
from navspider.kinds.product.declared import stock_state
from navspider.kinds.product.focus import Focus, focus_of
from navspider.page import Node, Page
from navspider.page.phrases import Found, fold, phrases
from navspider.page.tree import lineage
from navspider.words.meaning import SURE, meaning_of

logger = logging.getLogger(__name__)

STATES = {"in": "InStock", "out": "OutOfStock", "notify": "OutOfStock", "pre": "PreOrder", "back": "BackOrder"}
SOLD_OUT_CLASSES = frozenset({"outofstock", "out-of-stock", "sold-out", "soldout", "product--sold-out"})
# A stock note stands between the title and the description, which this many lines cover even with long size lists.
LINES_AFTER = 150
# "Sorry, this item is currently out of stock." fits; a paragraph on delivery terms does not.
MAX_NOTE_LENGTH = 90
# A plain note adds no more than a label or a count to its phrase.
MAX_EXTRA_LENGTH = 30
# "In stock" is part of so many other notes that the model need not be sure to overrule it.
LIKELY = 0.6
# Of the many lines that nothing marks as a stock note, the model reads the short ones, and must be surer.
MAX_UNMARKED_LENGTH = 45
CERTAIN = 0.95
# "× = sold out" explains a sign.
_LEGEND = re.compile(r"[^\w\s] ?(?:[=:＝：…‥]|[.・]{2})")


class Note(NamedTuple):
    kind: str  # a key of STATES
    start: int  # its offset in the shown text
    extra: int  # how many other characters its line has


def read_stock(written: str | None) -> str | None:
    if (state := stock_state(written)) or not written:
        return state
    text = written[:MAX_NOTE_LENGTH]
    listed = next((note.kind for note in phrases("stock_notes").find(fold(text)) if note.kind in STATES), None)
    meant = _reconsidered(listed, text) if listed else meaning_of(text)
    return STATES.get(meant or "") or STATES.get(listed or "")


def stock_notes(page: Page) -> dict[int, Note]:
    """By line. Beside a working buy button, an unlisted note counts only in an element for the stock."""
    focus = focus_of(page)
    shown, notes = focus.shown, dict[int, Note]()
    for found in focus.find("stock_notes", LINES_AFTER):
        line = shown.line_at(found.start)
        text = shown.lines[line]
        if found.kind in STATES and line not in notes and len(text) <= MAX_NOTE_LENGTH:
            extra = len(text) - (found.end - found.start)
            kind = _reconsidered(found.kind, text) if extra > 1 else found.kind
            if kind == "none" and _is_borne_out(page, found):
                kind = found.kind
            notes[line] = Note(kind, found.start, extra)
    # Most products are plainly in stock, and then the model need not look.
    in_stock = any(line in notes and notes[line].kind == "in" for line in focus.buy_box)
    for line in () if in_stock else focus.buy_box:
        if line not in notes and (meant := _unlisted(page, line)):
            notes[line] = Note(meant, shown.offset(line), 0)
    return {
        line: note
        for line, note in sorted(notes.items())
        if note.kind in STATES and not _LEGEND.match(shown.lines[line]) and not _is_in_pair(focus, notes, line)
    }


def _reconsidered(listed: str, text: str) -> str:
    """Other words can turn a listed phrase round: "in stock soon", "plain packaging not available"."""
    meant = meaning_of(text, LIKELY if listed == "in" else SURE)
    if meant is None or meant == listed or (meant != "none" and meant not in STATES):
        return listed
    logger.debug("The phrase model reads the stock note %r as %r, not as %r", text, meant, listed)
    return meant


def _is_borne_out(page: Page, found: Found) -> bool:
    """A missing button bears out a "sold out". What follows "in stock" is mostly about the delivery."""
    if found.kind != "in":
        return not can_buy(page)
    focus = focus_of(page)
    line = focus.shown.line_at(found.start)
    return found.start == focus.shown.offset(line) or _is_marked(focus, line)


def _unlisted(page: Page, line: int) -> str | None:
    focus = focus_of(page)
    node, text = focus.shown.nodes[line], focus.shown.lines[line]
    if _is_marked(focus, line):
        meant = meaning_of(text)
        return "out" if meant not in STATES and _is_classed_sold_out(node) else meant
    # A catalogue without prices has no stock to tell of.
    if not focus.prices or len(text) > MAX_UNMARKED_LENGTH or can_buy(page):
        return None
    meant = meaning_of(text, CERTAIN)
    # A bare "available" may be said of a colour or a service.
    return meant if meant != "in" or " " in text else None


def _is_marked(focus: Focus, line: int) -> bool:
    return "stock" in focus.close_hints(focus.shown.nodes[line], levels=2)


def _is_classed_sold_out(node: Node) -> bool:
    """WooCommerce and Magento write `stock out-of-stock` and `availability out-of-stock`, in every language."""
    classes = {name for part in lineage(node, 2) for name in part.get("class", "").split()}
    return not classes.isdisjoint(SOLD_OUT_CLASSES) and not classes.isdisjoint(("stock", "availability"))


def _is_in_pair(focus: Focus, notes: dict[int, Note], line: int) -> bool:
    """A template may hold "in stock" and "sold out" side by side, and leave it to a style sheet to hide one."""
    nodes = focus.shown.nodes
    return any(
        {notes[line].kind, notes[other].kind} == {"in", "out"}
        and notes[line].extra == notes[other].extra == 0
        and nodes[line].tag == nodes[other].tag
        and nodes[line].getparent() is nodes[other].getparent()
        and "hidden" not in focus.hints(nodes[line]) | focus.hints(nodes[other])
        for other in (line - 1, line + 1)
        if other in notes
    )
