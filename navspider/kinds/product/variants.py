"""The sizes, colours and other versions that a product comes in."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from navspider.kinds.product.codes import valid_gtin
from navspider.kinds.product.declared import (
    GTIN_PROPERTIES,
    Offer,
    declared_offers,
    main_product,
    stock_state,
    text,
    values,
)
from navspider.kinds.product.embedded import MAX_MENTIONS, json_at, scripts
from navspider.kinds.product.focus import focus_of, shown_amounts
from navspider.kinds.product.name import product_name
from navspider.kinds.product.similarity import share_in
from navspider.page import Page, per_page
from navspider.page.money import decimal_string, read_money
from navspider.page.structured import Thing, listed, types_of

_OPTION_PROPERTIES = ("color", "size", "material", "pattern")
_VARIANT_LIST = re.compile(r'"variants"\s*:\s*(?=\[\s*\{)')
_OPTION_LIST = re.compile(r'"options"\s*:\s*(?=\[\s*(?:"|\{\s*"name"))')
_MACHINE_NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,20})?")
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class Variant(NamedTuple):
    options: dict[str, str]
    sku: str | None
    gtin: str | None
    price: Decimal | None
    former_price: Decimal | None
    availability: str | None
    query: frozenset[tuple[str, str]]  # what in a URL selects it

    def as_json(self) -> dict[str, Any]:
        price = decimal_string(self.price)
        return {
            "options": self.options,
            "sku": self.sku,
            "gtin": self.gtin,
            "price": price,
            "availability": self.availability,
        }


@per_page
def variants(page: Page) -> list[Variant]:
    """From the source that knows most about them. A product in one version has one variant, or none."""
    sources = filter(None, (list(_from_form(page)), _from_scripts(page), _from_markup(page)))
    return max(sources, key=lambda found: (len(found), any(variant.availability for variant in found)), default=[])


@per_page
def chosen_variant(page: Page) -> Variant | None:
    """The one that the page's URL selects."""
    query = _query(page.url) if len(variants(page)) > 1 else None
    selected = [variant for variant in variants(page) if variant.query and variant.query <= query] if query else []
    return selected[0] if len(selected) == 1 else None


def stated_amount(page: Page, written: object) -> Decimal | None:
    """Markup should write `1299.00`, but often copies the page: only the page can tell what `1.299` means."""
    if not isinstance(written, (str, int, float)):
        return None
    number = str(written).strip()
    if _MAYBE_THOUSANDS.fullmatch(number) and (thousands := Decimal(number.replace(".", ""))) in shown_amounts(page):
        return thousands
    if _MACHINE_NUMBER.fullmatch(number):
        amount = Decimal(number)
        return amount if amount == round(amount, 2) or amount in shown_amounts(page) or amount < 1 else round(amount, 2)
    money = read_money(number) if any(map(str.isdigit, number)) and not number.startswith("-") else None
    return money.amount if money else None


def _from_markup(page: Page) -> list[Variant]:
    """A single offer is the product's own."""
    if len(declared_offers(page)) < 2:
        return []
    name = text(main_product(page), "name") or ""

    def variant(offer: Offer) -> Variant:
        thing = offer.thing
        return Variant(
            _declared_options(thing, name),
            text(thing, "sku"),
            valid_gtin(text(thing, *GTIN_PROPERTIES)),
            stated_amount(page, offer.price) or None,
            stated_amount(page, offer.former_price),
            stock_state(offer.availability),
            _query(text(thing, "url", "@id") or ""),
        )

    found = (variant(offer) for offer in declared_offers(page) if "aggregateoffer" not in types_of(offer.thing))
    # Offers that nothing tells apart are sellers or quantities, not variants.
    return list({(each.sku, each.gtin, each.query, *each.options.items()): each for each in found}.values())


def own_options(page: Page) -> dict[str, str]:
    """Those of a page that shows one variant."""
    return {name: value for name in _OPTION_PROPERTIES if (value := text(main_product(page), name))}


def _declared_options(thing: Thing, product: str) -> dict[str, str]:
    options = {name: value for name in _OPTION_PROPERTIES if (value := text(thing, name))}
    for extra in values(thing, "additionalProperty"):
        if isinstance(extra, dict) and (name := text(extra, "name")) and (value := text(extra, "value")):
            options[name] = value
    label = (text(thing, "name") or "").removeprefix(product).strip(" -–/,")
    return options or ({"variant": label} if label else {})


def _from_scripts(page: Page) -> list[Variant]:
    """The product JSON of Shopify and of the shop systems that copied its shape."""
    lists = (
        (script, match)
        for script in scripts(page)
        if '"variants"' in script
        for match in _VARIANT_LIST.finditer(script)
    )
    best: list[Variant] = []
    for script, match in islice(lists, MAX_MENTIONS):
        rows = [row for row in listed(json_at(script, match.end())) if isinstance(row, dict) and "price" in row]
        name = product_name(page)
        if rows and name and share_in(name, text(rows[0], "name") or "") > 0.6:
            # Each variant has a list of that name too, with its own choices.
            lists_after = islice(_OPTION_LIST.finditer(script, match.end()), len(rows) * ("options" in rows[0]), None)
            names = next(lists_after, None)
            labels = [text({"name": each}, "name") for each in listed(json_at(script, names.end()))] if names else []
            best = [_script_variant(page, row, labels) for row in rows]
            if "available" in rows[0]:
                break
    return best


def _script_variant(page: Page, row: Thing, labels: list[str | None]) -> Variant:
    def amount(key: str) -> Decimal | None:
        found = stated_amount(page, row.get(key))
        in_cents = isinstance(row.get(key), int) and "public_title" in row
        return found.scaleb(-2) if found and in_cents else found or None

    choices = [choice for key in ("option1", "option2", "option3") if (choice := text(row, key))]
    if len(labels) != len(choices) or not choices:
        labels, choices = ["variant"], [text(row, "public_title", "title") or ""]
    return Variant(
        {label: choice for label, choice in zip(labels, choices, strict=True) if label and choice},
        text(row, "sku"),
        valid_gtin(text(row, "barcode")),
        amount("price"),
        amount("compare_at_price"),
        _in_stock(row.get("available")),
        frozenset({("variant", str(row.get("id")))}),
    )


def _from_form(page: Page) -> Iterator[Variant]:
    """WooCommerce keeps its variations in an attribute of the cart form."""
    forms = (form for form in page.tagged("form") if form.get("data-product_variations"))
    form = next((form for form in forms if not focus_of(page).is_elsewhere(form)), None)
    for row in listed(json_at(form.get("data-product_variations", ""))) if form is not None else ():
        if isinstance(row, dict) and isinstance(attributes := row.get("attributes"), dict):
            choices = {key: str(value) for key, value in attributes.items() if value}
            yield Variant(
                {key.removeprefix("attribute_").removeprefix("pa_"): value for key, value in choices.items()},
                text(row, "sku"),
                None,
                stated_amount(page, row.get("display_price")) or None,
                stated_amount(page, row.get("display_regular_price")),
                _in_stock(row.get("is_in_stock")),
                frozenset(choices.items()),
            )


def _in_stock(flag: object) -> str | None:
    return "InStock" if flag is True else "OutOfStock" if flag is False else None


def _query(url: str) -> frozenset[tuple[str, str]]:
    return frozenset(parse_qsl(url.partition("?")[2].partition("#")[0]) if "?" in url else ())
