"""The prices that a page shows, whichever product they belong to."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from navspider.kinds.product.hints import hints_of
from navspider.page import Node
from navspider.page.money import Adjacency, find_money
from navspider.page.shown import ShownText
from navspider.page.tree import lineage

# A price is written in at most five pieces: sign, units, mark, cents, code. Its element may hold a label too.
MAX_PARTS = 8
# Beside a number without a sign there is room for "from" or "Price:".
MAX_BARE_LABEL = 20


class ShownPrice(NamedTuple):
    amount: Decimal
    symbol: str  # empty where a style sheet draws it
    node: Node
    line: int
    start: int  # offsets in the shown text
    end: int


def shown_prices(shown: ShownText, first_line: int, end_line: int, after: int = 0) -> Iterator[ShownPrice]:
    """In order, from the offset `after` on. A number without a currency sign counts only if marked as a price."""

    def adjacency(one: int, other: int) -> Adjacency:
        first, second = (shown.nodes[shown.line_at(offset)] for offset in (one, other))
        around_second = lineage(second, 3)
        common = next((node for node in lineage(first, 3) if node in around_second), None)
        if common is None or len(common) > MAX_PARTS or common.tag in ("table", "tbody", "tr", "ul", "select", "body"):
            return Adjacency.APART
        if ("hidden" in hints_of(first)) != ("hidden" in hints_of(second)):
            return Adjacency.APART
        return Adjacency.ONE_PRICE if second.tag == "sup" or "price" in hints_of(common) else Adjacency.NEIGHBOURS

    for money in find_money(shown.text, max(shown.offset(first_line), after), shown.offset(end_line), adjacency):
        line = shown.line_at(money.start)
        node = shown.nodes[line]
        alone = len(shown.lines[line]) <= money.end - money.start + MAX_BARE_LABEL
        if money.sign or (alone and any("price" in hints_of(part) for part in lineage(node, 2))):
            yield ShownPrice(money.amount, money.sign, node, line, money.start, money.end)
