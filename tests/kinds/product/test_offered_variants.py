import json
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.product_pages import BUY, cards, fields_of


def select(name: str, *choices: str) -> str:
    return f'<select name="{name}">{"".join(f"<option>{choice}</option>" for choice in choices)}</select>'


def variants_of(form: str) -> Any:
    return fields_of(f'<p class="price">$39.00</p><form>{form}{BUY}</form>')["variants"]


@pytest.mark.parametrize(
    "form",
    [
        select("size", "S", "L"),
        select("size", "S", "L") * 2,
        select("size", "Size: S", "Size: L"),
        select("id[3]", "Choose a size", "---", "S", "L (+$2.00)"),
        "<b>Größe</b> *" + select("option[226]", "--- Bitte wählen ---", "S", "L +2,00 €"),
        '<label for=a>Taille</label><select id=a><option value="">Faites un choix<option>S<option>L</select>',
        "<p>Size</p><label><input type=radio name=o> S</label><label><input type=radio name=o value=2>L</label>",
        """<fieldset><legend>Size</legend><input type=radio name=o id=s><input type=radio name=o id=l>
        <label for=s>S<span class=visually-hidden>Sold out</span></label><label for=l>L</label></fieldset>""",
        select("size", "S", "L") + select("qty", "1", "2") + select("warranty", "1 year", "2 years"),
    ],
)
def test_a_chooser_of_sizes_gives_variants_with_nothing_but_options(form: str) -> None:
    unknown = dict.fromkeys(("sku", "gtin", "price", "availability"))
    assert variants_of(form) == [{"options": {"size": size}, **unknown} for size in "SL"]


def test_two_choosers_give_their_combinations() -> None:
    found = variants_of(select("colour", "Red", "Blue - Sold out") + select("size", "S", "L"))
    assert [(*variant["options"].values(), variant["availability"]) for variant in found] == [
        ("Red", "S", None),
        ("Red", "L", None),
        ("Blue", "S", "OutOfStock"),
        ("Blue", "L", "OutOfStock"),
    ]


def test_a_choice_may_state_its_price_and_stock() -> None:
    found = variants_of(select("size", "1 l (small) - $39.00 [In stock]", "2 l - $45.00 - Sold out"))
    assert [(variant["options"]["size"], variant["price"], variant["availability"]) for variant in found] == [
        ("1 l (small)", "39.00", "InStock"),
        ("2 l", "45.00", "OutOfStock"),
    ]


def test_amounts_that_leave_out_the_products_price_are_surcharges() -> None:
    assert [variant["price"] for variant in variants_of(select("size", "S ($1.00)", "L ($2.00)"))] == [None, None]


@pytest.mark.parametrize(
    "form",
    [
        select("quantity", "1", "2"),
        "<p>Size</p>" + select("n", "1", "2", "3"),
        "<p>Colour</p>" + select("currency", "USD", "EUR"),
        select("sort", "Size", "Price", "Name"),
        select("country", "France", "Spain"),
        select("pageSize", "12", "24"),
        select("gift_wrap_color", "Red", "Gold"),
        select("size", "Choose", "One size"),
        select("size", "S", "L") + select("size", "40", "42"),
        select("size", *map(str, range(20, 40))) + select("color", *"ABCDEFGHIJKLMNOP"),
        cards(select("size", "S", "L"), select("size", "S", "L")),
    ],
)
def test_other_choosers_give_no_variants(form: str) -> None:
    assert variants_of(form) == []


def test_a_chooser_far_from_the_buy_button_is_not_the_products() -> None:
    assert fields_of(f"$39.00{BUY}{'<p>Words</p>' * 30}<form>{select('size', 'S', 'L')}</form>")["variants"] == []


PIECES = ["<select name=size>", "</select>", "<option>", "<input type=radio name=color>", "<label>", "</label>"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "S", "L", " - ", "(", "+", "$39.00", "Sold out", "Size: "]), max_size=20))
def test_any_form_gives_distinct_named_variants_or_none(pieces: list[str]) -> None:
    options = [variant["options"] for variant in variants_of("".join(pieces))]
    assert len(options) != 1
    assert len(set(map(json.dumps, options))) == len(options)
    assert all(choice for each in options for choice in each.values())
