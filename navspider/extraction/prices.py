"""All the prices that a page shows, whichever product they belong to."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from navspider.extraction.hints import hints_of
from navspider.extraction.money import find_money
from navspider.extraction.shown import shown_text
from navspider.page.page import Page, per_page
from navspider.page.tree import Node

# A price is written in at most five pieces: sign, units, mark, cents, code. Its element may hold a label too.
MAX_PARTS = 8


@dataclass(frozen=True, slots=True)
class ShownPrice:
    amount: Decimal
    symbol: str  # empty where a style sheet draws it
    node: Node
    line: int
    start: int  # offsets in the shown text
    end: int


@per_page
def shown_prices(page: Page) -> list[ShownPrice]:
    """In document order. A number without a currency sign counts only in an element that is marked as a price."""
    shown = shown_text(page)

    def together(one: int, other: int) -> bool:
        first, second = (_closest(shown.nodes[shown.line_at(offset)]) for offset in (one, other))
        common = next((node for node in first if node in second), None)
        if common is None or len(common) > MAX_PARTS or common.tag in ("tr", "ul", "select", "body"):
            return False
        return ("hidden" in hints_of(first[0])) == ("hidden" in hints_of(second[0]))

    found = []
    for money in find_money(shown.text, together):
        line = shown.line_at(money.start)
        node = shown.nodes[line]
        alone = len(shown.lines[line]) <= money.end - money.start + 2
        if money.sign or (alone and any("price" in hints_of(part) for part in _closest(node)[:2])):
            found.append(ShownPrice(money.amount, money.sign, node, line, money.start, money.end))
    return found


def _closest(node: Node) -> list[Node]:
    return [node, *islice(node.iterancestors(), 2)]
