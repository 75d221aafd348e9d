from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.classifier.address import at_home
from navspider.page.classifier.inputs import feature_names, page_features
from navspider.page.classifier.outline import headline
from navspider.page.classifier.page_type import KINDS, page_type
from tests.support.shop import Shop

MENU = '<nav><a href="/">Home</a> <a href="/about">About</a> <a href="/cart">Cart</a></nav>'
PROSE = "<p>We have made these by hand in the same workshop for three generations, and see no reason to stop now.</p>"
SORTING = "<select><option>Price: low to high<option>Price: high to low</select>"
CARDS = '<div class=card><a href="/x/1"><img src=1.jpg>Plane</a><span class=price>$12.00</span></div>' * 20


def page(title, main, path="/x/17"):
    html = f"<html><head><title>{title} - Elm</title></head><body>{MENU}<h1>{title}</h1>{main}</body></html>"
    return Page(html, f"http://elm.example{path}")


def shop_page(path, shop=None):
    return Page((shop or Shop())(SimpleNamespace(path=path)), f"http://shop.example{path}")


def repeated(template, times):
    return "".join(template.format(n=n) for n in range(1, times + 1))


PAGES = {
    "a product in German": (
        "product",
        page("Hobel Nr. 4", f"<img src=h.jpg><p>1.234,56 €</p><button>In den Warenkorb</button>{PROSE}"),
    ),
    "a product in Japanese": (
        "product",
        page("鉋 四号", "<img src=h.jpg><p>¥1,200</p><button>カートに入れる</button>"),
    ),
    "a product in a language without a word list": (
        "product",
        page(
            "Plaen Rhif 4",
            f"<img src=h.jpg><p class=price>£12.50</p><form><input name=qty><button>Prynu</button></form>{PROSE}",
        ),
    ),
    "a catalogue's product without a price": (
        "product",
        page(
            "Gate valve GV-40",
            f'<div class="product-detail"><img src=v.jpg alt="Gate valve GV-40"><p>Part number: GV-40</p>{PROSE}'
            "<h2>Specifications</h2><table><tr><th>Weight</th><td>4 kg</td></tr></table>"
            '<a href="/quote">Request a quote</a></div>',
            "/products/gate-valve-gv-40",
        ),
    ),
    "a listing marked up as many products": (
        "category",
        page(
            "Planes",
            repeated(
                '<div itemscope itemtype="https://schema.org/Product"><a href="/x/{n}"><img src={n}.jpg>Plane {n}</a>'
                "<span>$1{n}.00</span><button>Add to cart</button></div>",
                9,
            ),
        ),
    ),
    "a thread": (
        "thread",
        page(
            "Which plane first?",
            repeated(
                '<div class=post><a class=author href="/user/{n}">ann{n}</a><time>2020-03-0{n} 10:15</time>'
                f'<div class=body>{PROSE}</div><a href="/reply/{{n}}">Quote</a></div>',
                5,
            ),
        ),
    ),
    "a board": (
        "board",
        page(
            "Hand tools",
            "<table><tr><th>Topics</th><th>Replies</th><th>Last post</th></tr>"
            + repeated(
                '<tr><td><a href="/topic/{n}">On sharpening {n}</a></td><td>{n}</td><td>2020-03-0{n}</td></tr>', 9
            ),
        ),
    ),
    "an article that mentions a price": (
        "other",
        page(
            "Why planes cost more now", f"{PROSE * 3}<p>The one that I bought for $45.00 is now twice that.</p>{PROSE}"
        ),
    ),
    "a cart": (
        "other",
        page(
            "Shopping cart",
            '<table><tr><td><a href="/x/1">Plane</a></td><td><input name=qty></td><td>$12.00</td></tr>'
            '<tr><th>Total</th><td>$12.00</td></tr></table><a href="/checkout">Checkout</a>',
            "/cart",
        ),
    ),
    "a soft 404": ("other", page("Product not found", "<p>Sorry, we could not find that.</p>", "/product/99")),
    "a download that broke off": (
        "other",
        Page("<title>Jack plane No. 5 in cast iron - Elm</title><link>", "http://elm.example/product/jack-plane-no-5"),
    ),
    "an app's empty frame": (
        "other",
        Page("<title>Elm</title><div id=app></div><noscript>Enable scripts</noscript>", "http://elm.example/product/1"),
    ),
    "an app's frame that declares its product": (
        "product",
        Page(
            '<title>Jack plane</title><script type="application/ld+json">{"@type": "Product", "name": "Jack plane",'
            '"offers": {"@type": "Offer", "price": 12}}</script><div id=app></div>',
            "http://elm.example/product/jack-plane",
        ),
    ),
    "a listing below a long column of filters": (
        "category",
        page("Planes", repeated("<label><input type=checkbox>Maker {n} (3)</label>", 200) + SORTING + CARDS),
    ),
    "a listing above its headline": (
        "category",
        Page(f"<title>Planes - Elm</title>{MENU}{SORTING}{CARDS}<h1>Planes</h1>{PROSE}", "http://elm.example/planes"),
    ),
    "a category of categories": (
        "category",
        page("Tools", repeated('<div><a href="/category/{n}"><img src={n}.jpg>Saws</a></div>', 8), "/category/tools"),
    ),
    "a home page that shows products": ("other", page("Elm", f"{PROSE}<h2>New</h2>{CARDS}", "/en/?utm_source=mail")),
    "an empty page": ("other", Page("", "http://elm.example/product/1")),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_type_of(name):
    kind, example = PAGES[name]
    assert page_type(example).kind == kind


@pytest.mark.parametrize(("path", "kind"), [("/", "other"), ("/category/1", "category"), ("/product/3", "product")])
def test_a_plain_shop_is_classified_with_confidence(path, kind):
    assert page_type(shop_page(path)).probabilities[kind] > 0.8


def test_a_sold_out_product_is_a_product():
    shop = Shop()
    shop.products[3].in_stock = False
    assert page_type(shop_page("/product/3", shop)).kind == "product"


def test_a_page_is_classified_once_however_it_is_asked():
    product = shop_page("/product/3")
    assert page_type(product) is page_type(product, None) is page_type(product, models=None)


@pytest.mark.parametrize("path", ["/", "/en-GB/", "/us/en", "/index.php?route=common/home", "/?gclid=1&lang=de"])
def test_a_home_page_is_known_at(path):
    assert at_home(page("Elm", "", path))


@pytest.mark.parametrize("path", ["/saws", "/en/saws/", "/?p=12", "/index.php?route=product/category&path=2"])
def test_no_home_page_is_at(path):
    assert not at_home(page("Elm", "", path))


def test_every_feature_has_a_name_of_its_own():
    assert len(set(feature_names())) == len(page_features(shop_page("/product/3")))


@pytest.mark.parametrize(
    "body",
    [
        '<h1><a href="/">Elm</a></h1><h2>Basket</h2><h2>Jack plane</h2>',
        "<h1>We use cookies</h1><table><tr><td><b>Jack plane</b></td></tr></table>",
    ],
)
def test_the_headline_is_what_the_title_confirms(body):
    assert headline(Page(f"<title>Jack plane | Elm</title>{body}", "http://elm.example/x/1")).text == "Jack plane"


PIECES = [
    *("<h1>", "</h1>", "<h2>", "<title>", "</title>", "<footer>", "<main>", "<a href='http://['>", "<frameset>"),
    *("<img width=²>", "<input type=submit>", "<div class=crumb>", "$1.00", "\x0b\x01long", "\ud800", "<a href>"),
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25),
    st.sampled_from(["", "http://elm.example", "http://[", "x?\ud800"]),
)
def test_any_page_gets_probabilities_that_sum_to_one(pieces, url):
    found = page_type(Page("".join(pieces), url))
    assert tuple(found.probabilities) == KINDS
    assert sum(found.probabilities.values()) == pytest.approx(1, abs=1e-4)
