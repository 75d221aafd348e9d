"""The prices that a page states for machines: in structured data, META tags and scripts."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial

from navspider.kinds.product.declared import Offer, declared_offers, text, values
from navspider.kinds.product.embedded import near_name
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.variants import chosen_variant, stated_amount, variants
from navspider.page import Page, per_page

_META_PRICES = (
    "product:sale_price:amount",
    "product:price:amount",
    "og:price:amount",
    "og:product:price:amount",
    "product:price",
    "og:price",
)
_META_FORMER_PRICES = ("product:original_price:amount", "og:price:standard_amount", "product:price:amount")
_SCRIPT_PRICE = re.compile(
    r"""["'](?:(?:final|sale|current|selling|product|offer)_?)?[pP]rice(?P<cents>_?(?:in_?|In)?[cC]ents)?["']\s*:\s*"""
    r"""(?:\{[^{}]{0,80}?["'](?:value|amount|current)["']\s*:\s*)?["']?[^\d"'{},]{0,4}(?P<amount>\d[\d.,]{0,14}\d|\d)"""
)


@dataclass
class StatedPrices:
    leading: dict[Decimal, str] = field(default_factory=dict)  # each source's price for the product, with the source
    all: set[Decimal] = field(default_factory=set)  # the other variants' too
    former: dict[Decimal, list[Decimal]] = field(default_factory=dict)  # by the price that replaced them


@per_page
def stated_prices(page: Page) -> StatedPrices:
    stated = StatedPrices()

    def note(source: str, offers: list[tuple[Decimal | None, Decimal | None]]) -> None:
        priced = [(price, former) for price, former in offers if price]
        for price, former in priced:
            stated.all.add(price)
            if former:
                stated.former.setdefault(price, []).append(former)
        if priced:
            stated.leading.setdefault(min(price for price, _ in priced), source)

    if variant := chosen_variant(page):
        note("variant", [(variant.price, variant.former_price)])
    amount = partial(stated_amount, page)
    offers = [offer for offer in declared_offers(page) if not _is_for_bulk(offer)] or declared_offers(page)[:1]
    note("markup", [(amount(offer.price), amount(offer.former_price)) for offer in offers])
    price, former = (
        next(filter(None, map(page.meta.get, names)), None) for names in (_META_PRICES, _META_FORMER_PRICES)
    )
    note("meta", [(amount(price), amount(former))])
    if not stated.leading:
        note("script", [(variant.price, variant.former_price) for variant in variants(page)])
    return stated


def _is_for_bulk(offer: Offer) -> bool:
    least = (text(each, "minValue") for each in values(offer.thing, "eligibleQuantity") if isinstance(each, dict))
    return any(count and count.partition(".")[0] not in ("0", "1") for count in least)


def embedded_price(page: Page) -> Decimal | None:
    """For pages that a script fills in: the price closest to the product's name in the script's data."""
    for match in near_name(page, _SCRIPT_PRICE):
        if amount := stated_amount(page, match["amount"]):
            shown_as_cents = any(price.amount * 100 == amount for price in focus_of(page).prices)
            # Shopify, whose key that is, writes numbers in cents and strings in units.
            shopify = "compare_at_price" in match.string and match.string[match.start("amount") - 1] != '"'
            in_cents = match["amount"].isdigit() and (match["cents"] or shown_as_cents or shopify)
            return amount.scaleb(-2) if in_cents else amount
    return None
