import pytest

from tests.support.product_pages import BUY, fields_of, json_ld, offer, product

PER_METRE = {"price": 24.5, "priceCurrency": "USD", "referenceQuantity": {"value": 1, "unitCode": "MTR"}}


@pytest.mark.parametrize(
    ("html", "unit"),
    [
        ("<p class=price>24,50 € / m<sup>2</sup></p>", "m2"),
        ("<p class=price>£24.50 <small>per metre</small></p>", "m"),
        ("<p class=price>24,50 € le mètre carré</p>", "m2"),
        ("<p>Цена за метр:</p><p class=price>24,50 руб.</p>", "m"),
        (json_ld(product(offers={"@type": "Offer", "priceSpecification": PER_METRE})), "m"),
        ("<p class=price>24,50 €/kg</p>" + json_ld(product(offers=offer(24.5, priceCurrency="EUR"))), "kg"),
        ("<p class=price>24,50 €/100 g</p>" + json_ld(product(offers=offer(24.5, priceCurrency="EUR"))), "100 g"),
        ("<p class=price>24,50 €</p><p>49,00 €/kg</p>", None),
        ("<p class=price>24,50 €</p><p>(24,50 €/kg)</p>", None),
        ("<p class=price>24,50 €</p><p>pro kg: 49,00 €</p>", None),
        ("<p>Sack in g/m2, holds 445 l</p><p class=price>$24.50</p>", None),
        ("<p>Paper in g/m2</p><p class=price>$24.50</p>", None),
        ("<p class=price>$24.50 / pair</p>", None),
        ("<p class=price>$24.50</p><p>A 10 m cable for the garden.</p>", None),
        (json_ld(product(offers=offer(24.5, priceSpecification=PER_METRE))), None),
    ],
)
def test_a_price_has_a_unit_only_if_it_is_itself_per_that_unit(html, unit):
    fields = fields_of(html + BUY)
    assert (float(fields["price"]), fields["price_unit"]) == (24.5, unit)
