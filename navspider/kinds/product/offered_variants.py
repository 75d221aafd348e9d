"""The variants of a product whose page has no data on them, only choosers in its buy form."""

import re
from decimal import Decimal
from itertools import product
from math import prod
from typing import NamedTuple

from navspider.kinds.product.availability import read_stock
from navspider.kinds.product.choosers import choosers
from navspider.kinds.product.variants import Variant
from navspider.page.money import read_money
from navspider.page.page import Page

# More combinations than this are a configurator's, not a list of goods.
MAX_VARIANTS = 250
MAX_CHOICE_LENGTH = 120
# What follows a choice: `L (+$2.00)`, `L - Sold out`, `L [Low stock]`, `L +2,00 €`.
_NOTE = re.compile(r"(?:\s*[(\[]\s*|\s+[-–—|]\s+|[:,]\s+)\+?|,?\s*\+(?=\s*\S{0,3}\s*\d)")


class _Choice(NamedTuple):
    name: str
    price: Decimal | None  # not a surcharge
    availability: str | None


def offered_variants(page: Page, price: Decimal | None) -> list[Variant]:
    """Every combination that the form offers. `price` is the product's."""
    found = choosers(page)
    options = {chooser.option: [_read(chooser.option, text) for text in chooser.choices] for chooser in found}
    # Two choosers of sizes belong to two products, or one depends on another choice.
    if len(options) < len(found) or not 1 < prod(map(len, options.values())) <= MAX_VARIANTS:
        return []
    if any(len({choice.name for choice in choices}) < len(choices) for choices in options.values()):
        return []
    varying = [choices for choices in options.values() if len(choices) > 1]
    # Whole prices include the one that the page shows; other amounts are surcharges.
    amounts = [choice.price for choice in varying[0]]
    priced = len(varying) == 1 and price in amounts and None not in amounts

    def variant(chosen: tuple[_Choice, ...]) -> Variant:
        deciding = next(choice for choice in chosen if choice in varying[0])
        sold_out = any(choice.availability == "OutOfStock" for choice in chosen)
        return Variant(
            {option: choice.name for option, choice in zip(options, chosen, strict=True)},
            sku=None,
            gtin=None,
            price=deciding.price if priced else None,
            former_price=None,
            availability="OutOfStock" if sold_out else deciding.availability if len(varying) == 1 else None,
            query=frozenset(),
        )

    return [variant(chosen) for chosen in product(*options.values())]


def _read(option: str, text: str) -> _Choice:
    name, price, availability = text[:MAX_CHOICE_LENGTH], None, None
    label, colon, rest = name.partition(": ")
    if colon and label.lower() == option:
        name = rest
    for start in reversed(list(_NOTE.finditer(name, 1))):
        note = name[start.start() :]
        money, stock = read_money(note), read_stock(note)
        if stock:
            availability = stock
        elif money and money.sign:
            price = None if "+" in note else money.amount
        else:
            break
        name = name[: start.start()]
    return _Choice(name, price, availability)
