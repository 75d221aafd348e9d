from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.url_parts import shape_of
from navspider.page.urls import resolve, site_of
from navspider.store.state import SiteState
from navspider.traps.referrers import link_family
from navspider.traps.siblings import invent_sibling
from navspider.traps.traps import Traps
from navspider.traps.url_rules import hard_refusal

SITE = "http://shop.test"
REFUSED = {
    "action": """/cart/add?id=3 /checkout/cart/add/uenc/aHR0/product/7/ /?add-to-cart=12 /p/jug?add_to_wishlist=12
        /index.php?main_page=index&action=buy_now&products_id=4 /index.php?route=checkout/cart.add /cart?add=1&id=2
        /catalog/product_compare/add/product/5/ /account/logout /Logout.aspx /ucp.php?mode=logout&sid=1
        /index.php?action=logout;abc=def /post/12/delete /vote?id=3&how=up /reviews/9/like /tag/5/subscribe
        /newsletter/subscribe /directory/currency/switch/currency/USD/ /warenkorb/hinzufuegen/5 /help/vote?id=2""",
    "repeating-path": "/help/faq/faq/faq/ /en/shop/en/shop/en/shop/ /aa/bb/aa/cc/aa/dd/aa",
    "growing-query": "/l?a=1&amp;amp;b=2 /login?next=%2Fa%3Fnext%3D%252Fa%253Fnext%253D%25252F /l?s=1&s=1&s=1",
    "overlong-url": f"/{'x' * 2_100} {'/1/2/3/4/5' * 5}",
}
ALLOWED = f"""/product/vote-for-pedro-t-shirt /product/vote /p/delete-key-cap-123 /shop/golf-cart /cart/index.php?id=5
    /blog/how-to-log-out /docs/api/delete /search?q=delete /compare/jug-vs-bowl /category/add-ons /bags/gift-set
    /scrapy/scrapy/tree/master/scrapy /2020/01/01/ /img/1/1/1/ /index.php?route=product/product&product_id=4000000000001
    /showthread.php?tid=4&action=lastpost /l?size=s&size=m&size=l /wiki/{"%E4%B8%AD" * 150} /list?delete=0""".split()


@pytest.mark.parametrize(("reason", "path"), [(reason, path) for reason in REFUSED for path in REFUSED[reason].split()])
def test_what_acts_or_is_malformed_is_refused(reason, path):
    assert hard_refusal(SITE + path) == reason


@pytest.mark.parametrize("path", ALLOWED)
def test_a_page_that_merely_has_such_a_word_is_not(path):
    assert hard_refusal(SITE + path) is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/a?x=1&y=2", "/a?y=2&x=1", True),
        ("/a?utm_source=mail&gclid=1", "/a", True),
        ("/a;jsessionid=1A2B?x=1", "/a?x=1&PHPSESSID=abc", True),
        ("/(S(lit3py55t21z5v55vlm25s55))/a", "/a", True),
        ("/a?sid=5aa65a92a8e07f2ebb1a19b78f144283", "/a", True),
        ("/story?sid=41", "/story?sid=42", False),
        ("/a?step=1&step=2", "/a?step=2&step=1", False),
    ],
)
def test_the_key_ignores_only_what_cannot_change_a_page(one, other, same):
    traps = Traps(SiteState(), exhaustive=False)
    assert (traps.key(SITE + one) == traps.key(SITE + other)) == same


def test_a_parameter_is_ignored_once_it_has_changed_nothing_on_several_pages():
    state = SiteState()
    traps = Traps(state, exhaustive=True)
    for name in ("jug", "bowl", "mug", "vase", "dish", "plate"):
        assert traps.key(f"{SITE}/p/cup?ref=a") != traps.key(f"{SITE}/p/cup?ref=b")
        for url in (f"{SITE}/p/{name}?ref=home", f"{SITE}/p/{name}?ref=mail"):
            traps.observe(url, None, 200, Page(f"<h1>A {name}</h1>", url), None)
    for learned in (traps, Traps(SiteState(state.take_changes()), exhaustive=True)):
        assert learned.key(f"{SITE}/p/cup?ref=a") == learned.key(f"{SITE}/p/cup?ref=b")
        assert learned.key(f"{SITE}/flights?ref=a") != learned.key(f"{SITE}/flights?ref=b")


@pytest.mark.parametrize(("carried", "allowed"), [("", []), ("?currency=EUR", ["EUR"])])
def test_a_currency_switch_is_refused_unless_all_links_carry_that_currency(carried, allowed):
    links = [f"/p/{n}{carried}" for n in range(5)] + ["/?currency=EUR", "/?currency=USD"]
    traps = Traps(SiteState(), exhaustive=False)
    traps.observe(f"{SITE}/", None, 200, Page("".join(f'<a href="{link}">x</a>' for link in links), f"{SITE}/"), None)
    assert [code for code in ("EUR", "USD") if not traps.refusal(f"{SITE}/p/1?currency={code}")] == allowed


@pytest.mark.parametrize(
    ("path", "switches"),
    [
        ("/currency/usd", True),
        ("/?cur=GBP", True),
        ("/en/valuta/EUR/", True),
        ("/list?cur=2", False),
        ("/currency/old", False),
    ],
)
def test_a_currency_switch_is_known_by_its_name_and_code(path, switches):
    assert (Traps(SiteState(), exhaustive=False).refusal(SITE + path) == "currency-switch") == switches


PIECES = [*"/?&=;-.%#*+\\(é中", "%2F", "page", "2027", "01", "7", "a", "route", "a1b2c3d4e5f6", ".html", "9" * 5_000]
URLS = st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: resolve(SITE, f"{SITE}/{''.join(pieces)}"))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(URLS, min_size=2, max_size=6))
def test_any_urls_can_be_judged_and_an_invented_sibling_stays_on_the_site(urls):
    traps, family = Traps(SiteState(), exhaustive=True), None
    html = "".join(f'<a href="{url}">x</a>' for url in urls)
    for parent, url in pairwise(urls):
        if traps.refusal(url) is None:
            traps.postpones(url)
            traps.observe(url, parent, 200, Page(html, url), None)
            family = link_family(url, parent, family or shape_of(parent))
            assert site_of(invent_sibling(url, parent, family, 0)) == "shop.test"
