import json
import weakref
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.kinds.product.fields import explain_product, product_fields
from navspider.page import Page
from tests.support.product_pages import BUY, NAME, URL, cards, fields_of, json_ld, offer, product, product_html


def test_a_page_without_markup_gives_every_field() -> None:
    fields = fields_of(
        f"""<img src="/icons/star.png" width="16"><img src="../kettle.jpg" alt="{NAME}">
        <ul><li>Brand: <a href="/acme">Acme</a></li><li>Product Code: TK-1</li><li>MPN: AC/77</li></ul>
        <p class="price"><del>€49.00</del> €39.00</p>{BUY}<div class="description">Boils a litre in four minutes.</div>
        <table><tr><th>EAN</th><td>4006381333931</td></tr></table>""",
        before='<ol class="breadcrumb"><li><a href="/">Home</a> &gt;</li><li><a href="/camp">Camping</a></li></ol>',
    )
    assert fields == {
        "name": NAME,
        "price": "39.00",
        "regular_price": "49.00",
        "currency": "EUR",
        "availability": "InStock",
        "sku": "TK-1",
        "mpn": "AC/77",
        "gtin": "4006381333931",
        "brand": "Acme",
        "description": "Boils a litre in four minutes.",
        "image": "https://hearth.example/kettle.jpg",
        "breadcrumbs": ["Home", "Camping"],
        "variants": [],
        "attributes": {"EAN": "4006381333931", "Brand": "Acme", "Product Code": "TK-1", "MPN": "AC/77"},
        "images": ["https://hearth.example/kettle.jpg"],
        "rating": None,
        "review_count": None,
        "price_unit": None,
    }


def test_markup_gives_the_details() -> None:
    steps = [{"position": 2, "item": {"@id": "/camp", "name": "Camping"}}, {"position": 1, "name": "Home"}]
    image = [{"@type": "ImageObject", "name": "Front", "url": "/k.jpg"}]
    declared = product(brand={"name": "Acme"}, description="<p>Boils &amp; pours.</p>", image=image, mpn=77)
    fields = fields_of(head=json_ld(declared, {"@type": "BreadcrumbList", "itemListElement": steps}))
    assert (fields["brand"], fields["description"], fields["mpn"]) == ("Acme", "Boils & pours.", "77")
    assert (fields["image"], fields["breadcrumbs"]) == ("https://hearth.example/k.jpg", ["Home", "Camping"])


@pytest.mark.parametrize(
    "html",
    [
        f'<title>{NAME} - Hearth</title><h1><a href="/">Hearth</a></h1><h2>Categories</h2><h2>{NAME}</h2>$39.00',
        f'<title>Hearth</title><h1 class="logo">Hearth &amp; Home</h1><h2>Categories</h2><p>A<p>B<h2>{NAME}</h2>$39.00',
        f'<title>Pot Luck: {NAME}</title><header><h1><a href="/">Pot Luck</a></h1></header><h2>{NAME}</h2>$39.00',
        f"<title>Pot Luck</title><header><h1>Pot Luck</h1></header><main><h2>{NAME}</h2>$39.00</main>",
        f"<title>{NAME} | Hearth</title><table><tr><td><b>{NAME}</b><td>$39.00</table>",
        f'<title>Hearth</title><div class="product-title">{NAME}</div><p>$39.00</p>',
        f'<h1><span class="badge">New</span> {NAME} <span class="price">$39.00</span></h1>',
        f"<title>{NAME} | Hearth</title><div id=app></div>",
        json_ld(product(f"{NAME} | Hearth")),
        f"<title>{NAME} | Kettles | The best gear for less</title><div id=app></div>",
        f"<title>Kettles | {NAME} | Gear for less</title><div id=app></div>",
        f"<title>{NAME} at Hearth.example</title><div id=app></div>",
        f"<title>{NAME} - $39.00 : Gear for less</title><div>{NAME}</div><h2>$39.00</h2>",
        f"<title>Gear for less</title><h2>Delivery</h2><img alt='{NAME}'><h3>{NAME}</h3>$39.00",
        f"<title>Gear for less</title><p class=breadcrumb><b>{NAME}</b></p><h3>{NAME}</h3><h3>Offer</h3>$39.00",
        f"<title>{NAME} Boils In Minutes</title><div>{NAME}</div><h2 class=subtitle>Boils In Minutes</h2>$39.00",
        f"<title>{NAME}</title><div><span>Trail</span> <span>Kettle</span></div>$39.00",
        f"<title>{NAME}</title><h1><b>New</b> {NAME} <small>(Ref. 4821)</small></h1>$39.00",
        f"<title>{NAME}</title><h1>{NAME} <span class=sub-title>Ann Smith</span></h1>$39.00",
        f"<title>{NAME}</title><p>{NAME}</p><h2>Why a {NAME}?</h2>$39.00",
        f"<title>Pot Luck</title><h1>{NAME}</h1>$39.00<footer><h4>Pot Luck</h4></footer>",
        f"<title>{NAME}</title><h2><a href=/camp>Camping</a> » {NAME}</h2>$39.00",
        f"<title>{NAME} on Hearth</title><h1>Buy {NAME}</h1>$39.00",
        f"{json_ld(product())}<h1 class=sr-only>Product page - {NAME}</h1>$39.00",
    ],
)
def test_the_name_is_the_products_without_the_shops(html: str) -> None:
    assert product_fields(Page(html, URL))["name"] == NAME


@pytest.mark.parametrize(
    ("shown", "sku"),
    [
        ("<p>SKU: TK-1</p>", "TK-1"),
        ("<p>Item #48211 | In stock</p>", "48211"),
        ("<p>Art.-Nr.: 0042.7</p>", "0042.7"),
        ("<dl><dt>Référence</dt><dd>AB 120 44</dd></dl>", "AB 120 44"),
        ("<p>Артикул: <b>КТ-15</b></p>", "КТ-15"),
        ("<p>商品番号：tk-100</p>", "tk-100"),
        ('<span class="product-sku">TK100</span>', "TK100"),
        ("<p>Model: K9</p><p>Item number: 48211</p>", "48211"),
        ("<p>SKU: N/A</p>", None),
        ("<p>SKU:</p><p>Category: Kettles</p>", None),
        ("<p>Use code SPRING20 at the checkout</p>", None),
        ("<p>This item ships in 3 days</p>", None),
        (cards("<p>SKU: M-1</p>", "<p>SKU: M-2</p>"), None),
        ("<table><tr><td>Hearth Part Number<td>H-77</table>", "H-77"),
        ("<p>Reference: <span>Hearth: LU1028</span></p>", "LU1028"),
        ("<nav class=breadcrumb>Kettles / <span>SKU: TK-1</span></nav>", "TK-1"),
        (f"<form><input type=hidden name=sku value=TK-1>{BUY}</form>", "TK-1"),
        (f"<div data-product-sku=TK-1>{BUY}</div>", "TK-1"),
        (f"<p>SKU: TK-1</p><div data-sku=99182>{BUY}</div>", "TK-1"),
        (f"<form><input name=sku value=TK-1><input name=sku value=LID-2>{BUY}</form>", None),
        (cards(f"<div data-sku=M-1>{BUY}</div>", f"<div data-sku=M-2>{BUY}</div>"), None),
        ("<p>Free shipping w/code SHIP99</p>", None),
        ("<p>Model: 178cm, wears M</p>", None),
        ("<p>ID: 12.5 mm</p>", None),
        ("<p>Listing ID: 7731904</p>", "7731904"),
        ("<dl><dt>Anzeigen-ID</dt><dd>2290417733</dd></dl>", "2290417733"),
        ("<p>Lot 214</p>", "214"),
        ("<p>SKU:</p><select><option>75g</option></select>", None),
    ],
)
def test_sku_is_the_shops_code_whatever_it_is_called(shown: str, sku: str | None) -> None:
    assert fields_of(shown)["sku"] == sku


@pytest.mark.parametrize("name", ["Commander Deck Box", "New Moon Lamp"])
def test_a_name_may_start_like_a_verb_or_a_badge(name: str) -> None:
    first, rest = name.split(" ", 1)
    html = f"<title>{name} | Hearth</title><h1><b>{first}</b> {rest}</h1>$39.00"
    assert product_fields(Page(html, "https://hearth.example/item?id=7"))["name"] == name


def test_an_adverts_number_is_its_sku_in_any_language() -> None:
    shown = "<p>Auglýsing nr. 4481907</p><p>Sími 5550142</p>"
    assert fields_of(shown, url=f"{URL}-4481907")["sku"] == "4481907"
    assert fields_of(shown)["sku"] is None


def test_an_unlabelled_code_is_the_sku_only_if_the_url_has_it_too() -> None:
    assert fields_of("<p>(CE5145)</p>", url=f"{URL}/CE5145.html")["sku"] == "CE5145"
    assert fields_of("<p>(CE5145)</p>")["sku"] is None


@pytest.mark.parametrize(
    ("written", "gtin"),
    [
        ("4006381333931", "4006381333931"),
        ("4006381333932", None),
        ("0-306-40615-2", "9780306406157"),
        ("080442957X", "9780804429573"),
        ("036000291452", "036000291452"),
        ("0000000000000", None),
    ],
)
def test_a_gtin_needs_its_check_digit(written: str, gtin: str | None) -> None:
    assert fields_of(head=json_ld(product(gtin=written)))["gtin"] == gtin
    assert fields_of(f"<p>ISBN: {written}</p>")["gtin"] == gtin


SIZES = [("S", 11, "30.00", "InStock"), ("L", 12, "45.00", "OutOfStock")]
GROUP = {
    "@type": "ProductGroup",
    "name": NAME,
    "hasVariant": [
        product(
            f"{NAME} {size}", size=size, sku=size * 2, offers=offer(price, url=f"?variant={key}", availability=state)
        )
        for size, key, price, state in SIZES
    ],
}
SCRIPT = {
    "variants": [
        {
            "id": key,
            "name": f"{NAME} - {size}",
            "public_title": size,
            "option1": size,
            "options": [size],
            "sku": size * 2,
        }
        | {"price": int(price.replace(".", "")), "available": state == "InStock"}
        for size, key, price, state in SIZES
    ],
    "options": ["size"],
}
FORM = [
    {"attributes": {"attribute_pa_size": size}, "sku": size * 2, "display_price": price, "is_in_stock": key == 11}
    for size, key, price, _ in SIZES
]


@pytest.mark.parametrize(
    ("source", "large"),
    [
        (json_ld(GROUP), "variant=12"),
        (f"<script>product = {json.dumps(SCRIPT)}</script>", "variant=12&utm_source=mail"),
        (f'<form data-product_variations="{escape(json.dumps(FORM))}"></form>', "attribute_pa_size=L"),
    ],
)
def test_variants_are_listed_and_the_url_chooses_among_them(source: str, large: str) -> None:
    body = f'<p class="price">$30.00</p>{BUY}{source}'
    fields = fields_of(body)
    assert (fields["name"], fields["price"], fields["availability"]) == (NAME, "30.00", "InStock")
    assert fields["variants"] == [
        {"options": {"size": size}, "sku": size * 2, "gtin": None, "price": price, "availability": state}
        for size, _, price, state in SIZES
    ]
    chosen = fields_of(body, url=f"{URL}?{large}")
    assert (chosen["name"], chosen["price"], chosen["sku"], chosen["availability"]) == (
        NAME,
        "45.00",
        "LL",
        "OutOfStock",
    )


def test_each_choice_is_explained_by_named_evidence() -> None:
    best, other = explain_product(Page(product_html("<del>$49</del> <b>$39</b>"), URL))["price"]
    assert (best.value, best.source, other.value) == (39, "text", 49)
    assert best.evidence["near_title"] > 0 > other.evidence["struck"]


KEYS = [
    "@type",
    "@id",
    "@graph",
    "name",
    "offers",
    "price",
    "lowPrice",
    "priceCurrency",
    "priceSpecification",
    "priceType",
    "availability",
    "hasVariant",
    "sku",
    "gtin",
    "image",
    "brand",
    "url",
    "itemListElement",
    "item",
    "position",
    "additionalProperty",
    "value",
    "description",
    "variants",
    "options",
    "public_title",
    "attributes",
    "display_price",
]
LEAVES = [
    "Product",
    "Offer",
    "BreadcrumbList",
    NAME,
    "",
    "1e999",
    "-5",
    "٣",
    "²",
    "//[",
    "9" * 40,
    1e300,
    3,
    True,
    None,
]
JSON = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6),
    max_leaves=20,
)
PIECES = [*"$€¢万.,- 0195٫²", "<sup>", "</sup>", "<del>", "<h1>", "<b class=price>", "KWD", "SKU:", "EAN ", "\xad", BUY]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), JSON, max_size=8), st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_markup_and_text_give_every_field_as_json(declared: dict[str, object], pieces: list[str]) -> None:
    script = json.dumps({"variants": [{"name": NAME, "price": 1, **declared}]})
    fields = fields_of("".join(pieces), head=f"{json_ld(product() | declared)}<script>{script}</script>")
    assert json.loads(json.dumps(fields)).keys() == fields_of().keys()


def test_a_code_called_upc_is_the_sku_only_if_it_cannot_be_a_barcode() -> None:
    assert fields_of("<table><tr><th>UPC</th><td>U1149</td></tr></table>")["sku"] == "U1149"
    assert fields_of("<table><tr><th>UPC</th><td>036000291452</td></tr></table>")["sku"] is None


def test_a_read_page_is_freed_without_the_garbage_collector() -> None:
    page = Page(product_html("<b>$39</b><p>In stock</p>"), URL)
    product_fields(page)
    reference = weakref.ref(page)
    del page
    assert reference() is None


def test_a_photo_that_opens_a_lightbox_is_the_image() -> None:
    gallery = '<div class="image magnific-popup"><a href="/big.jpg"><img src="/kettle.jpg"></a></div>'
    assert fields_of(gallery)["image"] == "https://hearth.example/kettle.jpg"


@pytest.mark.parametrize(
    "masthead", ['<h1 itemprop="name"><a href="/">Acme Tools</a></h1>', '<h1 class="logo product-name">Acme Tools</h1>']
)
def test_a_shops_name_that_leads_the_title_is_not_taken_for_the_products(masthead):
    main = '<main><h2>Jack Plane No. 5</h2><p class="price">$45.00</p></main>'
    html = f"<title>Acme Tools - Jack Plane No. 5</title><body><header>{masthead}</header>{main}"
    assert product_fields(Page(html, "http://shop.example/p/jack-plane-no-5"))["name"] == "Jack Plane No. 5"
