import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from navspider.middlewares.cookies import OfflineCookiesMiddleware
from navspider.middlewares.exchange import CRAWL_REQUEST
from navspider.page.urls import site_of
from navspider.runs.site.messages import CrawlRequest
from tests.support.crawling import crawl
from tests.support.fetching import fetch
from tests.support.server import Answer, serving


def is_kept(path, cookie, chosen_by_user=False):
    url, cookies = f"http://shop.example{path}", OfflineCookiesMiddleware(Crawler(Spider))
    request = Request(
        url, meta={CRAWL_REQUEST: CrawlRequest(url=url, site="shop.example", chosen_by_user=chosen_by_user)}
    )
    cookies.process_response(request, Response(url, headers={"Set-Cookie": f"{cookie}; Path=/"}))
    return bool(list(cookies.jars[None]))


@pytest.mark.parametrize(
    ("path", "cookie"),
    [("/language/de", "lang=de"), ("/?vat=excl", "tax=excl"), ("/currency/usd", "cur=USD"), ("/?vat=0", "vat=0")],
)
def test_a_switch_counts_only_if_the_user_chose_it(path, cookie):
    assert not is_kept(path, cookie)
    assert is_kept(path, cookie, chosen_by_user=True)


@pytest.mark.parametrize(
    ("path", "cookie"), [("/?page=1", "consent=1"), ("/?s=4f1c9a77e2b0", "s=4f1c9a77e2b0"), ("/desks", "lang=de")]
)
def test_other_cookies_are_kept(path, cookie):
    assert is_kept(path, cookie)


@pytest.mark.parametrize(("has_jar", "last"), [(1, "login=s3cret; zone=2; visit=1"), (0, "login=s3cret; zone=1")])
def test_a_default_cookie_is_always_sent_to_the_crawls_site_and_never_to_another(has_jar, last):
    def shop(hit):
        cookie = {"/a": "zone=2", "/b": "visit=1"}.get(hit.path)
        return Answer("<p>A page</p>", headers={"Set-Cookie": cookie} if cookie else {})

    with serving(shop) as own, serving(lambda _: "") as other:
        visits = [{"url": f"{other.url}/", "site": site_of(own.url)}, *(f"{own.url}/{path}" for path in "abc")]
        settings = {"DEFAULT_REQUEST_HEADERS": {"cookie": "login=s3cret; zone=1"}, "COOKIES_ENABLED": has_jar}
        fetch(visits, settings, in_turn=True)
    assert all("login=s3cret" in hit.headers["Cookie"] for hit in own.hits)
    assert own.hits[-1].headers["Cookie"] == last
    assert [hit.headers["Cookie"] for hit in other.hits] == [None, None]


def test_a_default_cookie_is_refused_for_a_crawl_of_several_sites(tmp_path):
    with serving(lambda _: "") as one, serving(lambda _: "") as two:
        crawled = crawl(tmp_path, {"DEFAULT_REQUEST_HEADERS": {"Cookie": "a=s3cret"}}, start=f"{one.url},{two.url}")
    assert crawled.status and not one.hits + two.hits
    assert "NAVSPIDER_SITES" in crawled.log
    assert "Traceback" not in crawled.log
    assert "s3cret" not in crawled.log


def test_a_site_without_cookies_does_not_pay_for_their_middleware(tmp_path):
    with serving(lambda _: "<p>Hello</p>") as server:
        log = crawl(tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"}, start=server.url).log
    assert "navspider.page.urls" in log
    assert "tldextract" not in log
