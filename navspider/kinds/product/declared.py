"""What a page's structured data says about its main product."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from navspider.kinds.product.candidates import Candidate, chosen, ranked, weigh
from navspider.kinds.product.hints import InheritedHints
from navspider.kinds.product.similarity import overlap, share_in, tidy
from navspider.page import Page, per_page, text_of
from navspider.page.structured import Thing, all_things, element_of, listed, term, things, types_of

PRODUCT_TYPES = frozenset(
    {"product", "productgroup", "productmodel", "individualproduct", "someproducts", "book", "vehicle", "car"}
    | {"softwareapplication", "videogame", "mobileapplication", "drug", "dietarysupplement"}
)
GTIN_PROPERTIES = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")
_STOCK_STATES = {
    **dict.fromkeys(("instock", "limitedavailability", "onlineonly", "instoreonly", "madetoorder"), "InStock"),
    **dict.fromkeys(("available", "availablefororder", "true"), "InStock"),
    **dict.fromkeys(("outofstock", "soldout", "oos", "discontinued", "unavailable", "false"), "OutOfStock"),
    **dict.fromkeys(("preorder", "presale"), "PreOrder"),
    "backorder": "BackOrder",
}
_OFFER_TYPES = frozenset({"offer", "aggregateoffer", "offering"})
_OTHER_PRODUCTS = frozenset(
    {"isrelatedto", "issimilarto", "itemlistelement", "isaccessoryorsparepartfor", "isconsumablefor", "hasvariant"}
    | {"itemreviewed", "isvariantof", "itemoffered", "model"}
)
_TEXT_OF_PART = {"image": ("contentUrl", "url", "@value"), "availability": ("@id", "name", "@value")}
_FORMER_PRICE_TYPES = frozenset({"listprice", "strikethroughprice", "msrp", "srp"})
# A theme, a review plug-in and an SEO plug-in or two may each describe the product.
MAX_DESCRIPTIONS = 6
WEIGHTS = {
    "is_product": 0.5,
    "named_like_page": 4.0,
    "has_page_url": 2.0,
    "holds_heading": 3.0,
    "has_offer": 0.5,
    "only_one": 1.0,
    "one_of_many": -2.5,
    "has_other_url": -1.0,
    "part_of_another": -3.0,
    "among_related": -3.0,
}


class Offer(NamedTuple):
    """As written: amounts are read later, when the page's currency and shown prices are known."""

    price: str | None
    former_price: str | None
    currency: str | None
    availability: str | None
    thing: Thing  # the offer, or the variant that makes it, with the offer's own properties


@per_page
def product_candidates(page: Page) -> list[Candidate[Thing]]:
    found = all_things(page)
    products = [thing for thing in found if types_of(thing) & PRODUCT_TYPES or values(thing, "offers")]
    if not products:
        return []
    if len(products) == 1 and element_of(page, products[0]) is None and products[0] in things(page):
        return [Candidate(products[0], "markup", weigh(WEIGHTS, is_product=True, only_one=True))]
    parts = {
        id(part) for thing in found for key in thing if key.lower() in _OTHER_PRODUCTS for part in _parts(thing[key])
    }
    names = {text(thing, "name") for thing in products if id(thing) not in parts} - {None}
    own_paths = {_path(url) for url in (page.url, page.canonical) if url}
    heading = next(iter(page.tagged("h1")), None)
    around_heading = frozenset(() if heading is None else (heading, *heading.iterancestors()))
    hints = InheritedHints(ignoring=around_heading)
    titles = list(filter(None, (page.title, page.meta.get("og:title"), None if heading is None else text_of(heading))))

    def candidate(thing: Thing) -> Candidate[Thing]:
        element, name, url = element_of(page, thing), text(thing, "name"), text(thing, "url")
        url = url if url in (None, page.url) else page.resolve(url)
        path = _path(url) if url else None
        evidence = weigh(
            WEIGHTS,
            is_product=True,
            named_like_page=max((_likeness(name, title) for title in titles), default=0) if name else 0,
            has_page_url=path in own_paths,
            has_other_url=path is not None and path not in own_paths,
            holds_heading=element in around_heading,
            has_offer=bool(values(thing, "offers")),
            only_one=len(names) <= 1,
            one_of_many=len(names) > 1,
            part_of_another=id(thing) in parts,
            among_related=element is not None and "related" in hints(element),
        )
        return Candidate(thing, "markup", evidence, element)

    return ranked(map(candidate, products))


@per_page
def main_product(page: Page) -> Thing:
    """Empty if there is none. Themes and plug-ins often each describe the product: later ones fill the gaps."""
    candidates = product_candidates(page)
    best = chosen(candidates)
    if best is None:
        return {}
    merged, name = dict(best), text(best, "name")
    for other in candidates[1:MAX_DESCRIPTIONS]:
        if other.score > 0 and text(other.value, "name") in (name, None):
            merged = {**other.value, **{key: value for key, value in merged.items() if value}}
    return merged


@per_page
def declared_offers(page: Page) -> list[Offer]:
    """The main product's offers, its variants' included."""
    product = main_product(page)
    variants = [variant for variant in values(product, "hasVariant") if isinstance(variant, dict)]
    if not variants and "productgroup" in types_of(product):
        variants = [thing for thing in things(page) if _is_variant_of(thing, product)]
    sellers = [product, *variants]
    offers = [
        offer
        for seller in sellers
        for written in values(seller, "offers") or values(seller, "offerDetails") or [seller]
        for offer in _offers(written, {} if seller is product else seller)
    ]
    if not offers and len(product_candidates(page)) <= 1:
        loose = [thing for thing in all_things(page) if types_of(thing) & _OFFER_TYPES]
        offers = list(_offers(loose[0], {})) if len(loose) == 1 else []
    return offers


def _is_variant_of(thing: Thing, group: Thing) -> bool:
    named = {text(each, "@id") if isinstance(each, dict) else str(each) for each in values(thing, "isVariantOf")}
    ids = {text(group, "@id"), text(group, "productGroupID")} - {None}
    return not ids.isdisjoint({*named, text(thing, "inProductGroupWithID")})


def _offers(written: object, variant: Thing) -> Iterator[Offer]:
    for offer in listed(written):
        if not isinstance(offer, dict):
            continue
        specifications = [part for part in values(offer, "priceSpecification") if isinstance(part, dict)]
        former = [part for part in specifications if term(text(part, "priceType") or "") in _FORMER_PRICE_TYPES]
        current = [part for part in specifications if not values(part, "priceType") or "sale" in str(part).lower()]
        current.sort(key=lambda part: bool(values(part, "referenceQuantity") or values(part, "validForMemberTier")))
        price = next(filter(None, (text(part, "price", "lowPrice", "minPrice") for part in (offer, *current))), None)
        currency = next(
            filter(None, (text(part, "priceCurrency", "currency") for part in (offer, *specifications))), None
        )
        availability = text(offer, "availability")
        inner = [part for nested in values(offer, "offers") for part in _offers(nested, variant)]
        if price or availability:
            offered = next((part for part in values(offer, "itemOffered") if isinstance(part, dict)), {})
            former_price = text(former[0], "price") if former else None
            yield Offer(price, former_price, currency, availability, {**offer, **offered, **variant})
        yield from inner


def values(thing: Thing, name: str) -> list[object]:
    """Shops also write `Offers`, `SKU` and `pricecurrency`."""
    if value := thing.get(name):
        return value if type(value) is list else [value]
    others = _other_spellings(name)
    return [] if thing.keys().isdisjoint(others) else listed(next(filter(None, map(thing.get, others)), None))


@cache
def _other_spellings(name: str) -> tuple[str, ...]:
    return name.lower(), name.capitalize(), name.upper()


def text(thing: Thing, *names: str) -> str | None:
    """The first of these properties that has a text or a number, or a thing with a name."""
    for name in names if thing else ():
        if type(plain := thing.get(name)) is str and (found := tidy(plain)):
            return found
        for value in values(thing, name):
            if isinstance(value, dict):
                value = text(value, *_TEXT_OF_PART.get(name, ("@value", "name", "value")))
            if type(value) in (str, int, float) and (found := tidy(str(value))):
                return found
    return None


def _likeness(name: str, title: str) -> float:
    """Squared, because related products share about half their words with the page's own."""
    return max(overlap(name, title), 0.95 * share_in(name, title)) ** 2


def _parts(value: object) -> Iterator[object]:
    for part in listed(value):
        yield part
        if isinstance(part, dict):
            yield part.get("item")


def _path(url: str) -> str:
    return unquote(url.partition("#")[0].partition("?")[0]).rstrip("/").rpartition("/")[2].lower()


@lru_cache(maxsize=256)
def stock_state(written: str | None) -> str | None:
    """One of our availability values, from schema.org's or Open Graph's."""
    return _STOCK_STATES.get(re.sub("[^a-z]", "", term(written or "")))
