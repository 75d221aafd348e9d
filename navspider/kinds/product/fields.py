"""A product page's fields."""

from collections.abc import Callable
from typing import Any

from navspider.kinds.product.availability import availability_candidates
from navspider.kinds.product.currency import currency_candidates
from navspider.kinds.product.details import (
    brand_candidates,
    breadcrumb_candidates,
    description_candidates,
    image_candidates,
)
from navspider.kinds.product.evidence import Candidate, chosen
from navspider.kinds.product.identifiers import gtin_candidates, mpn_candidates, sku_candidates
from navspider.kinds.product.name import name_candidates
from navspider.kinds.product.offered_variants import offered_variants
from navspider.kinds.product.price import price_candidates, regular_price_candidates
from navspider.kinds.product.variants import variants
from navspider.page.money import decimal_string
from navspider.page.page import Page

Ranking = list[Candidate[Any]]


def explain_product(page: Page, locale: str | None = None) -> dict[str, Ranking]:
    """Each field's candidates, best first. The first is the field's value if its score is above 0."""
    rankers: dict[str, Callable[[Page], Ranking]] = {
        "name": name_candidates,
        "price": price_candidates,
        "regular_price": regular_price_candidates,
        "currency": lambda page: currency_candidates(page, locale),
        "availability": availability_candidates,
        "sku": sku_candidates,
        "mpn": mpn_candidates,
        "gtin": gtin_candidates,
        "brand": brand_candidates,
        "description": description_candidates,
        "image": image_candidates,
        "breadcrumbs": breadcrumb_candidates,
    }
    return {field: ranker(page) for field, ranker in rankers.items()}


def product_fields(page: Page, locale: str | None = None) -> dict[str, Any]:
    """Every field but `probability`, as JSON data. `locale` (`en-CA`) says what `$` or `kr` means on this site."""
    fields = {field: chosen(ranking) for field, ranking in explain_product(page, locale).items()}
    versions = variants(page) if len(variants(page)) > 1 else offered_variants(page, fields["price"])
    return fields | {
        "price": decimal_string(fields["price"]),
        "regular_price": decimal_string(fields["regular_price"]),
        "breadcrumbs": fields["breadcrumbs"] or [],
        "variants": [variant.as_json() for variant in versions],
    }
