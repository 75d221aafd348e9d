import json

import pytest

from navspider.kinds.product.fields import product_fields
from navspider.kinds.product.name import name_candidates
from navspider.page import Page
from tests.kinds.product_run import SITE, Run
from tests.kinds.taught_shop import BUTTON, NAMES, column, handed_in, item, price_of, shop

ALL = range(len(NAMES))
PRICES = [price_of(number) for number in ALL]
SOLD_OUT = (2, 5, 7, 14)


def alone(pages, field):
    return [product_fields(page.unparsed())[field] for page in pages]


def run_from(head="", top=""):
    run = Run()
    run.state.table("product.start_page").clear()
    run.judge(Page(f'<html lang="en"><head>{head}</head><body>{top}<h1>Welcome</h1></body></html>', f"{SITE}/"))
    return run


def declared(**properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Product", **properties})}</script>'


def test_a_heading_and_title_that_all_pages_share_are_not_the_name():
    pages = shop(title="Fine tools", heading=lambda n: f"<h1>Fine tools</h1><h2>{NAMES[n]}</h2>")
    assert set(alone(pages, "name")) == {"Fine tools"}
    assert column(pages, "name") == NAMES


def test_products_with_one_heading_and_one_sample_code_are_not_merged():
    pages = shop(
        title="Fine tools", heading=lambda n: f"<h1>Fine tools</h1><h2>{NAMES[n]}</h2>", before="<p>SKU: AB-123</p>"
    )
    assert column(pages, "name") == NAMES


def test_products_that_really_share_a_name_keep_it():
    pages = shop(title="Gift voucher", heading="<h1>Gift voucher</h1>", picture=lambda n: f'<img src="/{n}.jpg">')
    assert column(pages, "name") == ["Gift voucher"] * len(NAMES)


def test_the_name_is_taken_from_its_place_without_a_search_once_that_is_known():
    run, pages = Run(), shop()
    handed_in(run, pages[:-1])
    run.judge(pages[-1])
    assert [(each.value, each.source) for each in name_candidates(pages[-1])] == [(NAMES[-1], "template")]


def test_a_shop_with_one_price_state_and_brand_keeps_them():
    pages = shop(
        price='<p class="price">£9.99</p><p class="stock">In stock</p><p>Brand: Elmwood</p>',
        after=lambda n: f'<p class="extra">Spare blade <span class="price">£{n + 1}.20</span></p>',
    )
    for field, value in {"price": "9.99", "availability": "InStock", "brand": "Elmwood"}.items():
        assert column(pages, field) == [value] * len(NAMES)


def test_one_price_for_all_is_kept_beside_former_prices_that_vary():
    pages = shop(price=lambda n: f'<p class="price">Everything now only £9.99</p><del class="price">£{PRICES[n]}</del>')
    assert column(pages, "price") == ["9.99"] * len(NAMES)


def test_a_constant_offer_does_not_beat_a_price_that_varies():
    pages = shop(
        before='<p class="price">Lahjakortti ystävälle alkaen £50.00</p>', price=lambda n: f"<p>£{PRICES[n]}</p>"
    )
    assert set(alone(pages, "price")) == {"50.00"}
    assert column(pages, "price") == PRICES


def test_the_start_pages_banner_is_no_price_in_a_catalogue():
    banner = '<div><div><div><p class="note">Tilaa tänään ja nouda huomenna £50</p></div></div></div>'
    pages = shop(price=banner)
    assert set(alone(pages, "price")) == {"50"}
    assert set(column(pages, "price", run_from(top=banner))) == {None}


@pytest.mark.parametrize("number", [1, 16])
def test_a_price_on_request_is_not_filled_in_from_markup(number):
    pages = shop()
    stale = declared(name=NAMES[number], offers={"price": "8.90"})
    pages[number] = item(number, price='<p class="price">Hinta pyynnöstä</p>', head=stale)
    assert alone(pages, "price")[number] == "8.90"
    assert column(pages, "price") == [None if n == number else PRICES[n] for n in ALL]


def test_markup_still_gives_a_price_that_a_script_would_fill_in():
    pages = shop()
    pages[15] = item(15, price='<p class="price"></p>', head=declared(name=NAMES[15], offers={"price": "8.90"}))
    assert column(pages, "price")[15] == "8.90"


@pytest.mark.parametrize("price", ["", lambda n: "" if n == 15 else f'<p class="price">£{PRICES[n]}</p>'])
def test_an_amount_in_the_text_is_no_price_where_the_template_has_none_or_has_it_elsewhere(price):
    pages = shop(price=price, before=lambda n: "<p>Voitti messuilla palkinnon £300</p>" * (n == 15))
    assert alone(pages, "price")[15] == "300"
    assert column(pages, "price")[15] is None


def test_a_price_far_from_the_title_is_found_at_its_usual_place():
    pages = shop(before=lambda n: "<p>Rivi</p>" * (400 if n in (3, 15) else 0))
    assert alone(pages, "price")[15] is None
    assert column(pages, "price") == PRICES
    assert set(column(pages, "currency")) == {"GBP"}


def test_an_instalment_at_the_usual_place_is_no_price():
    pages = shop()
    pages[15] = item(15, price='<p class="price">£4.00 per month</p>')
    assert column(pages, "price")[15] == alone(pages, "price")[15] is None


def test_a_sale_price_at_another_place_stands():
    pages = shop()
    pages[15] = item(15, price='<p class="price">£40.00</p><p class="special-price">Now £30.00</p>')
    assert column(pages, "price")[15] == "30.00"


def test_a_legend_is_told_by_a_state_that_varies_beside_it():
    def offer(n):
        return declared(name=NAMES[n], offers={"availability": "OutOfStock" if n in SOLD_OUT else "InStock"})

    pages = shop(head=offer, buy='<p class="stock">Sold out</p>')
    assert set(alone(pages, "availability")) == {"OutOfStock"}
    assert column(pages, "availability") == ["OutOfStock" if n in SOLD_OUT else "InStock" for n in ALL]


def test_a_legend_is_told_by_its_other_keys():
    pages = shop(buy='<ul><li class="stock">Sold out</li><li class="stock">Pre-order</li></ul>')
    assert None not in alone(pages, "availability")
    assert set(column(pages, "availability")) == {None}


@pytest.mark.parametrize("head", ["", lambda n: declared(name=NAMES[n], offers={"availability": "InStock"})])
def test_a_shop_that_is_all_sold_out_stays_so(head):
    assert set(column(shop(head=head, buy='<p class="stock">Sold out</p>'), "availability")) == {"OutOfStock"}


def test_a_note_that_comes_and_goes_is_real_even_beside_a_working_button():
    pages = shop(buy=lambda n: '<p class="stock">Availability: Sold out</p>' * (n % 3 > 0) + BUTTON)
    assert column(pages, "availability") == ["OutOfStock" if n % 3 else "InStock" for n in ALL]


def test_a_meta_description_of_the_whole_shop_is_no_products():
    pages = shop(head='<meta name="description" content="Tools for every bench. Call 555 0100.">', text="")
    assert set(column(pages, "description")) == {None}


def test_the_start_pages_description_is_no_products_however_few_have_it():
    meta = '<meta name="description" content="Tools for every bench.">'
    pages = shop(head=lambda n: meta if n % 3 == 0 else meta.replace("Tools", NAMES[n]), text="")
    described = column(pages, "description", run_from(head=meta))
    assert described == [f"{NAMES[n]} for every bench." if n % 3 else None for n in ALL]


def test_a_text_that_all_products_show_and_that_has_no_rival_is_kept():
    pages = shop(text='<p class="description">Forged from one piece of steel.</p>')
    assert set(column(pages, "description")) == {"Forged from one piece of steel."}


def test_one_declared_picture_for_all_gives_way_to_each_products_own():
    pages = shop(head='<meta property="og:image" content="/share.png">')
    assert column(pages, "image") == [f"{SITE}/photos/{n}.jpg" for n in ALL]
    assert column(pages, "images") == [[f"{SITE}/photos/{n}.jpg"] for n in ALL]


def test_a_sample_code_gives_way_to_the_real_one_or_to_none():
    pages = shop(head=lambda n: declared(name=NAMES[n], sku="925872", mpn="925872"))
    assert set(column(pages, "sku")) == set(column(pages, "mpn")) == {None}


def test_the_colours_of_one_product_keep_their_common_code():
    pages = shop(
        title=lambda n: f"Waxed canvas tool roll {n}",
        heading=lambda n: f"<h1>Waxed canvas tool roll {n}</h1>",
        before="<p>MPN: TR-100</p>",
    )
    assert set(column(pages, "mpn")) == {"TR-100"}


def test_under_one_title_a_name_without_a_heading_is_the_text_that_varies_and_names_the_picture():
    pages = shop(title="Fine tools", heading=lambda n: f'<div class="c">No. {n}</div><div class="t">{NAMES[n]}</div>')
    assert set(alone(pages, "name")) == {"Fine tools"}
    assert column(pages, "name") == NAMES
    assert column(pages, "price") == PRICES


def test_a_lesson_does_not_overrule_a_name_that_the_title_repeats():
    run = Run()
    handed_in(run, shop(), True)
    moved = shop(heading=lambda n: f"<h1>Our range</h1><h2>{NAMES[n]}</h2>")
    assert column(moved, "name", run.next()) == alone(moved, "name") == NAMES


def test_sold_out_in_the_prices_place_leaves_the_declared_price():
    pages = shop()
    pages[15] = item(15, price='<p class="price">Sold out</p>', head=declared(name=NAMES[15], offers={"price": "8.90"}))
    assert column(pages, "price")[15] == "8.90"


@pytest.mark.parametrize("number", [1, 15])
@pytest.mark.parametrize("amount", [lambda n: "£6.00", lambda n: f"£{n + 2}.00"])
def test_an_amount_that_stands_beside_the_price_on_other_pages_does_not_replace_a_missing_one(amount, number):
    pages = shop(
        price=lambda n: "" if n == number else f'<p class="price">£{PRICES[n]}</p>',
        text=lambda n: "<p>Rivi</p>" * 6 + f'<div class="wrap"><b>Paketti</b><p class="price">{amount(n)}</p></div>',
    )
    assert alone(pages, "price")[number]
    assert column(pages, "price") == [None if n == number else PRICES[n] for n in ALL]


def test_where_most_products_are_reduced_the_others_keep_their_full_price():
    def price(n):
        reduced = f'<p class="price">£{PRICES[n]}</p><p class="special-price">Now £{10 + n}.00</p>'
        return f'<p class="price">£{PRICES[n]}</p>' if n == 15 else reduced

    assert column(shop(price=price), "price")[14:16] == ["24.00", PRICES[15]]


def test_a_currency_sign_in_an_element_of_its_own_is_no_constant_price():
    pages = shop(heading=lambda n: f'<p class="price"><i>£</i>{PRICES[n]}</p><h1>{NAMES[n]}</h1>', price="")
    assert column(pages, "price") == PRICES
    assert set(column(pages, "currency")) == {"GBP"}


@pytest.mark.parametrize(("note", "size"), [('<p class="stock">Sold out</p>', len(ALL)), ("<p>Sold out</p>", 4)])
def test_a_working_button_alone_makes_no_legend_of_a_stock_element_or_on_few_pages(note, size):
    pages = shop(buy=note + BUTTON)[:size]
    assert column(pages, "availability") == alone(pages, "availability")


def test_one_price_under_a_long_label_beats_a_comparison_that_varies():
    pages = shop(
        price='<p class="price">Our end-of-season price: £9.99</p>', after=lambda n: f"<p>Elsewhere £{20 + n}.00</p>"
    )
    assert set(column(pages, "price")) == {"9.99"}
