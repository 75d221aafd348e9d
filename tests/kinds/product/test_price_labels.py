import pytest

from tests.support.product_pages import BUY, fields_of


def labelled(label, amount):
    return f'<div><span>{label}</span> <b class="price">{amount} €</b></div>'


@pytest.mark.parametrize(
    ("members", "guests"),
    [
        ("Members", "Non-members"),
        ("Jäsenhinta", "Normaalihinta"),
        ("Prezzo per i soci", "Prezzo normale"),
        ("Цена с клубной картой", "Обычная цена"),
        ("Pris för medlemmar", "Ordinarie pris"),
    ],
)
def test_the_price_is_what_a_guest_pays(members, guests):
    assert fields_of(labelled(members, 31) + labelled(guests, 39) + BUY)["price"] == "39"


@pytest.mark.parametrize("label", ["/ kk", "/ mėn.", "/ hó"])
def test_a_monthly_rate_is_not_the_price(label):
    body = f'<p><b class="price">13 €</b> {label}</p><p><b class="price">390 €</b></p>{BUY}'
    assert fields_of(body)["price"] == "390"


@pytest.mark.parametrize("above", ["Ilmainen toimitus", "Έκπτωση", "Join our club"])
def test_a_slogan_above_the_price_is_not_its_label(above):
    assert fields_of(labelled(above, 39) + BUY)["price"] == "39"


@pytest.mark.parametrize("unit", ["/ ks", "/ шт.", "/ pair"])
def test_a_price_for_one_piece_is_no_instalment(unit):
    assert fields_of(f'<p><b class="price">39 €</b> {unit}</p>{BUY}')["price"] == "39"
