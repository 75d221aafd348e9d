import pytest

from tests.support.product_pages import fields_of, json_ld, product


@pytest.mark.parametrize(
    "trail",
    [
        "<a href=/>Home</a> :: <a href=/s>-50% / Sale</a> :: Pots",
        "<a href=/>Home</a> → -50% / Sale → Pots",
        "<a href=/>Home -</a><i>chevron_right</i><a href=/s>-50% / Sale</a> - Pots",
    ],
)
def test_breadcrumbs_lose_their_separators(trail):
    assert fields_of(before=f"<div id=navBreadCrumb>{trail}</div>")["breadcrumbs"] == ["Home", "-50% / Sale", "Pots"]


@pytest.mark.parametrize(
    "html",
    [
        "<p>Marke: Keine Angabe</p>",
        json_ld(product(brand="{{ vendor }}")),
        json_ld(product(brand="$maker_name")),
        "<a class=brand href=/b>Alle weiteren tollen artikel von Acme</a>",
    ],
)
def test_a_placeholder_or_a_sentence_is_no_brand(html):
    assert fields_of(html)["brand"] is None
