"""The unit that a price is for, where goods are sold by weight, length, area or volume."""

import re

from navspider.kinds.product.candidates import winner
from navspider.kinds.product.declared import declared_offers, text, values
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.price import price_candidates
from navspider.kinds.product.variants import stated_amount
from navspider.page import Page
from navspider.page.phrases import fold, phrases

# "/ running metre" and "Price per 100 g:" fit.
REACH = 24
MAX_UNIT_LINE = 18
_QUANTITY = re.compile(r"\s*(?:([0-9]{1,4})\s?)?")
# UN/CEFACT's, which schema.org uses.
UNIT_CODES = {"KGM": "kg", "GRM": "g", "TNE": "t", "LBR": "lb", "ONZ": "oz", "LTR": "l", "MLT": "ml", "MTR": "m"}
UNIT_CODES |= {"CMT": "cm", "MTK": "m2", "MTQ": "m3", "FOT": "ft", "FTK": "ft2", "YRD": "yd"}


def price_unit(page: Page) -> str | None:
    """Only the price's first place counts: a kilo bag repeats its price as the one to compare with."""
    if (paid := winner(price_candidates(page))) is None:
        return None
    focus = focus_of(page)
    places = (each for each in focus.prices if each.amount == paid.value and paid.node in (None, each.node))
    if price := next(places, None):
        folded = focus.shown.folded
        before = folded[max(0, price.start - REACH) : price.start].rstrip(" :\n").rpartition("\n")[2]
        if unit := _after(folded[price.end : price.end + REACH]) or _before(before):
            return unit
    for offer in declared_offers(page)[:1]:
        for part in values(offer.thing, "priceSpecification"):
            if isinstance(part, dict) and stated_amount(page, text(part, "price")) == paid.value:
                quantities = [] if text(offer.thing, "price") else values(part, "referenceQuantity")
                unit_of = next((each for each in quantities if isinstance(each, dict)), part)
                name = UNIT_CODES.get(text(unit_of, "unitCode") or "") or text(unit_of, "unitText")
                return read_unit(f"{text(unit_of, 'value') or ''} {name}") if name else None
    return None


def read_unit(written: str) -> str | None:
    """`kg` from `/Kilo` or `kg`, and `100 g` from `per 100g`."""
    return _after(fold(written)) or _unit(fold(written)) or _before(fold(written))


def _after(folded: str) -> str | None:
    rest = folded.lstrip(" *\n")
    if rest.startswith(("/", "／")):
        return _unit(rest[1:])
    per = phrases("price_units").leading(rest)
    # A line such as "per kg: 3.20" labels the next price.
    is_label = bool(re.search(r"\D:|\s\W?\s?\d+[ ,]\d\d\b", rest.partition("\n")[0]))
    # On a line of its own, "A 10 m cable" starts a sentence.
    is_sentence = "\n" in folded[: len(folded) - len(rest)] and len(rest.partition("\n")[0]) > MAX_UNIT_LINE
    return _unit(rest[per.end :]) if per and per.kind == "per" and not (is_label or is_sentence) else None


def _before(folded: str) -> str | None:
    """`Price per kg`, but not the end of another price: `3.20 / kg`."""
    found = phrases("price_units").find(folded)
    if not found or found[-1].end < len(folded):
        return None
    slash = folded.rfind("/") + 1
    start = max([slash, *(each.end for each in found if each.kind == "per")])
    is_label = start and not any(map(str.isdigit, folded[:start])) and not any(each.end == slash - 1 for each in found)
    return _unit(folded[start:]) if is_label and _QUANTITY.fullmatch(folded[start : found[-1].start]) else None


def _unit(folded: str) -> str | None:
    quantity = _QUANTITY.match(folded)
    rest = folded[quantity.end() if quantity else 0 :]
    # Themes raise the 2 of m2 with an element of its own.
    unit = phrases("price_units").leading(re.sub(r"\n(?=[23](?:\n|$))", "", rest))
    if not unit or unit.kind == "per":
        return None
    return f"{quantity[1]} {unit.kind}" if quantity and quantity[1] not in (None, "1") else unit.kind
