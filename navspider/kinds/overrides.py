"""Replaces fields of a record with what the user's own CSS or XPath selectors find."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from cssselect import SelectorError
from lxml import etree
from parsel import css2xpath

from navspider.errors import UserError
from navspider.kinds.product.availability import read_stock
from navspider.kinds.product.codes import plain_code, valid_gtin
from navspider.kinds.product.currency import currencies_for
from navspider.kinds.product.evidence import chosen
from navspider.options.suggestions import suggestion
from navspider.page.money import decimal_string, read_money
from navspider.page.page import Page
from navspider.page.shown import ShownText
from navspider.page.tree import Node, text_of

_XPATH = re.compile(r"\.{0,2}/|\(|[a-z-]+\(|[a-z-]+::(?!text|attr)")
# Where an element without text keeps its value.
_VALUE_ATTRIBUTES = ("content", "value", "data-src", "src", "href")


def _amount(found: list[str], page: Page, locale: str | None) -> str | None:
    money = read_money("\n".join(found))
    return decimal_string(money.amount) if money and money.amount else None


def _currency(found: list[str], page: Page, locale: str | None) -> str | None:
    money = read_money(found[0])
    sign = money.sign if money else found[0].upper() if len(found[0]) == 3 and found[0].isascii() else found[0]
    return chosen(currencies_for(page, sign, locale)) if sign else None


_Reader = Callable[[list[str], Page, str | None], Any]
_READERS: dict[str, _Reader] = {
    **dict.fromkeys(("name", "brand", "title", "board"), lambda found, *_: found[0]),
    **dict.fromkeys(("description", "text"), lambda found, *_: " ".join(found)),
    **dict.fromkeys(("price", "regular_price"), _amount),
    **dict.fromkeys(("sku", "mpn"), lambda found, *_: plain_code(found[0])),
    **dict.fromkeys(("breadcrumbs", "keywords"), lambda found, *_: found),
    "currency": _currency,
    "availability": lambda found, *_: read_stock(found[0]),
    "gtin": lambda found, *_: valid_gtin(found[0].rpartition(":")[2]),
    "image": lambda found, page, _: page.resolve(found[0]),
}


def check_overrides(selectors: Mapping[str, str]) -> None:
    """Raises a `UserError` for an unknown field or a malformed selector. Call it before the crawl starts."""
    for field, selector in selectors.items():
        if field not in _READERS:
            advice = suggestion(field, _READERS, {}) or f"these can: {', '.join(sorted(_READERS))}."
            raise UserError(f"The field {field!r} cannot be set by a selector; {advice}")
        try:
            _compiled(selector)(Page("", "").root)
        except (SelectorError, etree.XPathError, ValueError) as error:
            raise UserError(f"The selector {selector!r} for {field!r} is not valid CSS or XPath ({error}).") from None


def apply_overrides(
    fields: Mapping[str, Any], page: Page, selectors: Mapping[str, str], locale: str | None = None
) -> dict[str, Any]:
    """A copy of the fields. A selector that finds nothing empties its field: the user distrusts our own value.

    Selectors for fields that this kind of record lacks are ignored.
    """
    changed = dict(fields)
    for field in selectors.keys() & fields.keys():
        found = _select(page, selectors[field], field)
        empty: list[str] | None = [] if isinstance(fields[field], list) else None
        changed[field] = _READERS[field](found, page, locale) if found else empty
        # The selected price may be in another currency than the one that we would have taken.
        if field == "price" and "currency" not in selectors and (money := read_money("\n".join(found))) and money.sign:
            changed["currency"] = chosen(currencies_for(page, money.sign, locale))
    if "price" in selectors and "price" in changed and changed["price"] is None:
        changed |= {field: None for field in ("currency", "regular_price") if field not in selectors}
    return changed


def _select(page: Page, selector: str, field: str) -> list[str]:
    try:
        result = _compiled(selector)(page.root)
    except etree.XPathError:  # an unknown function shows only once a predicate meets an element
        return []
    parts = result if isinstance(result, list) else [result]
    texts = (_value(part, field) if isinstance(part, Node) else " ".join(str(part).split()) for part in parts)
    return list(filter(None, texts))


def _value(node: Node, field: str) -> str:
    attribute = next(filter(None, map(node.get, _VALUE_ATTRIBUTES)), "").strip()
    if field == "image":
        return attribute
    # A price keeps its lines, by which raised cents are told from thousands.
    return (ShownText(node).text if _READERS[field] is _amount else text_of(node)) or attribute


@lru_cache(maxsize=1_000)
def _compiled(selector: str) -> etree.XPath:
    return etree.XPath(selector if _XPATH.match(selector) else css2xpath(selector), smart_strings=False)
