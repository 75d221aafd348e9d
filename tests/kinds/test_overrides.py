import pytest

from navspider.errors import UserError
from navspider.kinds.overrides import apply_overrides, check_overrides
from navspider.kinds.product.fields import ProductKind, product_fields
from navspider.page import Page
from tests.support.product_pages import URL, product_html

PAGE = Page(
    product_html(
        """<p class="price">$39.00</p><p id="trade" data-net="1.234,50">31<sup>20</sup> €</p><i>Sold out</i>
        <img id="big" src="/big.jpg"><u>0-306-40615-2</u><q>A</q><q>B</q><meta id="money" content="cad">
        <p id="lid" title="per 100g"><b>Lid:</b> <b>cork</b></p><p id="score" title="1,200 votes">9/10</p>"""
    ),
    URL,
)
KIND = ProductKind()
FIELDS = product_fields(PAGE)


@pytest.mark.parametrize(
    ("field", "selector", "value"),
    [
        ("price", "#trade", "31.20"),
        ("price", "#trade::attr(data-net)", "1234.50"),
        ("price", "//p[@id='trade']/@data-net", "1234.50"),
        ("name", "q::text", "A"),
        ("name", "normalize-space(//q[2])", "B"),
        ("breadcrumbs", "q", ["A", "B"]),
        ("availability", "i", "OutOfStock"),
        ("image", "#big", "https://hearth.example/big.jpg"),
        ("gtin", "u", "9780306406157"),
        ("currency", "#money", "CAD"),
        ("shelf mark", "q", "A"),
        ("price", ".absent", None),
        ("breadcrumbs", ".absent", []),
        ("attributes", ".absent", {}),
        ("attributes", "#lid", {"Lid": "cork"}),
        ("images", "#big", ["https://hearth.example/big.jpg"]),
        ("rating", "#score", 4.5),
        ("review_count", "#score::attr(title)", 1200),
        ("price_unit", "#lid::attr(title)", "100 g"),
    ],
)
def test_a_selected_value_is_normalised_like_any_other(field: str, selector: str, value: object) -> None:
    check_overrides(KIND, {field: selector})
    assert apply_overrides(KIND, FIELDS, PAGE, {field: selector})[field] == value


def test_a_selected_price_brings_its_currency_and_changes_nothing_else() -> None:
    changed = apply_overrides(KIND, FIELDS, PAGE, {"price": "#trade"})
    assert changed == FIELDS | {"price": "31.20", "currency": "EUR"}
    assert FIELDS["price"] == "39.00"


@pytest.mark.parametrize(
    ("selectors", "message"),
    [
        ({"url": "b"}, "another name"),
        ({"variants": "b"}, "another name"),
        ({"price": "b >"}, "not valid"),
        ({"price": "//b["}, "not valid"),
    ],
)
def test_a_wrong_override_is_refused_with_its_cause(selectors: dict[str, str], message: str) -> None:
    with pytest.raises(UserError, match=message):
        check_overrides(KIND, selectors)


def test_without_a_price_there_is_no_currency_and_no_regular_price() -> None:
    fields = apply_overrides(KIND, FIELDS | {"regular_price": "59.00"}, PAGE, {"price": "#nothing"})
    assert (FIELDS["currency"], fields["price"], fields["currency"], fields["regular_price"]) == (
        "USD",
        None,
        None,
        None,
    )
