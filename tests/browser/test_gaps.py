import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.browser.gaps import find_gap
from navspider.page import Page
from tests.support.shop import Shop

SHOP = Shop()
SCRIPT = '<script src="/app.js"></script>'
CARDS = SHOP.cards(range(1, 9))
PROSE = "<p>We have made hand tools in the same workshop for three generations, and sharpen each one by hand.</p>" * 5
PRODUCT = SHOP.product(1).partition("</h1>")[2].partition("</main>")[0]
LINKS = '<a href="/a">Planes</a><a href="/b">Saws</a><a href="/c">Rasps</a>'
SCROLLER = "<script>addEventListener('scroll', () => fetch('/more?page=' + n))</script>"


def gap(main, script=SCRIPT):
    return find_gap(Page(SHOP.page("Tools", main) + script, "https://shop.example/tools"))


@pytest.mark.parametrize(
    ("main", "lacking"),
    [
        ('<div id="x7"></div><noscript>Please enable JavaScript.</noscript>', "its content"),
        ('<div id="x7"><p class="spinner">Loading…</p></div><p>Free shipping on orders over £50.</p>', "its content"),
        (PROSE + '<div id="product-grid"></div>', "its listing"),
        (PROSE + '<ul class="ais-Hits" data-index="tools"><li></li><li></li></ul>', "its listing"),
        (f'<ul class="link-list">{LINKS}</ul><div id="products"></div>', "its listing"),
        (f'<div class="crumbs">{LINKS}</div><div id="app"></div>', "its listing"),
        (PRODUCT.replace("£11.50", ""), "its price"),
        (PRODUCT.replace("£11.50", "£0.00") + CARDS, "its price"),
        (CARDS + "<button>Load more</button>", "the rest of its listing"),
        (CARDS + '<div><a href="#">Mehr anzeigen</a></div>', "the rest of its listing"),
        (CARDS + "<p>8 of 24 products</p><button>Show more</button>", "the rest of its listing"),
        (CARDS + '<div id="infinite-scroll"></div>', "the rest of its listing"),
        (CARDS + SCROLLER, "the rest of its listing"),
    ],
)
def test_what_a_script_has_yet_to_put_in_is_noticed(main, lacking):
    assert gap(main) == lacking


def test_an_application_shell_lacks_its_content():
    assert find_gap(Page(f"<body><app-root></app-root>{SCRIPT}", "https://shop.example/")) == "its content"


@pytest.mark.parametrize(
    "main",
    [
        CARDS + '<div id="recently-viewed-products"></div>',
        PROSE + '<div id="x7"></div>',
        '<form><textarea></textarea><div id="challenge"></div></form>',
        '<p>Your cart is empty.</p><div id="cookie-banner"></div>',
        PRODUCT + '<span class="price"></span><div id="product-list"></div>',
        PRODUCT + PROSE + "<button>Show more</button>",
        PRODUCT.replace('<p class="price">', "<p>Yours for the price of only ") + '<div id="product-list"></div>',
        f"{CARDS}<div>{PROSE}</div><div><a>Show more</a></div>",
        PRODUCT.replace("£11.50", "") + '<script type="application/ld+json">{"@type": "Offer", "price": 9}</script>',
        CARDS + '<button>Load more</button><a rel="next" href="/tools?page=2">Next</a>',
        "<p>8 items</p>" + CARDS + "<button>Load more</button>",
    ],
)
def test_a_page_that_is_whole_has_no_gap(main):
    assert gap(main) is None


def test_without_a_script_nothing_can_be_missing():
    assert gap('<div id="product-grid"></div>', script="") is None


PIECES = ['<div id="products">', '<p class="price">', "<main>", "<h1>", '<a href="/x">', "<button>Load more", "</div>"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12))
def test_any_markup_gets_a_verdict(pieces):
    verdict = find_gap(Page(SCRIPT + "".join(pieces), "https://shop.example/"))
    assert verdict is None or "its" in verdict
