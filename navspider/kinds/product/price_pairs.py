"""How two amounts on a page relate: net and gross, part and whole, one money and another."""

from decimal import Decimal

from navspider.kinds.product.price_context import PriceInContext
from navspider.page.currency_signs import currencies_of
from navspider.page.shown import ShownText

# An old and a new price stand within this many lines of each other.
PAIR_LINES = 5
# Reductions beyond 90 % are rarer than two unrelated amounts side by side.
MAX_REDUCTION = 10
# Half or a third of an amount may as well be a reduced price.
MIN_INSTALMENTS = 4


def share_a_currency(one: PriceInContext, other: PriceInContext) -> bool:
    if one.price.symbol == other.price.symbol:
        return True
    ours, theirs = currencies_of(one.price.symbol), currencies_of(other.price.symbol)
    return not ours or not theirs or not set(ours).isdisjoint(theirs)


def is_share_of(part: PriceInContext, whole: PriceInContext) -> bool:
    """An instalment in any language: a fraction of a bare amount beside it, with words that we cannot read."""
    if whole.is_former or "per_something" in whole.labels or whole.price.amount <= 2 * part.price.amount:
        return False
    if "per_something" in part.labels:
        return True
    is_bare = "worded" not in whole.labels and "price" in whole.hints
    return is_bare and part.labels == {"worded"} and whole.price.amount > MIN_INSTALMENTS * part.price.amount


def is_with_tax(gross: PriceInContext, net: PriceInContext) -> bool:
    labelled = (
        "gross" not in net.labels and "net" not in gross.labels and ("net" in net.labels or "gross" in gross.labels)
    )
    return (
        labelled
        and "regular" not in gross.hints
        and abs(gross.price.line - net.price.line) <= 2 * PAIR_LINES
        and adds_tax(gross.price.amount, net.price.amount)
    )


def adds_tax(gross: Decimal, net: Decimal) -> bool:
    """Sales taxes run from 2.5 to 27 %."""
    return 1.02 < gross / net < 1.28


def between(shown: ShownText, one: PriceInContext, other: PriceInContext) -> str:
    return shown.text[min(one.price.end, other.price.end) : max(one.price.start, other.price.start)].strip()
