import os
import re
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from navspider.browser.chromium import find_chromium
from navspider.page.urls import site_of
from tests.support.crawling import crawl
from tests.support.fetching import fetch
from tests.support.script_shop import ScriptShop
from tests.support.server import Answer, serving
from tests.support.shop import Shop

needs_chromium = pytest.mark.skipif(not find_chromium(None) and not os.environ.get("CI"), reason="needs Chromium")
SHELL = '<div id="app"></div><script>app.textContent = ["Built", "late"].join(" ")</script>'


def products_in(result):
    return set(re.findall(r'href="/product/(\d+)"', result["body"]))


@needs_chromium
def test_listings_are_built_and_loaded_to_their_end_without_a_second_request():
    with serving(ScriptShop()) as shop:
        listings = [f"{shop.url}/category/{n}" for n in range(3)]
        fetched = fetch([*listings, f"{shop.url}/", f"{shop.url}/product/1"])
    assert [len(products_in(fetched[url])) for url in listings] == [25, 25, 25]
    assert fetched.stats["navspider/rendered"] == 3
    assert len(shop.paths) == len(set(shop.paths))
    assert not any("/images/" in path for path in shop.paths)


@needs_chromium
def test_a_shop_with_script_built_listings_is_covered_without_rendering_its_products(tmp_path):
    with serving(ScriptShop(products=150)) as shop:
        crawled = crawl(tmp_path, {"LOG_LEVEL": "DEBUG"}, start=shop.url)
    rendered = re.findall(r"Rendering 'http://[^/]+(/\w*)", crawled.log)
    assert len({record["name"] for record in crawled.records}) == 150
    assert rendered == ["/category"] * 3


def test_the_summary_says_how_to_install_chromium(tmp_path):
    with serving(ScriptShop(products=6)) as shop:
        crawled = crawl(tmp_path, env={"PATH": ""}, start=shop.url)
    assert "apt install chromium" in " ".join(crawled.log.split())


def test_without_chromium_a_plain_shop_with_an_empty_box_is_complete(tmp_path):
    shop = Shop(12)
    booking = shop.page("Booking", '<div id="calendar"></div><script src="/booking.js"></script>')

    def site(hit):
        page = booking if hit.path == "/booking" else shop(hit)
        return page and page.replace("</ul></nav>", '<li><a href="/booking">Booking</a></li></ul></nav>')

    with serving(site) as server:
        log = " ".join(crawl(tmp_path, env={"PATH": ""}, start=server.url).log.split())
    assert "complete, 12 records" in log
    assert "Not rendered, as no record seemed to be missing" in log


def test_a_plain_site_starts_no_browser():
    with serving(ScriptShop()) as shop:
        fetched = fetch([f"{shop.url}/", f"{shop.url}/product/1"], env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "navspider.browser.gaps" in fetched.log
    assert "playwright" not in fetched.log


def test_without_chromium_a_site_that_needs_it_is_told_how_to_get_it():
    with serving(lambda _: SHELL) as needy, serving(lambda _: SHELL) as excused:
        never = {"NAVSPIDER_SITES": {site_of(excused.url): {"render": "never"}}}
        fetched = fetch([f"{needy.url}/", f"{excused.url}/"], never, env={"PATH": ""})
    assert "apt install chromium" in fetched[f"{needy.url}/"]["note"]
    assert fetched[f"{needy.url}/"]["body"] == SHELL
    assert fetched[f"{excused.url}/"]["note"] is None


@needs_chromium
def test_a_browser_that_cannot_start_is_reported_and_the_page_kept():
    with serving(lambda _: SHELL) as server:
        fetched = fetch([f"{server.url}/"], {"NAVSPIDER_CHROMIUM": "false"})
    assert "did not start" in fetched[f"{server.url}/"]["note"]
    assert fetched[f"{server.url}/"]["body"] == SHELL


@pytest.fixture(scope="module")
def unruly():
    """One browser for pages that try everything, on a public site that is reached through a proxy."""
    numbers = count()
    with serving(lambda _: "internal") as inner:
        tries = f"""
            <img src="/photo.jpg"><video src="/film.mp4" autoplay></video><iframe src="/frame"></iframe>
            <script src="http://analytics.vendor.test/x.js"></script><script src="/matomo.js"></script>
            <link rel="prefetch" href="{inner.url}/prefetch"><script>
            for (const url of ["/secret", "/own", "{inner.url}/", "http://cdn.test/x", "http://bank.test/"])
              fetch(url).catch(() => {{}});
            fetch("/moved").catch(() => fetch("/secret?last")).catch(() => {{}});
            fetch("/own", {{method: "DELETE"}}).catch(() => {{}});
            fetch("/cart/add", {{method: "POST"}}).catch(() => {{}});
            navigator.sendBeacon("{inner.url}/beacon");
            new WebSocket("{inner.url.replace("http", "ws")}/socket");
            new Worker(URL.createObjectURL(new Blob(['fetch("{inner.url}/worker")'])));
            open("{inner.url}/popup");
            location = "/elsewhere"</script><p>Still here</p>"""
        pages = {
            "/robots.txt": "User-agent: *\nDisallow: /secret\nCrawl-delay: 0.2",
            "/tries": tries,
            "/moved": Answer("", 302, {"Location": f"{inner.url}/moved"}),
            "/late": Answer(
                "<p id=p></p><script>setTimeout(() => p.textContent = 7 * 7 + ' €', 1500)</script>",
                headers={"ETag": '"1"'},
            ),
            "/hung": "<p>Plain</p><script>while (true);</script>",
        }

        def web(hit):
            return pages.get(hit.path.removeprefix("http://shop.test"), f"<p>{next(numbers)}</p>")

        sites = {
            "shop.test": {"headers": {"X-Key": "s3cret"}, "render": "always"},
            "bank.test": {"headers": {"A": "b"}},
        }
        with serving(web) as proxy:
            settings = {"NAVSPIDER_SITES": sites, "NAVSPIDER_RENDER": "never", "DOWNLOAD_TIMEOUT": 10}
            urls = [f"http://shop.test/{path}" for path in ("hung", "tries", "late")]
            fetched = fetch(urls, settings, env={"http_proxy": proxy.url})
    return SimpleNamespace(fetched=fetched, hits=proxy.hits, inner=inner.paths)


@needs_chromium
def test_a_pages_requests_obey_robots_txt_and_take_the_proxy(unruly):
    own = ["hung", "late", "moved", "own", "robots.txt", "tries"]
    expected = ["http://cdn.test/robots.txt", "http://cdn.test/x", *(f"http://shop.test/{path}" for path in own)]
    assert sorted(hit.path for hit in unruly.hits) == expected
    assert "Still here" in unruly.fetched["http://shop.test/tries"]["body"]
    assert 'href="http://shop.test/elsewhere"' in unruly.fetched["http://shop.test/tries"]["body"]
    assert "robots.txt forbids" in unruly.fetched["http://shop.test/tries"]["note"]


@needs_chromium
def test_a_pages_requests_keep_the_sites_pace_and_its_secrets(unruly):
    own = [hit for hit in unruly.hits if site_of(hit.path) == "shop.test"]
    assert min(later.time - earlier.time for earlier, later in pairwise(own)) >= 0.2
    assert [hit for hit in unruly.hits if hit.headers["X-Key"]] == own
    assert {hit.headers["User-Agent"] for hit in unruly.hits} == {"navspider/test"}


@needs_chromium
def test_a_page_has_no_way_to_a_private_address(unruly):
    assert unruly.inner == []


@needs_chromium
def test_a_late_price_is_waited_for_and_never_taken_for_unchanged(unruly):
    assert "49 €" in unruly.fetched["http://shop.test/late"]["body"]
    assert "etag" not in unruly.fetched["http://shop.test/late"]["headers"]


@needs_chromium
def test_a_hung_page_costs_one_retry_and_keeps_its_plain_html(unruly):
    result = unruly.fetched["http://shop.test/hung"]
    assert result["body"].startswith("<p>Plain</p>")
    assert "hung or crashed" in result["note"]
    assert unruly.fetched.stats["navspider/render_failures"] >= 2


@needs_chromium
def test_pages_are_rendered_when_playwright_has_a_thread_of_its_own_as_on_windows():
    with serving(ScriptShop()) as shop:
        listings = [f"{shop.url}/category/{n}" for n in range(3)]
        fetched = fetch(listings, {"_PLAYWRIGHT_THREADED_LOOP": 1})
    assert [len(products_in(fetched[url])) for url in listings] == [25, 25, 25]
    assert "ERROR" not in fetched.log


@needs_chromium
def test_a_page_without_its_type_and_with_status_203_is_rendered():
    with serving(lambda _: Answer(SHELL, 203, {"Content-Type": "application/octet-stream"})) as server:
        assert "Built late" in fetch([f"{server.url}/"])[f"{server.url}/"]["body"]
