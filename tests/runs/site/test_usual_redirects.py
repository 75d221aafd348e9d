import re

import pytest

from navspider.runs.site.usual_redirects import UsualRedirects
from navspider.store.state import SiteState
from tests.support.replaying import HOME, Memory, replay
from tests.support.server import Answer, Hit
from tests.support.shop import Product, Shop

WWW = "https://www.shop.example"


def moved(location):
    return Answer("", 301, {"Location": location})


def with_slashes(shop, exceptions=(), otherwise=None):
    """Its links lack the slash that its products' URLs have, except for the products with those numbers."""

    def site(hit):
        if not (found := re.fullmatch(r"/product/(\d+)(/?)", hit.path)):
            return shop(hit)
        page = shop(Hit(hit.path.rstrip("/"), hit.headers, 0))
        if int(found[1]) in exceptions:
            return otherwise and otherwise(hit.path[:-1]) if found[2] else page
        return page if found[2] else moved(f"{hit.path}/")

    return site


def redirects_paid(replayed):
    return sum(bool(re.fullmatch(r"/product/\d+", path)) for path in replayed.requested)


def test_a_trailing_slash_is_paid_for_twice():
    replayed = replay(with_slashes(Shop(60)), concurrency=1)
    assert (len(replayed.findings), redirects_paid(replayed), replayed.outcome.status) == (60, 2, "complete")


def test_links_of_another_pattern_are_left_as_they_are():
    assert not [path for path in replay(with_slashes(Shop(60))).requested if re.search(r"/category/\d+/", path)]


def test_links_to_the_old_origin_are_paid_for_twice():
    shop = Shop(60)

    def site(hit):
        if not hit.path.startswith(WWW):
            return moved(WWW + hit.path)
        return (page := shop(hit)) and page.replace('href="/', f'href="{HOME}/')

    replayed = replay(site, concurrency=1)
    assert len(replayed.findings) == 60
    assert len([url for url in replayed.requested if not url.startswith(WWW)]) == 2


@pytest.mark.parametrize("otherwise", [None, moved, lambda _: moved("/")], ids=["404", "back", "home"])
@pytest.mark.parametrize("concurrency", [1, 4])
def test_a_link_for_which_the_lesson_fails_is_asked_for_as_written(otherwise, concurrency):
    replayed = replay(with_slashes(Shop(60), range(0, 60, 7), otherwise), concurrency=concurrency)
    assert (len(replayed.findings), replayed.outcome.status) == (60, "complete")


def test_a_dead_link_is_no_missing_record():
    shop = Shop(60)
    site = with_slashes(shop)
    replayed = replay(lambda hit: None if hit.path == "/product/40/" else site(hit))
    assert (len(replayed.findings), replayed.outcome.status) == (59, "complete")


def test_the_next_run_pays_for_no_redirect_to_its_new_products():
    shop, memory = Shop(30), Memory()
    replay(with_slashes(shop), memory)
    shop.products |= {n: Product(f"Spokeshave No. {n}", f"{n}.25") for n in range(31, 41)}
    again = replay(with_slashes(shop), memory)
    assert (len(again.findings), redirects_paid(again)) == (40, 0)


def taught(*redirects):
    usual = UsualRedirects(SiteState())
    for url, location in redirects:
        usual.redirected(HOME + url, location if "//" in location else HOME + location)
    return usual


def test_a_slash_may_also_be_lost_and_a_query_stays():
    usual = taught(("/a/1/?p=2", "/a/1?p=2"), ("/a/2/?p=2", "/a/2?p=2"))
    assert usual.destination(f"{HOME}/a/3/?p=5") == f"{HOME}/a/3?p=5"
    assert usual.destination(f"{HOME}/a/3?p=5") is None


@pytest.mark.parametrize("location", ["/login", "/b/{}/", "https://other.example/a/{}"])
def test_a_redirect_to_another_page_or_site_teaches_nothing(location):
    assert taught(*((f"/a/{n}", location.format(n)) for n in range(5))).destination(f"{HOME}/a/9") is None


def test_the_lesson_is_dropped_when_it_fails_or_a_link_works_as_written():
    failed, needless = (taught(("/a/1", "/a/1/"), ("/a/2", "/a/2/")) for _ in range(2))
    assert failed.destination(f"{HOME}/a/9") == f"{HOME}/a/9/"
    failed.failed(f"{HOME}/a/3", f"{HOME}/a/3/")
    needless.answered(f"{HOME}/a/3")
    assert failed.destination(f"{HOME}/a/9") is needless.destination(f"{HOME}/a/9") is None
