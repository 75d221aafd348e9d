"""A product's fields. To add one, add its line to `ProductKind.fields`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from navspider.items import Record
from navspider.kinds import Code, Field, Image, Kind, Price, Text, Texts
from navspider.kinds.product.attributes import attributes
from navspider.kinds.product.availability import availability_candidates
from navspider.kinds.product.candidates import Candidate, chosen
from navspider.kinds.product.codes import valid_gtin
from navspider.kinds.product.currency import currencies_for, currency_candidates
from navspider.kinds.product.description import description_candidates
from navspider.kinds.product.details import (
    brand_candidates,
    breadcrumb_candidates,
    image_candidates,
)
from navspider.kinds.product.gallery import images
from navspider.kinds.product.identifiers import gtin_candidates, mpn_candidates, sku_candidates
from navspider.kinds.product.name import name_candidates
from navspider.kinds.product.offered_variants import offered_variants
from navspider.kinds.product.price import price_candidates
from navspider.kinds.product.price_unit import price_unit, read_unit
from navspider.kinds.product.rating import rating, read_count, read_stars
from navspider.kinds.product.regular_price import regular_price_candidates
from navspider.kinds.product.stock_notes import read_stock
from navspider.kinds.product.variants import chosen_variant, variants
from navspider.page import Node, text_of
from navspider.page.money import read_money
from navspider.page.page import Page

Ranking = list[Candidate[Any]]

# The releases without `attributes` read these in another way, so a difference from their records is likely ours.
_READ_ANEW = frozenset({"description", "breadcrumbs", "brand", "sku", "mpn", "gtin"})


@dataclass(frozen=True)
class Best:
    """Reads a field by ranking its candidates, so that `navspider inspect` can show the rivals."""

    rank: Callable[..., Ranking]
    takes_locale: bool = False

    def ranking(self, page: Page, locale: str | None) -> Ranking:
        return self.rank(page, locale) if self.takes_locale else self.rank(page)

    def __call__(self, page: Page, locale: str | None) -> Any:
        return chosen(self.ranking(page, locale))


class CurrencyCode(Field):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        text = texts[0]
        money = read_money(text)
        sign = money.sign if money else text.upper() if len(text) == 3 and text.isascii() else text
        return chosen(currencies_for(page, sign, locale)) if sign else None


class Availability(Field):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return read_stock(texts[0])


class Gtin(Field):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return valid_gtin(texts[0].rpartition(":")[2])


class Breadcrumbs(Texts):
    def has_changed(self, old: Record, new: Record) -> bool:
        """They follow the path by which the product was reached."""
        return old["url"] == new["url"] and super().has_changed(old, new)


class Variants(Field):
    def normalised(self, value: Any) -> Any:
        """In any order."""
        parts = super().normalised(value)
        return sorted(parts, key=repr) if isinstance(parts, list) else parts


class Attributes(Field):
    """A selector names the rows. Each has a name and a value: in two cells, or around a colon."""

    def stored(self, value: Any) -> Any:
        return super().stored(value or {})

    def text_in(self, element: Node) -> str:
        return f"{text_of(element[0]).rstrip(': ')}: {text_of(element[1])}" if len(element) == 2 else text_of(element)

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        rows = (text.partition(":") for text in texts)
        return {name.strip(): value.strip() for name, _, value in rows if name.strip() and value.strip()}


class Images(Image, Texts):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return list(dict.fromkeys(filter(None, map(page.resolve, texts))))

    def normalised(self, value: Any) -> Any:
        """In any order."""
        parts = super().normalised(value)
        return sorted(parts, key=repr) if isinstance(value, list) and parts else parts


class Stars(Field):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return read_stars(texts[0])


class Count(Field):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return read_count(texts[0])


class Unit(Field):
    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return read_unit(texts[0])


def _own_skus(page: Page) -> Ranking:
    """Not the code of one size or colour, unless the URL chooses that one or the page shows it as the product's."""
    codes = {variant.sku for variant in variants(page)}
    if len(codes) < 2 or chosen_variant(page):
        return list(sku_candidates(page))
    return [each for each in sku_candidates(page) if each.value not in codes or each.source == "text"]


def _variants(page: Page, locale: str | None) -> list[Record]:
    found = variants(page) if len(variants(page)) > 1 else offered_variants(page, chosen(price_candidates(page)))
    return [variant.as_json() for variant in found]


class ProductKind(Kind):
    name = "product"
    target = "navspider.kinds.product.target:ProductTarget"
    page_types = ("product", "category")
    listed_with_price = True
    fields = (
        Field("name", Best(name_candidates), vital=True),
        Price("price", Best(price_candidates), vital=True, in_report=True),
        Price("regular_price", Best(regular_price_candidates), in_report=True),
        CurrencyCode("currency", Best(currency_candidates, takes_locale=True), in_report=True),
        Availability("availability", Best(availability_candidates), in_report=True),
        Code("sku", Best(_own_skus), in_report=True),
        Code("mpn", Best(mpn_candidates)),
        Gtin("gtin", Best(gtin_candidates)),
        Field("brand", Best(brand_candidates), in_report=True),
        Text("description", Best(description_candidates)),
        Image("image", Best(image_candidates)),
        Breadcrumbs("breadcrumbs", Best(breadcrumb_candidates)),
        Variants("variants", _variants, selectable=False),
        Field("probability", compared=False, selectable=False),  # the target adds it
        Attributes("attributes", lambda page, _: attributes(page), in_report=True, added=True),
        Images("images", lambda page, _: images(page), in_report=True, added=True),
        # Each new review moves these two.
        Stars("rating", lambda page, _: rating(page).stars, compared=False, in_report=True, added=True),
        Count("review_count", lambda page, _: rating(page).reviews, compared=False, in_report=True, added=True),
        Unit("price_unit", lambda page, _: price_unit(page), in_report=True, added=True),
    )

    def differences(self, old: Record, new: Record) -> Record:
        found = super().differences(old, new)
        is_from_old_release = "attributes" in new and "attributes" not in old
        return {name: value for name, value in found.items() if not (is_from_old_release and name in _READ_ANEW)}

    def after_selectors(self, fields: Record, found: Mapping[str, list[str]], page: Page, locale: str | None) -> Record:
        if "price" not in found:
            return {}
        if fields["price"] is None:
            return {name: None for name in ("currency", "regular_price") if name not in found}
        # The selected price may be in another currency than the one that we would have taken.
        if "currency" not in found and (money := read_money("\n".join(found["price"]))) and money.sign:
            return {"currency": chosen(currencies_for(page, money.sign, locale))}
        return {}


_KIND = ProductKind()


def explain_product(page: Page, locale: str | None = None) -> dict[str, Ranking]:
    """Each ranked field's candidates, best first. The first is the field's value if its score is above 0."""
    readers = ((name, field.read) for name, field in _KIND.declared.items())
    return {name: read.ranking(page, locale) for name, read in readers if isinstance(read, Best)}


def product_fields(page: Page, locale: str | None = None) -> Record:
    """Every field but `probability`, as JSON data. `locale` (`en-CA`) says what `$` or `kr` means on this site."""
    return _KIND.read_fields(page, locale)
