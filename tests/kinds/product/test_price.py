from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.kinds.product.fields import product_fields
from navspider.page import Page
from tests.support.product_pages import BUY, NAME, URL, cards, fields_of, json_ld, offer, product


@pytest.mark.parametrize(
    ("written", "price", "currency"),
    [
        ("1.234,56 €", "1234.56", "EUR"),
        ("1 234,56", "1234.56", None),
        ("1&#8239;234,56&nbsp;zł", "1234.56", "PLN"),
        ("CHF 1'234.50", "1234.50", "CHF"),
        ("₹1,23,456", "123456", "INR"),
        ("₹ 1,23,45,678.50", "12345678.50", "INR"),
        ("¥1,200", "1200", "JPY"),
        ("19<sup>99</sup>", "19.99", None),
        ("$19<sup>99</sup>", "19.99", "USD"),
        ("<sup>$</sup>1,219<sup>99</sup>", "1219.99", "USD"),
        ("19<sup>99</sup> €", "19.99", "EUR"),
        ("19<sup>€99</sup>", "19.99", "EUR"),
        ("19€99", "19.99", "EUR"),
        ("19 euro en 99 cent", "19.99", "EUR"),
        ("<b>£</b><b>19<i>.</i></b><b>99</b>", "19.99", "GBP"),
        ("KWD 1.250", "1.25", "KWD"),
        ("12,-", "12", None),
        ("€ 12,-", "12", "EUR"),
        ("1.299,– €", "1299", "EUR"),
        ("2 pairs from $349", "349", "USD"),
        ("from 12.00", "12.00", None),
        ("$12.00 – $18.00", "12.00", "USD"),
        ("75¢", "0.75", "USD"),
        ("$.75", "0.75", "USD"),
        (".75 €", "0.75", "EUR"),
        ("$119. 95", "119.95", "USD"),
        ("850,000 ریال", "850000", None),
        ("1.2万円", "12000", "JPY"),
        ("1万2000円", "12000", "JPY"),
        ("1,980円（税込）", "1980", "JPY"),
        ("۱۲۵٬۰۰۰", "125000", None),
        ("۱۲۵٬۰۰۰ تومان", "125000", None),
        ("Rp110.000", "110000", "IDR"),
        ("R$ 1.059,90", "1059.90", "BRL"),
        ("$24.00 CAD", "24.00", "CAD"),
        ("AU$ 24", "24", "AUD"),
        ("1 490 руб.", "1490", "RUB"),
        ("₹ 4.5 Lakh", "450000", "INR"),
        ("2 млн ₽", "2000000", "RUB"),
        ("2,5 triệu đ", "2500000", "VND"),
        ("$450K", "450000", "USD"),
        ("¥2,000 (税込 ¥2,200)", "2200", "JPY"),
    ],
)
def test_an_amount_is_read_as_its_country_writes_it(written: str, price: str, currency: str | None) -> None:
    fields = fields_of(f'<p class="price">{written}</p>{BUY}')
    assert (fields["price"], fields["currency"]) == (price, currency)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.integers(1, 10**9),
    st.sampled_from(["en_US USD", "de_DE EUR", "fr_FR EUR", "de_CH CHF", "en_IN INR", "pt_BR BRL", "pl_PL PLN"]),
)
def test_whatever_babel_writes_is_read_back(cents: int, market: str) -> None:
    locale, currency = market.split()
    amount = Decimal(cents).scaleb(-2)
    fields = fields_of(f"<p>{format_currency(amount, currency, locale=locale)}</p>")
    assert (Decimal(fields["price"]), fields["currency"]) == (amount, currency)


@pytest.mark.parametrize(
    ("written", "setting", "currency"),
    [
        ("$12", {"lang": "en-CA"}, "CAD"),
        ("$12", {"lang": "es-MX"}, "MXN"),
        ("$12", {"url": "https://hearth.com.au/kettle"}, "AUD"),
        ("$12", {"locale": "en_NZ"}, "NZD"),
        ("$12", {"head": '<script>shop = {"currency": "SGD"}</script>'}, "SGD"),
        ("$12", {"head": json_ld(product(offers=offer(12, priceCurrency="CAD")))}, "CAD"),
        ("12 kr", {"lang": "sv"}, "SEK"),
        ("kr 12,-", {"lang": "nb"}, "NOK"),
        ("12 kr.", {"url": "https://hearth.dk/kettle"}, "DKK"),
        ("12 kr", {}, None),
        ("¥12", {"lang": "zh-CN"}, "CNY"),
        ("12 €", {"lang": "en-US"}, "EUR"),
    ],
)
def test_a_shared_sign_follows_the_locale(written: str, setting: dict[str, str], currency: str | None) -> None:
    assert fields_of(f'<p class="price">{written}</p>', **setting)["currency"] == currency


DECOYS = [
    "<p>or 4 payments of $9.75</p>",
    "<p>$3.25/month</p>",
    "<p>12x $3.25</p>",
    '<p class="price">$7.80 / kg</p>',
    '<p class="price">($7.80 per 100 g)</p>',
    "<p>Save $20.00</p>",
    "<p><span>You save:</span> <b>$20.00</b></p>",
    "<p>$5.00 off your first order</p>",
    "<p>Free shipping over $50.00</p>",
    "<p>Kostenloser Versand ab 50,00 €</p>",
    '<div class="minicart"><span class="price">$112.00</span></div>',
    "<p>Cart total: $112.00</p>",
    '<p class="price">$0.00</p>',
    '<p class="price">Member price: $35.00</p>',
    '<p class="price">$33.00 with coupon</p>',
    '<p class="price">10 or more $31.00</p>',
    '<p class="price">Buy 10 for $29.00 each</p>',
    "<label>Gift box + $4.00</label>",
]


@pytest.mark.parametrize("decoy", DECOYS)
@pytest.mark.parametrize("layout", ["{decoy}{price}", "{price}{decoy}"])
def test_other_amounts_are_not_the_price(decoy: str, layout: str) -> None:
    fields = fields_of(layout.format(decoy=decoy, price='<p class="price">$39.00</p>') + BUY)
    assert (fields["price"], fields["regular_price"]) == ("39.00", None)


@pytest.mark.parametrize("decoy", DECOYS)
def test_another_amount_does_not_stand_in_for_a_missing_price(decoy: str) -> None:
    fields = fields_of(f"<p>Call for price</p>{decoy}{BUY}")
    assert (fields["name"], fields["price"], fields["currency"]) == (NAME, None, None)


@pytest.mark.parametrize(
    "shown",
    [
        "<del>$49.00</del> <ins>$39.00</ins>",
        '<span>$39.00</span> <span style="text-decoration: line-through">$49.00</span>',
        '<span class="price-old">$49.00</span> <span class="price-new">$39.00</span>',
        "Was $49.00, now $39.00",
        "<p>RRP: $49.00</p><p>Our price: $39.00</p>",
        "<span>$49.00</span><span>$39.00</span>",
    ],
)
def test_price_is_what_one_pays_now(shown: str) -> None:
    fields = fields_of(shown)
    assert (fields["price"], fields["regular_price"]) == ("39.00", "49.00")


@pytest.mark.parametrize("kind", ["ListPrice", "StrikethroughPrice"])
def test_a_declared_former_price_is_the_regular_price(kind: str) -> None:
    prices = [{"price": 49, "priceType": f"https://schema.org/{kind}"}, {"price": 39, "priceCurrency": "USD"}]
    fields = fields_of(head=json_ld(product(offers={"@type": "Offer", "priceSpecification": prices})))
    assert (fields["price"], fields["regular_price"], fields["currency"]) == ("39", "49", "USD")


@pytest.mark.parametrize(
    "shown",
    [
        "<p>£100.00 ex VAT</p><p>£120.00 inc VAT</p>",
        "<p>£120.00</p><p>Ex Tax: £100.00</p>",
        "<p>100,00 € zzgl. MwSt.</p><p>120,00 € inkl. MwSt.</p>",
        "<p>100,00 € HT</p><p>120,00 € TTC</p>",
        "<p>£100.00 (£120.00 incl. VAT)</p>",
    ],
)
@pytest.mark.parametrize("declared", ["", json_ld(product(offers=offer(100)))])
def test_the_price_with_tax_wins_beside_the_one_without(shown: str, declared: str) -> None:
    fields = fields_of(shown, head=declared)
    assert (fields["price"], fields["regular_price"]) == ("120.00", None)


@pytest.mark.parametrize("shown", ['<p class="price">$39.00</p>', "<p>$39.00</p>", "<del>$49.00</del> $39.00"])
def test_the_shown_price_beats_stale_markup(shown: str) -> None:
    assert fields_of(shown, head=json_ld(product(offers=offer("49.00"))))["price"] == "39.00"


@pytest.mark.parametrize("shown", ["<p>Lid $4.00</p>", '<p class="price">$100.00 ex VAT</p>'])
def test_markup_stands_in_for_a_price_that_a_script_would_show(shown: str) -> None:
    assert fields_of(shown, head=json_ld(product(offers=offer("120.00"))))["price"] == "120.00"


def test_markup_in_cents_gives_way_to_the_displayed_amount() -> None:
    assert fields_of("<p>$39.00</p>", head=json_ld(product(offers=offer(3900))))["price"] == "39.00"


def test_an_aggregate_offer_gives_its_lowest_price() -> None:
    offers = {"@type": "AggregateOffer", "lowPrice": "12.00", "highPrice": "30.00", "priceCurrency": "EUR"}
    fields = fields_of(head=json_ld(product(offers=offers)))
    assert (fields["price"], fields["currency"], fields["variants"]) == ("12.00", "EUR", [])


@pytest.mark.parametrize(("written", "price"), [("1.299", "1299"), ("1.299,00", "1299"), (1299.0000001, "1299")])
def test_markup_that_copies_the_pages_notation_is_understood(written: object, price: str) -> None:
    fields = fields_of("<footer>1.299 €</footer>", head=json_ld(product(offers=offer(written))))
    assert Decimal(fields["price"]) == Decimal(price)


def test_a_declared_zero_is_a_placeholder() -> None:
    assert fields_of("<p>Call for price</p>", head=json_ld(product(offers=offer("0.00"))))["price"] is None


def test_open_graph_gives_the_price() -> None:
    head = '<meta property="product:price:amount" content="39.5"><meta property="product:price:currency" content="gbp">'
    fields = fields_of(head=head)
    assert (fields["price"], fields["currency"]) == ("39.50", "GBP")


@pytest.mark.parametrize(
    ("data", "body"),
    [
        (f'{{"title": "{NAME}", "price": 3900}}', "<p>$39.00</p>"),
        (f'{{"title": "{NAME}", "price": "39.00"}}', ""),
        (f'{{"title": "{NAME}", "price_cents": 3900}}', ""),
        (f'{{"title": "{NAME}", "price": 3900, "compare_at_price": null, "price_min": 3900}}', ""),
        (f'{{"variants": [{{"name": "{NAME}", "public_title": null, "price": 3900}}]}}', ""),
    ],
)
def test_a_price_in_a_script_is_read_in_the_displayed_unit(data: str, body: str) -> None:
    assert fields_of(body, head=f"<script>var product = {data};</script>")["price"] == "39.00"


def test_related_products_lend_no_price() -> None:
    others = cards('<b class="price">$5.00</b>', '<b class="price">$6.00</b>')
    assert fields_of("<p>Sold out</p>", after=others)["price"] is None
    assert fields_of(f"{others}<p>$39.00</p>")["price"] == "39.00"


def test_only_the_main_products_markup_counts() -> None:
    others = [product(f"Mug {size}", sku=f"M{size}", offers=offer(size)) for size in (5, 6)]
    fields = fields_of(head=json_ld(*others, product(url=URL, sku="K1", offers=offer(39))))
    assert (fields["price"], fields["sku"]) == ("39", "K1")
    fields = fields_of(head=json_ld(*others))
    assert (fields["name"], fields["price"], fields["sku"]) == (NAME, None, None)


def test_a_model_number_is_not_money() -> None:
    assert fields_of("<p>Replaces the R272, RS232 and EV53885KR kettles</p>")["price"] is None


def test_a_price_far_below_the_buy_box_is_not_the_regular_one() -> None:
    bundle = "<p>More about it</p>" * 60 + '<p>Bought together: <s>$59.00</s> <b class="price">$39.00</b></p>'
    fields = fields_of(f'<p class="price">$39.00</p>{BUY}{bundle}')
    assert (fields["price"], fields["regular_price"]) == ("39.00", None)


def test_a_price_below_a_long_list_of_sizes_is_found() -> None:
    sizes = "".join(f"<p>Size {letter}{other}</p>" for letter in "ABCDEFGHIJ" for other in "KLMNOPQRST")
    fields = fields_of(f'<p>Free shipping over $50</p>{sizes}<s>$59.00</s> <b class="price">$39.00</b>{BUY}')
    assert (fields["price"], fields["regular_price"]) == ("39.00", "59.00")


def teaser(href, name):
    links = f'<a href="{href}"><img src="/t.jpg"></a><a href="{href}">{name}</a>'
    return f'<div class="box">{links}<b class="price">£20.06</b></div>'


def test_a_single_side_box_lends_no_price_to_a_product_without_one():
    html = f"<title>Jack Plane</title><div><h1>Jack Plane</h1><p>Ask us.</p></div><h3>Our tip</h3>{'<p>Tools</p>' * 12}"
    assert product_fields(Page(html + teaser("/p/tarp", "Maple Tarp"), "http://shop.example/p/plane"))["price"] is None


def test_a_price_beside_its_brands_linked_logo_and_name_is_still_the_products():
    assert fields_of(teaser("/brands/acme", "Acme") + BUY)["price"] == "20.06"


def declared(price, currency, **more):
    return json_ld(product(offers=offer(price, priceCurrency=currency, **more)))


@pytest.mark.parametrize(
    ("written", "setting", "price"),
    [
        ("£12.475", {}, "12.475"),
        ("£1,275", {}, "1275"),
        ("£1.275", {"lang": "de"}, "1275"),
        ("$2.118", {"head": declared("2.118", "USD")}, "2.118"),
        ("$12.990", {"head": declared("12.990", "CLP")}, "12990"),
        ("$12.990", {}, "12990"),
        ("1,859 €", {"lang": "de", "head": declared(1.859, "EUR")}, "1.859"),
        ("1.859 €", {"lang": "de", "head": declared(1.859, "EUR")}, "1859"),
        ("7.250 BD", {"head": declared("7.250", "BHD")}, "7.25"),
        ("45,900", {"lang": "fr", "head": declared("45.900", "TND")}, "45.90"),
    ],
)
def test_the_page_tells_three_decimals_from_thousands(written, setting, price):
    assert fields_of(f'<p class="price">{written}</p>{BUY}', **setting)["price"] == price


@pytest.mark.parametrize(("sign", "code"), [("$", "BBD"), ("$", "FJD"), ("Rs ", "SCR"), ("C$", "NIO"), ("", "ALL")])
def test_a_declared_currency_overrules_the_usual_meaning_of_its_sign(sign, code):
    assert fields_of(f'<p class="price">{sign}80.00</p>', head=declared(80, code))["currency"] == code


def test_a_declared_currency_is_not_given_to_a_converted_price():
    assert fields_of('<p class="price">€31.00</p>', head=declared(80, "BBD"))["currency"] == "EUR"


def test_the_currency_is_that_of_the_offer_at_the_shown_price():
    offers = [offer(50), offer(76, priceCurrency="AUD")]
    fields = fields_of('<p class="price">$76.00</p>', head=json_ld(product(offers=offers)))
    assert (fields["price"], fields["currency"]) == ("76.00", "AUD")


def test_dollars_grouped_by_points_are_not_taken_for_us_dollars():
    assert fields_of('<p class="price">$ 1.450.000</p>')["currency"] is None
    assert fields_of('<p class="price">$ 1.450.000</p>', lang="es-CO")["currency"] == "COP"


@pytest.mark.parametrize(
    ("shown", "price", "currency"),
    [
        ("<div><button>−</button><input value=1><button>+</button></div><div>24,90 €</div>", "24.90", "EUR"),
        ("<div><i>-</i><b>1</b><i>+</i></div><div class=price>249 kr</div>", "249", None),
        ("<div><a>+</a><input value=1><a>-</a></div><div class=price>£24.90</div>", "24.90", "GBP"),
        ("<p>Model: <b>X12RM</b></p><p>1 250 ₽</p>", "1250", "RUB"),
        ("<p>Size: <b>RM</b></p><p class=price>1 250 ₽</p>", "1250", "RUB"),
        ("<p>Board 40x60x3</p><p>US$ 18</p>", "18", "USD"),
        ('<p>Preis: <input id=ItemPrice readonly value="18,50"> €</p>', "18.50", "EUR"),
        ('<p class="price">4,20 € / kg</p>', "4.20", "EUR"),
        ('<p class="price">450 Ft / hó</p><p class="price">12 900 Ft</p>', "12900", "HUF"),
        ('<p class="price">29,34 лв.</p><p class="price">15,00 €</p>', "29.34", "BGN"),
        ('<p>GBP 40.00</p><p class="price">Approximately US $51.20</p>', "40.00", "GBP"),
        ('<p class="price">≈ 51 €</p><p>5 000 ₽</p>', "5000", "RUB"),
        ('<p class="price">Estimate: £200 - £300</p><p>Current bid: £120</p><p>Next bid: £130</p>', "120", "GBP"),
        ("<p>$69.00</p><div><a>Shipping</a> calculated at checkout.</div>", "69.00", "USD"),
        ("<p>69,00 €</p><p>Versand in 24 h</p>", "69.00", "EUR"),
        ("<p>$69.00</p><p>Credit cards accepted</p>", "69.00", "USD"),
        ("<p class=price>Havi 1 200 Ft-tól</p><p class=price>45 990 Ft</p>", "45990", "HUF"),
        ("<p class=price><b>108,25 TL</b> x 12 ay</p><p class=price>1.299,00 TL</p>", "1299.00", "TRY"),
        ("<table><tr><td>1 - 9<td>£3.46<tr><td>10 - 99<td>£2.49<tr><td>100+<td>£1.71</table>", "3.46", "GBP"),
        ("<table><tr><td>1<td>$0.412<tr><td>10<td>$0.351</table>", "0.412", "USD"),
        ("<p>Schätzpreis 900 €</p><p>Aktuelles Gebot</p><p>420 €</p>", "420", "EUR"),
        ('<p class="price">Member price $29.00</p><p><s>$34.00</s></p>', "34.00", "USD"),
        ('<p><b class="price">$29.00</b> <i>Member price</i></p><p><b>$34.00</b></p>', "34.00", "USD"),
    ],
)
def test_the_price_is_told_from_what_stands_around_it(shown, price, currency):
    fields = fields_of(shown + BUY)
    assert (fields["price"], fields["regular_price"], fields["currency"]) == (price, None, currency)


@pytest.mark.parametrize(
    "shown",
    [
        "<ul><li>R5</li><li>Data sheet</li></ul>",
        "<p>R134</p>",
        "<p>Rp 0,2</p>",
        "<p>По ГОСТ Р 8.579</p>",
        '<p>Up to <input name="max_price" value="500"> €</p>',
        "<label>Engraving <span>+</span> <span>$4.00</span></label>",
    ],
)
def test_a_code_a_filter_or_a_surcharge_is_no_price(shown):
    assert fields_of(shown + BUY)["price"] is None


def test_rand_need_no_label_in_south_africa():
    assert fields_of("<p>R134</p>", url="https://hearth.co.za/kettle")["price"] == "134"


@pytest.mark.parametrize("note", ["Price on request", "Prix sur demande"])
def test_markup_gives_no_price_that_the_page_withholds(note):
    assert fields_of(f"<p>{note}</p>", head=declared(80, "EUR"))["price"] is None


def test_a_declared_bulk_price_is_not_the_price_for_one():
    offers = [offer(6, eligibleQuantity={"minValue": "50"}), offer(9)]
    assert fields_of(head=json_ld(product(offers=offers)))["price"] == "9"


@pytest.mark.parametrize(
    ("shown", "regular"),
    [
        ("<p class=price>60,00 zł</p><p>80,00 zł</p><p>Taniej o 25%</p>", "80.00"),
        ("<p class=price>60,00 €</p><p>80,00 €</p><p>Sie sparen 20,00 €</p>", "80.00"),
        ("<p><b>60,00 €</b><i>Prix</i></p><p><b>80,00 €</b><i>Prix habituel</i></p>", "80.00"),
        ("<p class=price>60,00 €</p><p>Large pack 80,00 €</p><p>10% cotton</p>", None),
        ("<p class=price>60,00 € – 80,00 €</p>", None),
    ],
)
def test_a_dearer_amount_is_the_regular_price_only_if_something_says_so(shown, regular):
    fields = fields_of(shown + BUY)
    assert (fields["price"], fields["regular_price"]) == ("60.00", regular)


def test_the_only_shown_price_is_no_former_one_for_its_class_alone():
    shown = f'{"<p>Lid</p>" * 30}<div class="old-price"><b class="price">$14.00</b></div>'
    assert fields_of(shown, head=json_ld(product(offers=[offer(14), offer(11)])))["price"] == "14.00"


def test_the_prices_in_a_chooser_do_not_make_the_shown_one_a_former_one():
    chooser = "<select><option>Steel - $14.00</option><option>Tin - $11.00</option></select>"
    shown = f'{chooser}<div class="price-list"><b class="price">$14.00</b></div>'
    assert fields_of(shown, head=json_ld(product(offers=[offer(14), offer(11)])))["price"] == "14.00"


@pytest.mark.parametrize("label", ["Mit Kundenkarte", "Avec la carte de fidélité"])
def test_a_price_for_card_holders_is_not_the_price_even_where_it_comes_first(label):
    shown = f'<p>{label} <span class="price">15,00 €</span></p><p><span class="price">20,00 €</span></p>'
    assert fields_of(shown)["price"] == "20.00"
