import pytest

from tests.support.product_pages import BUY, cards, fields_of, json_ld, offer, product


def declared(*states: str) -> str:
    offers = [offer(39, sku=f"K{at}", availability=f"https://schema.org/{state}") for at, state in enumerate(states)]
    return json_ld(product(offers=offers))


@pytest.mark.parametrize(
    ("body", "state"),
    [
        ("<p>$39.00</p>", None),
        (BUY, "InStock"),
        ('<input type="submit" value="In den Warenkorb">', "InStock"),
        ('<button class="add-to-cart">Setja í körfu</button>', "InStock"),
        ("<button disabled>Add to cart</button>", None),
        ("<p>3 in stock</p>", "InStock"),
        ("<p>Sold out</p>", "OutOfStock"),
        ("<p>Not in stock</p>", "OutOfStock"),
        (f'<p class="stock">Back soon</p>{BUY}', "OutOfStock"),
        ("<p>Derzeit nicht lieferbar</p>", "OutOfStock"),
        ("<p>Нет в наличии</p>", "OutOfStock"),
        ("<p>この商品は在庫切れです</p>", "OutOfStock"),
        ('<button class="add-to-cart" disabled>Sold out</button>', "OutOfStock"),
        ('<input type="submit" value="Sold Out" disabled>', "OutOfStock"),
        ("<button>Email me when back in stock</button>", "OutOfStock"),
        (f"<p>Availability: Out of stock</p>{BUY}", "OutOfStock"),
        ("<button>Pre-order now</button>", "PreOrder"),
        (f"<p>Available on backorder</p>{BUY}", "BackOrder"),
    ],
)
def test_the_page_tells_the_stock(body: str, state: str | None) -> None:
    assert fields_of(body)["availability"] == state


@pytest.mark.parametrize(
    "note",
    [
        "<template><p>Out of stock</p></template>",
        '<script type="text/template"><p>Out of stock</p></script>',
        '<div style="display: none"><p class="stock">Out of stock</p></div>',
        '<p class="stock" hidden>Out of stock</p>',
        '<p class="stock d-none">Out of stock</p>',
        "<select><option>S</option><option disabled>M - Out of stock</option></select>",
        '<label><input type="radio"> M <span>Sold out</span></label>',
        "<ul><li>S</li><li>M (out of stock)</li></ul>",
        '<ul class="sizes"><li><button>S</button></li><li><button disabled>M – Sold out</button></li></ul>',
        "<p>Not available in Alaska</p>",
        cards("<b>Sold out</b>", "<b>Sold out</b>"),
    ],
)
def test_a_note_that_is_hidden_or_about_something_else_leaves_the_product_in_stock(note: str) -> None:
    assert fields_of(note + BUY)["availability"] == "InStock"


@pytest.mark.parametrize(
    "shown",
    [
        "<p>Sold out</p>",
        "<button disabled>Sold out</button>",
        '<p class="stock">Out of stock</p><button disabled>Add to cart</button>',
        f'<p class="stock">Availability: Out of stock</p>{BUY}',
        "<p>Sorry, this item is currently out of stock.</p>",
    ],
)
def test_what_the_shopper_sees_beats_the_markup(shown: str) -> None:
    assert fields_of(shown, head=declared("InStock"))["availability"] == "OutOfStock"


def test_a_shown_stock_and_button_beat_markup_that_says_sold_out() -> None:
    assert fields_of(f"<p>In stock</p>{BUY}", head=declared("OutOfStock"))["availability"] == "InStock"


def test_a_button_alone_does_not_beat_markup_that_says_sold_out() -> None:
    assert fields_of(BUY, head=declared("SoldOut"))["availability"] == "OutOfStock"


def test_one_variant_in_stock_is_enough() -> None:
    assert fields_of(head=declared("OutOfStock", "InStock"))["availability"] == "InStock"


def test_other_products_buttons_say_nothing() -> None:
    assert fields_of("<p>$39.00</p>", after=cards(BUY, BUY))["availability"] is None


def test_available_alone_counts_only_in_an_element_for_the_stock() -> None:
    assert fields_of('<p class="availability">Available</p>')["availability"] == "InStock"
    assert fields_of('<p class="availability">Available in May</p><p>Available</p>')["availability"] is None


def test_an_input_that_says_only_buy_is_a_buy_control() -> None:
    assert fields_of('<b>$39</b><input type="submit" value="Buy">')["availability"] == "InStock"
    assert fields_of('<b>$39</b><input type="submit" value="Where to buy">')["availability"] is None


@pytest.mark.parametrize(
    "note",
    [
        "Back in stock in November",
        "In stock again shortly",
        "Ab Oktober wieder auf Lager",
        "De nouveau en stock prochainement",
        "Disponible de nuevo en agosto",
        "Binnenkort op voorraad",
        "Снова в наличии в августе",
        "0 items in stock",
    ],
)
def test_stock_that_is_yet_to_come_is_not_in_stock(note: str) -> None:
    assert fields_of(f"<b>$39</b><p>{note}</p>")["availability"] == "OutOfStock"


@pytest.mark.parametrize(
    ("note", "state"),
    [
        ("Nėra sandėlyje", "OutOfStock"),
        ("Articulo agotado", "OutOfStock"),
        ("Ni na zalogi", "OutOfStock"),
        ("Ir noliktavā", "InStock"),
        ("Előrendelhető", "PreOrder"),
    ],
)
def test_a_note_needs_no_word_list(note: str, state: str) -> None:
    assert fields_of(f'<b>$39</b><p class="stock">{note}</p>')["availability"] == state


def test_a_platforms_class_tells_what_an_unreadable_note_means() -> None:
    assert fields_of('<b>$39</b><p class="stock out-of-stock">አልቋል</p>')["availability"] == "OutOfStock"


@pytest.mark.parametrize("text", ["Soldes", "Delivery within 3 days", "Sold in pairs", "Verfügbare Längen"])
def test_other_words_beside_the_price_say_nothing_of_the_stock(text: str) -> None:
    assert fields_of(f'<b class="price">$39</b><p>{text}</p>')["availability"] is None


def test_a_legend_is_not_the_products_state() -> None:
    assert (
        fields_of('<b>$39</b><p class="stock">● = low stock</p><p class="stock">✕ = sold out</p>')["availability"]
        is None
    )


def test_markup_decides_where_the_template_holds_both_notes() -> None:
    both = f'<p>Availability: <b class="yes">In stock</b><b class="no">Sold out</b></p>{BUY}'
    assert fields_of(both, head=declared("OutOfStock"))["availability"] == "OutOfStock"
    assert fields_of(both, head=declared("InStock"))["availability"] == "InStock"


@pytest.mark.parametrize(
    ("control", "state"),
    [
        ('<a href="javascript:order()"><img src="/img/btn_cart.png"></a>', "InStock"),
        ('<a href="/cart"><img src="/img/btn_cart.png"></a>', None),
        ('<a href="javascript:more()"><img src="/img/cart_plus.png"></a>', None),
        ('<img src="/img/7.png" alt="Sold out">', "OutOfStock"),
        ('<img src="/img/7.png" alt="Sold Out Tour shirt">', None),
        ("<button>अभी खरीदें</button>", "InStock"),
    ],
)
def test_a_button_may_be_a_picture_or_in_any_language(control: str, state: str | None) -> None:
    assert fields_of(f"<b>$39</b>{control}")["availability"] == state
