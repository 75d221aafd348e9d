import re
from itertools import pairwise
from types import SimpleNamespace

import pytest

from navspider.page.urls import site_of
from tests.support.fetching import run_spider
from tests.support.server import Answer, serving
from tests.support.shop import Shop

ADDON = {"ADDONS": {"navspider.addon.Addon": 100}}


def links(*hrefs):
    return "".join(f'<a href="{href}">More</a>' for href in hrefs)


def run(servers, **settings):
    return run_spider("plain.py", ADDON | settings, "-a", f"first={','.join(server.url for server in servers)}")


@pytest.fixture(scope="module")
def crawled():
    shop, turned_away = Shop(products=20), []
    with serving(lambda hit: None if "robots" in hit.path else "<h1>Elsewhere</h1>") as other:
        redirects = {"/hop": "/private/2", "/partner": f"{other.url}/"}

        def site(hit):
            if hit.path == "/robots.txt":
                return "User-agent: *\nDisallow: /private"
            if hit.path == "/":
                return shop.page("Welcome", links("/private/1", "/chapter/1", "/cart/add?id=1", *redirects))
            if hit.path in redirects:
                return Answer("", 302, {"Location": redirects[hit.path]})
            if chapter := re.fullmatch(r"/chapter/(\d+)", hit.path):
                story = "<p>The rain had not stopped, and the old ferryman counted his coins once more.</p>" * 9
                return shop.page(f"Chapter {chapter[1]}", story + links(f"/chapter/{int(chapter[1]) + 1}"))
            if hit.path == "/product/5" and len(turned_away) < 3:
                turned_away.append(hit)
                return Answer("", 429, {"Retry-After": "1"})
            return shop(hit)

        with serving(site) as server:
            secrets = {site_of(server.url): {"headers": {"X-Key": "s3cret", "Cookie": "login=s3cret"}}}
            items, _ = run([server], NAVSPIDER_SITES=secrets)
    return SimpleNamespace(items=items, server=server, other=other, shop=shop, turned_away=turned_away)


def test_the_spiders_own_items_are_untouched_and_none_is_lost_to_a_pause(crawled):
    for number, product in crawled.shop.products.items():
        assert {"url": f"{crawled.server.url}/product/{number}", "heading": product.name} in crawled.items
    assert min(later.time - earlier.time for earlier, later in pairwise(crawled.turned_away)) >= 1


def test_robots_txt_holds_on_every_hop(crawled):
    assert "/hop" in crawled.server.paths
    assert not any(path.startswith("/private") for path in crawled.server.paths)


def test_actions_are_never_requested_and_endless_chapters_are_left(crawled):
    assert not any(path.startswith("/cart") for path in crawled.server.paths)
    assert 0 < sum(path.startswith("/chapter") for path in crawled.server.paths) <= 40


def test_a_sites_secrets_do_not_follow_a_redirect(crawled):
    assert all(hit.headers["X-Key"] and hit.headers["Cookie"] for hit in crawled.server.hits)
    assert crawled.other.paths == ["/robots.txt", "/"]
    assert not any("s3cret" in str(hit.headers) for hit in crawled.other.hits)


def test_a_paused_site_with_many_requests_does_not_stall_another():
    def paused(hit):
        if hit.path in ("/", "/robots.txt"):
            return links(*(f"/page/{n}" for n in range(200)))
        return Answer("", 429, {"Retry-After": "500"})

    with serving(paused) as slow, serving(Shop(products=20)) as quick:
        items, _ = run([slow, quick], CONCURRENT_REQUESTS=4, CLOSESPIDER_ITEMCOUNT=23)
    assert sum("/product/" in item["url"] for item in items) == 20
    assert len(slow.paths) <= 6
