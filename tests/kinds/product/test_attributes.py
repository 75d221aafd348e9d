import pytest

from tests.support.product_pages import cards, fields_of, json_ld, offer, product

FILLER = "<p>Boils.</p>" * 40


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<table><tr><th>Name<th>Value<tr><th>Material:<td>Steel</table>", {"Material": "Steel"}),
        ("<table><tr><th>Höhe<td>20 cm<th>Farbe<td>Rot</table>", {"Höhe": "20 cm", "Farbe": "Rot"}),
        ("<dl><dt>Ürün ağırlığı</dt><dd>300 g</dd></dl>", {"Ürün ağırlığı": "300 g"}),
        ("<p>素材：ステンレス</p>", {"素材": "ステンレス"}),
        ("<p><b>Fits</b>: <a href=/a>gas</a>, <a href=/b>wood</a></p>", {"Fits": "gas, wood"}),
        (
            f"{FILLER}<div class=description>Lid: cork<br><b>Base:</b> flat<br>Enjoy!</div>",
            {"Lid": "cork", "Base": "flat"},
        ),
        (
            "<div class=specs><div><i>Объём</i><i>1 л</i></div><div><i>Вес</i><i>2 кг</i></div></div>",
            {"Объём": "1 л", "Вес": "2 кг"},
        ),
        ("<table><tr><td>IP rating<td>IP67<tr><td>Lieferzeit<td>2 Tage</table>", {"IP rating": "IP67"}),
    ],
)
def test_specifications_are_read_from_any_layout(body, expected):
    assert fields_of(body)["attributes"] == expected


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><td>Size<td>Chest<td>Waist<tr><td>S<td>90<td>70</table>",
        "<table><tr><td>Size<td>Chest<tr><td>S<td>90<tr><td>M<td>96<tr><td>XL<td>104</table>",
        "<h3>Shipping</h3><table><tr><td>Europe<td>by road</table>",
        "<ul><li>Canada: 4-6 business days<li>Islands: $12.00</ul>",
        "<p>Availability: 3 left</p><p>Colour: <select><option>Red</select></p>",
        "<div class=swatches><p>Size: S M L</p></div>",
        "<dl><dt>Monday<dd>9:00 - 17:00</dl>",
        "<div class=reviews><dl><dt>Ann<dd>Lovely</dl></div>",
        "<footer><p>Registered: Leeds</p></footer>",
        f"{FILLER}<p>Remember: we are here</p>",
        cards("<p>Material: oak</p>", "<p>Material: ash</p>"),
    ],
)
def test_what_is_not_about_the_product_is_no_attribute(body):
    assert fields_of(body)["attributes"] == {}


def test_markup_adds_what_the_page_does_not_show():
    extra = [{"name": "Power", "value": 2, "unitText": "kW"}, {"name": "Lid", "value": "tin"}]
    declared = product(additionalProperty=extra, weight={"value": 1.2, "unitCode": "KGM"}, height=7)
    found = fields_of("<p>Lid: cork</p>", head=json_ld(declared))["attributes"]
    assert found == {"Lid": "cork", "Power": "2 kW", "weight": "1.2 kg"}


def test_one_sizes_code_and_name_are_not_the_products():
    sizes = [offer(10, sku=f"TK-{size}", size=size) for size in ("small", "large")]
    fields = fields_of("<p>Size: small</p>", head=json_ld(product(sku="TK-small", offers=sizes)))
    assert (fields["sku"], fields["attributes"]) == (None, {})
    assert fields_of(head=json_ld(product(productGroupID="TK", offers=sizes)))["sku"] == "TK"


def test_of_nested_lists_only_the_innermost_has_a_value():
    assert fields_of("<dl><dt>Part<dd>" * 200 + "<dl><div><dt>Lid<dd>cork</div></dl>")["attributes"] == {"Lid": "cork"}
