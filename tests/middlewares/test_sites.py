from base64 import b64encode

from navspider.page.urls import site_of
from tests.support.crawling import crawl
from tests.support.fetching import fetch
from tests.support.server import Answer, serving
from tests.support.shop import Shop

LOGIN = b64encode(b"me:proxy-s3cret").decode()


def test_a_sites_headers_cookies_and_proxy_are_its_alone(tmp_path):
    def web(hit):
        if hit.path == "http://shop.test/robots.txt":
            return Answer("", 302, {"Location": "http://other.test/rules.txt"})
        return "<p>A page</p>"

    jar = tmp_path / "cookies.txt"
    jar.write_text(".shop.test\tTRUE\t/\tFALSE\t0\tsession\tjar-s3cret\nother.test\tFALSE\t/\tFALSE\t0\tid\ts3cret\n")
    with serving(web) as own_proxy, serving(web) as usual_proxy:
        entry = {
            "headers": {"X-Key": "header-s3cret", "Cookie": "extra=s3cret", "Accept-Language": "de"},
            "cookies": str(jar),
            "proxy": f"http://me:proxy-s3cret@{site_of(own_proxy.url)}",
        }
        urls = [f"http://{host}/" for host in ("shop.test", "www.shop.test", "cdn.shop.test", "other.test")]
        fetched = fetch(urls, {"NAVSPIDER_SITES": {"shop.test": entry}}, env={"http_proxy": usual_proxy.url})
    assert [site_of(path) for path in own_proxy.paths] == ["shop.test"] * 4
    for hit in own_proxy.hits:
        assert (hit.headers["X-Key"], hit.headers["Accept-Language"]) == ("header-s3cret", "de")
        assert hit.headers["Cookie"] == "session=jar-s3cret; extra=s3cret"
        assert hit.headers["Proxy-Authorization"] == f"Basic {LOGIN}"
    assert {"http://other.test/rules.txt", "http://cdn.shop.test/", "http://other.test/"} <= set(usual_proxy.paths)
    for seen in [fetched.log, *(str(hit.headers) for hit in usual_proxy.hits)]:
        assert "s3cret" not in seen
        assert LOGIN not in seen


def test_cookies_are_kept_except_a_switch_and_one_for_a_whole_suffix():
    cookies = {"a": "session=1", "b?currency=USD": "currency=USD", "c": "wide=1; Domain=co.uk"}

    def shop(hit):
        cookie = cookies.get(hit.path.rpartition("/")[2])
        return Answer("<p>A page</p>", headers={"Set-Cookie": cookie} if cookie else {})

    with serving(shop) as proxy:
        urls = [f"http://shop.example.co.uk/{path}" for path in [*cookies, "d"]]
        fetch(urls, in_turn=True, env={"http_proxy": proxy.url})
    assert proxy.hits[-1].headers["Cookie"] == "session=1"


def test_no_proxy_keeps_its_meaning():
    with serving(lambda _: "") as direct, serving(lambda _: "") as proxy:
        fetch([f"{direct.url}/", "http://shop.test/"], env={"http_proxy": proxy.url, "no_proxy": "127.0.0.1"})
    assert direct.paths == ["/robots.txt", "/"]
    assert proxy.paths == ["http://shop.test/robots.txt", "http://shop.test/"]


def test_a_crawl_behind_a_login_keeps_no_secret(tmp_path):
    shop = Shop(products=5)
    (tmp_path / "cookies.txt").write_text("shop.test\tFALSE\t/\tFALSE\t0\tsession\ts3cret")
    with serving(lambda hit: shop(hit) if hit.headers["Cookie"] == "session=s3cret" else Answer("", 403)) as proxy:
        entry = {"headers": {"X-Key": "s3cret"}, "cookies": "cookies.txt", "proxy": f"me:s3cret@{site_of(proxy.url)}"}
        crawled = crawl(tmp_path, {"NAVSPIDER_SITES": {"http://shop.test": entry}, "LOG_LEVEL": "DEBUG"})
    assert len(crawled.records) == 5
    assert "s3cret" not in crawled.log
    assert [path.name for path in tmp_path.iterdir() if b"s3cret" in path.read_bytes()] == ["cookies.txt"]
