"""Addresses other than our own loopback servers are only ever shown to the middleware, with no downloader behind it."""

import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from scrapy import Request

from navspider.middlewares import address_guard
from navspider.middlewares.exchange import CRAWL_REQUEST, Refused
from navspider.page.urls import resolve
from navspider.runs.site.messages import CrawlRequest
from tests.support.fetching import fetch
from tests.support.server import Answer, serving

DNS = {
    "shop.example": ["93.184.216.34"],
    "blog.example": ["93.184.216.35"],
    "intranet.example": ["10.1.2.3"],
    "both.example": ["93.184.216.34", "fd00::1"],
}


@pytest.fixture
def refuses(monkeypatch):
    async def addresses_of(host):
        return DNS[host]

    monkeypatch.setattr(address_guard, "addresses_of", addresses_of)
    guard = address_guard.AddressGuardMiddleware(SimpleNamespace(stats=Mock()))

    def refuses(host, site="shop.example", proxy=None, **more):
        url = resolve("http://shop.example/", f"http://{host}/")
        try:
            if judging := guard.process_request(
                Request(url, meta={CRAWL_REQUEST: CrawlRequest(url, site, **more), "proxy": proxy})
            ):
                asyncio.run(judging)
        except Refused as refusal:
            return refusal.reason == "private-address"
        return False

    return refuses


LITERAL = ["127.0.0.1:8080", "0x7f.1", "2130706433", "0.0.0.0", "10.0.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1"]
LITERAL += ["[::1]", "[fe80::1]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]", "localhost.", "shop.example@app.localhost"]


@pytest.mark.parametrize("host", LITERAL)
def test_a_private_address_is_refused_however_it_is_spelled_even_behind_a_proxy(refuses, host):
    assert refuses(host)
    assert refuses(host, proxy="http://proxy.example")


@pytest.mark.parametrize("host", ["intranet.example", "both.example"])
def test_a_name_that_resolves_to_one_is_refused_unless_a_proxy_resolves_it(refuses, host):
    assert refuses(host)
    assert not refuses(host, proxy="http://proxy.example")


@pytest.mark.parametrize("host", ["blog.example", "93.184.216.35", "[2606:2800:220:1::1]"])
def test_address_guard_pass(refuses, host):
    assert not refuses(host)


def test_what_the_user_chose_may_be_private(refuses):
    assert not refuses("intranet.example", site="intranet.example")
    assert not refuses("10.0.0.1", chosen_by_user=True)
    assert not refuses("10.0.0.1")
    assert refuses("10.0.0.1:8080")


def test_a_private_site_may_lead_to_another_but_not_by_way_of_a_public_one(refuses):
    assert not refuses("10.0.0.1", site="intranet.example", referer="http://intranet.example/")
    assert refuses("10.0.0.1", site="intranet.example", referer="http://blog.example/")


def test_the_private_server_is_not_even_asked_for_its_robots_txt():
    with serving(lambda _: "<p>Internal</p>") as inner:
        by_name = inner.url.replace("127.0.0.1", "inner.test")
        visits = [
            {"url": url, "site": "shop.example"} for url in (f"{inner.url}/", f"{by_name}/", "http://no.invalid/")
        ]
        fetched = fetch(visits, {"TWISTED_DNS_RESOLVER": "tests.support.spiders.mocks.LoopbackResolver"})
    assert inner.paths == []
    assert fetched.stats["navspider/refused/private-address"] == 2
    assert fetched["http://no.invalid/"]["error"] == "DNS lookup failed"


def test_robots_txt_cannot_redirect_to_a_private_address():
    with serving(lambda _: "") as inner, serving(lambda _: Answer("", 302, {"Location": inner.url})) as proxy:
        visit = {"url": "http://shop.example/", "chosen_by_user": True}
        fetched = fetch([visit], env={"http_proxy": proxy.url})
    assert (proxy.paths, inner.paths) == (["http://shop.example/robots.txt"], [])
    assert fetched["http://shop.example/"]["refusal"] == "robots-unavailable"
