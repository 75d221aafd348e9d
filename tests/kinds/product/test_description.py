import pytest

from tests.support.product_pages import NAME, fields_of, json_ld, product

START = "Boils a litre of water in four minutes on any stove."
WHOLE = f"{START} The handle folds flat, and the lid locks."


def meta(content):
    return f'<meta name="description" content="{content}">'


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=description><h2>Beschreibung</h2>{WHOLE}<a href=/more>Weiterlesen</a></div>",
        f"<div id=tab-description><p>{WHOLE}</p><h3>Delivery</h3><p>By post.</p></div>",
        f"<div class=description><p>{WHOLE}</p><div class=share>Pin it</div><p>Tags: <a href=/t>tea</a></p></div>",
        f"<p class=short-description>Quick.</p><div class=description>{WHOLE}</div>",
        f"<h3>Описание</h3><div>{WHOLE}</div>",
        f'<ul><li><a href="#one">Description</a><li><a href="#two">Returns</a></ul><div id=one>{WHOLE}</div>',
        json_ld(product(description=f"{START} The han")) + f"<div><p>{WHOLE}</p></div>",
        json_ld(product(description=f"Description\n{WHOLE}")),
        meta(START) + f"<div><p>{WHOLE}</p></div>",
        meta("Hearth has sold fine goods since 1920.") + f"<div class=desc>{WHOLE}</div>",
    ],
)
def test_the_description_is_the_whole_text_and_no_more(html):
    assert fields_of(html)["description"] == WHOLE


@pytest.mark.parametrize(
    "html",
    [
        meta("Dealers in fine goods for house and garden."),
        meta(f"Buy {NAME} at Hearth, the home of low prices."),
        "<div class=description><a href=/a>Terms of sale</a> <a href=/b>Our bank details</a></div>",
        "<footer><div class=description>Dealers in fine goods.</div></footer>",
        "<div class=description><h2>Description</h2></div>",
    ],
)
def test_the_shops_blurb_is_no_description(html):
    assert fields_of(html)["description"] is None


def test_a_sentence_may_begin_with_a_captions_word():
    assert fields_of("<p class=description>Details are cast.</p>")["description"] == "Details are cast."


def test_the_short_text_by_the_picture_introduces_the_long_one():
    long = "Our Trail Kettle is spun from one sheet of steel. " * 4
    html = json_ld(product(description=START)) + f"<div><p>{START}</p></div><div id=description>{long}</div>"
    assert fields_of(html)["description"] == f"{START} {long.strip()}"
