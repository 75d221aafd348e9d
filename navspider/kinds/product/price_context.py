"""What the words and the markup around a shown amount make of it."""

import re
from typing import NamedTuple

from navspider.kinds.product.focus import ELSEWHERE, Focus, focus_of
from navspider.kinds.product.heading_text import INLINE
from navspider.kinds.product.hints import Hints
from navspider.kinds.product.price_labels import labels_after, labels_before
from navspider.kinds.product.shown_prices import ShownPrice
from navspider.page import Node, Page, per_page
from navspider.page.shown import ShownText
from navspider.page.tree import lineage

NOT_THE_PRICE = frozenset({"saving", "shipping", "threshold", "instalment", "unit", "conditional", "total", "change"})
# A label is a few words. More text around an amount makes it part of a sentence.
MAX_LABEL_LENGTH = 60
_TIMES = re.compile(r"\b(?:[2-9]|\d\d)\s?[x×]\Z")
_QUANTITY = re.compile(r"[Bb]uy (?:[2-9]|\d\d)|(?:[2-9]|\d{2,4}) ?\+")
_RANGE = re.compile(r"\s?(?:[-–—~]|to|bis|à)\s?")
_OF_A_RANGE = frozenset({"estimate", "shipping", "instalment"})
_ROW_OF_QUANTITIES = re.compile(r"\n(?:[2-9]|\d{2,5}) ?(?:\+|[-–] ?\d+)?\n")
_MINUS = ("-", "−", "–")
_AFTER_LAST_NUMBER = re.compile(r"\d(?![\d ]*(?:x|kg|g|ml|l|liter)\b)")


class PriceInContext(NamedTuple):
    price: ShownPrice
    labels: Hints  # the kinds of the words around it
    hints: Hints  # of its closest elements
    region: Hints
    in_card: bool
    is_former: bool
    is_plain: bool  # nothing says that it is anything but a price of the page's product


@per_page
def prices_in_context(page: Page) -> list[PriceInContext]:
    """The amounts around the title, in document order, without the zeros that are placeholders."""
    focus = focus_of(page)
    found: list[PriceInContext] = []
    for index, price in enumerate(focus.prices):
        if price.amount:
            ends_range = found and _RANGE.fullmatch(focus.shown.text, found[-1].price.end, price.start)
            found.append(_in_context(focus, index, found[-1].labels & _OF_A_RANGE if ends_range else frozenset()))
    return found


def _in_context(focus: Focus, index: int, inherited: Hints) -> PriceInContext:
    prices = focus.prices
    price, region = prices[index], focus.hints(prices[index].node)
    in_card = focus.in_card(price.node)
    hints, labels = focus.close_hints(price.node), frozenset[str]()
    away = in_card or not region.isdisjoint(ELSEWHERE)
    if not in_card:
        previous_end = prices[index - 1].end if index else 0
        next_start = prices[index + 1].start if index + 1 < len(prices) else len(focus.shown.text)
        labels = _labels(focus, price, previous_end, next_start) | (hints & {"net", "gross"}) | inherited
        if index and _is_bulk_row(focus.shown, price, prices[index - 1]):
            labels |= {"conditional"}
    is_former = "struck" in region or "former" in labels or "former" in hints
    odd = (
        not labels.isdisjoint(NOT_THE_PRICE)
        or not labels.isdisjoint(("sentence", "estimate"))
        or ("other_amount" in hints and not is_former)
    )
    is_plain = not (odd or away or "hidden" in region or "choice" in region)
    return PriceInContext(price, labels, hints, region, in_card, is_former, is_plain)


def _labels(focus: Focus, price: ShownPrice, previous_end: int, next_start: int) -> Hints:
    shown = focus.shown
    start, runs_on = _label_start(focus, price, previous_end)
    end = _label_end(focus, price, next_start)
    after = shown.folded[price.end : end].lstrip(" \n*(,")[:MAX_LABEL_LENGTH].replace("/ ", "/").replace("/\n", "/")
    labels = _following(shown, price, end, next_start, after) | _leading(shown, start, price.start, runs_on)
    labels |= _trailing(focus, price, end, next_start)
    before = shown.text[start : price.start].strip(" \n(")
    # A dash between two amounts makes a range; at the start of a line it is a minus.
    is_minus = before in ("-", "−") and (start > previous_end + 1 or shown.text.endswith("\n-", 0, price.start))
    signs = {
        "change": ((before.endswith("+") and not before[-2:-1].isdigit()) or is_minus)
        and not _follows_a_stepper(shown, price),
        "estimate": before.endswith(("≈", "~")) and (start > previous_end or "≈" in before),
        "worded": any(map(str.isalpha, shown.text[start if runs_on else price.start : price.start]))
        or (any(map(str.isalpha, after[:8])) and _block(shown.nodes[shown.line_at(end - 1)]) is _block(price.node)),
        "per_something": after.startswith("/"),
        "instalment": _TIMES.search(before[-5:]),
        "conditional": runs_on and _QUANTITY.match(before),
        "sentence": runs_on * (price.start - start) + len(shown.text[price.end : end].partition("\n")[0])
        > MAX_LABEL_LENGTH,
    }
    return frozenset((*labels, *(name for name, present in signs.items() if present)))


def _following(shown: ShownText, price: ShownPrice, end: int, next_start: int, after: str) -> Hints:
    words = shown.text[price.end : end].strip()
    if words.startswith(("(", "（")) and end < shown.offset(price.line + 1) - 1 and not words.endswith((")", "）")):
        return frozenset()  # they open the next amount's brackets
    labels = labels_after(after, before_amount=next_start - end <= 1)
    if labels and _block(shown.nodes[shown.line_at(end - 1)]) not in lineage(price.node, 4):
        # "Shipping calculated at checkout" and "Back in stock" below a price say nothing of it.
        return labels - {"shipping"} - ({"saving", "former"} if " " in words else set())
    return labels


def _block(node: Node) -> Node:
    return next((part for part in lineage(node, 4) if part.tag not in INLINE), node)


def _is_bulk_row(shown: ShownText, price: ShownPrice, previous: ShownPrice) -> bool:
    """In a table of quantities, each row after the first is cheaper than the last."""
    if previous.amount <= price.amount or not _ROW_OF_QUANTITIES.fullmatch(shown.text, previous.end, price.start):
        return False
    quantity = shown.nodes[price.line - 1]
    return any(row.tag in ("tr", "li") and row in lineage(quantity, 4) for row in lineage(price.node, 4))


def _follows_a_stepper(shown: ShownText, price: ShownPrice) -> bool:
    """Whether the sign on the line above is the `+` or `-` that changes the quantity."""
    above = price.line - 1
    if above < 0 or shown.lines[above] not in ("+", *_MINUS) or shown.offset(price.line) != price.start:
        return False
    is_control = any(node.tag in ("a", "button") for node in lineage(shown.nodes[above], 2))
    has_partner = not {"+", *_MINUS}.difference([shown.lines[above]]).isdisjoint(shown.lines[max(0, above - 2) : above])
    return (is_control or has_partner) and shown.nodes[above] not in lineage(price.node, 3)


def _trailing(focus: Focus, price: ShownPrice, end: int, next_start: int) -> Hints:
    """A label may follow its amount, where the two have a box to themselves: `$80.00 Regular price`."""
    words = focus.shown.folded[price.end : end].strip()
    if (
        not words
        or len(words) > MAX_LABEL_LENGTH // 2
        or not _is_boxed(focus.shown, price.line, focus.shown.line_at(end - 1))
    ):
        return frozenset()
    return labels_before(words) & {"former", "regular", "conditional", "estimate"} if next_start > end else frozenset()


def _is_boxed(shown: ShownText, first: int, last: int) -> bool:
    """Whether one element holds these lines and no others."""
    box = next((node for node in lineage(shown.nodes[first], 3) if node in lineage(shown.nodes[last], 3)), None)
    outside = (shown.nodes[line] for line in (first - 1, last + 1) if 0 <= line < len(shown.nodes))
    return box is not None and not any(box in lineage(node, 5) for node in outside)


def _label_start(focus: Focus, price: ShownPrice, previous_end: int) -> tuple[int, bool]:
    """Where the words before the amount start, and whether they run on into it rather than stand in a neighbour."""
    shown = focus.shown
    start = max(shown.offset(price.line), previous_end)
    lead = shown.text[start : price.start].strip(" :(")
    introduced = len(lead) <= len("from ") and shown.text.endswith(":\n", 0, start)
    if (lead and not introduced) or not _continues(focus, price.line - 1, price.line):
        return start, True
    above = shown.offset(price.line - 1)
    if introduced or shown.nodes[price.line - 1] in (price.node, price.node.getparent()):
        return max(above, previous_end), True
    # A neighbour's text may be about anything, and one with an amount of its own is about that.
    fits = previous_end <= above and price.start - above <= MAX_LABEL_LENGTH
    if fits and previous_end and previous_end == above - 1:
        fits = not _is_boxed(shown, price.line - 2, price.line - 1)
    return (above, False) if fits else (start, True)


def _label_end(focus: Focus, price: ShownPrice, next_start: int) -> int:
    shown = focus.shown
    line = shown.line_at(price.end - 1)
    end, below = min(shown.offset(line + 1) - 1, next_start), shown.offset(line + 2) - 1
    if shown.text[price.end : end].strip(" *)") or next_start < below or not _continues(focus, line + 1, line):
        return end
    # A label that ends in a colon belongs to the next amount.
    return end if shown.text.endswith(":", 0, below) else below


def _leading(shown: ShownText, start: int, end: int, runs_on: bool) -> Hints:
    before = shown.folded[max(start, end - MAX_LABEL_LENGTH) : end]
    if not runs_on:
        # "Save 17 %" and "Free delivery" above an amount are complete without it.
        before = _AFTER_LAST_NUMBER.split(before)[-1]
        kinds = labels_before(before, runs_on=False)
        return kinds - {"shipping"} if "free" in kinds else kinds
    kinds = labels_before(before)
    return kinds | {"shipping"} if "free" in kinds else kinds


def _continues(focus: Focus, neighbour: int, line: int) -> bool:
    """Whether the neighbouring line is close in the tree as well, and is not the title."""
    nodes = focus.shown.nodes
    if not 0 <= neighbour < len(nodes):
        return False
    theirs, ours = set(lineage(nodes[neighbour], 4)), lineage(nodes[line], 4)
    return not theirs.isdisjoint(ours) and (focus.title not in theirs or focus.title in ours)
