"""Each response is read twice: as it comes from the network, and from a recording."""

import gzip

import pytest
from scrapy.http import Headers
from scrapy.responsetypes import responsetypes

from navspider.lab.recording import Recording
from navspider.middlewares.exchange import crawl_response_of
from navspider.runs.site.messages import redirect_of
from tests.support.crawling import crawl
from tests.support.server import Answer, serving
from tests.support.shop import Shop

HOME = "https://shop.example"
URL = f"{HOME}/tools/index.php"
PAGE = '<!DOCTYPE html>\n<html lang="fr"><h1>Café</h1>'.encode("cp1252")
SITEMAP = b'<?xml version="1.0"?>\n<urlset><url><loc>https://shop.example/a</loc></url></urlset>'
HTML = (b"Content-Type", b"text/html")


@pytest.fixture(params=["live", "recorded"])
def read(request, tmp_path):
    def live(status, lines, body):
        headers = Headers()
        for line in lines:
            headers.appendlist(*line)
        return crawl_response_of(responsetypes.from_args(headers, URL, body=body)(URL, status, headers, body))

    def recorded(status, lines, body):
        raw = b"HTTP/1.1 %d OK\r\n%s\r\n%s" % (status, b"".join(b"%s: %s\r\n" % line for line in lines), body)
        head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {URL}\r\nContent-Length: {len(raw)}\r\n\r\n"
        (tmp_path / "site.warc").write_bytes(head.encode() + raw + b"\r\n\r\n")
        return Recording(tmp_path).reply(URL)

    return live if request.param == "live" else recorded


@pytest.mark.parametrize(
    "content_type", [None, b"", b"html", b"text/plain", b"application/octet-stream", b"application/xml", b"TEXT/HTML"]
)
@pytest.mark.parametrize("prologue", [b"", b'\n<?xml version="1.0"?>\n<!-- <b>cached</b> -->'])
def test_a_page_is_a_page_whatever_its_type(read, content_type, prologue):
    headers = [] if content_type is None else [(b"Content-Type", content_type)]
    assert read(200, headers, prologue + PAGE).page.text == "Café"


@pytest.mark.parametrize(
    ("headers", "body", "is_page"),
    [
        ([HTML], SITEMAP, False),
        ([HTML], b"<br /><b>Notice</b>: no index<br />" + SITEMAP, False),
        ([HTML], gzip.compress(SITEMAP), False),
        ([HTML], b"https://shop.example/a\nhttps://shop.example/b", False),
        ([HTML], b'<rss version="2.0"><channel></channel></rss>', False),
        ([], SITEMAP, False),
        ([], b'{"html": "<p>A</p>"}', False),
        ([(b"Content-Type", b"text/plain")], b"Write <p> for a paragraph.", False),
        ([HTML], b"<html><textarea><urlset></textarea>", True),
        ([HTML], b"Sold out", True),
        ([], b"Notice: no index\n<h1>Saws</h1>", True),
    ],
)
def test_sitemaps_and_data_come_as_a_body_without_a_page(read, headers, body, is_page):
    reply = read(200, headers, body)
    assert (reply.body, reply.page is not None) == (body, is_page)


def test_a_203_is_a_good_page(read):
    assert read(203, [HTML], PAGE).good_page


@pytest.mark.parametrize(
    ("locations", "path"),
    [([b"/a", b"/a"], "/a"), ([b"/a,b"], "/a,b"), ([b"/caf\xe9?\xe9"], "/caf%E9?%E9"), (["/é".encode()], "/%C3%A9")],
)
def test_a_location_leads_where_it_would_in_a_browser(read, locations, path):
    assert redirect_of(URL, read(302, [(b"Location", one) for one in locations], b"")) == HOME + path


@pytest.mark.parametrize(
    ("refresh", "path"),
    [
        ("0; url=/p", "/p"),
        ("0; /p", "/p"),
        ("0 p", "/tools/p"),
        ("1.5,URL = '/p' more", "/p"),
        (".5;url=/it's", "/it's"),
        ("0; urls/p", "/tools/urls/p"),
        ("0", None),
        ("0; ", None),
        ("0; url=", None),
        ("0; url=index.php", None),
        ("300; url=/p", None),
        ("100000; url=/p", None),
        ("url=/p", None),
    ],
)
def test_a_refresh_leads_on_from_a_header_or_a_tag(read, refresh, path):
    tag = f'<meta http-equiv="Refresh" content="{refresh}">'.encode()
    assert redirect_of(URL, read(200, [HTML], tag)) == (path and HOME + path)
    assert redirect_of(URL, read(200, [(b"Refresh", refresh.encode())], b"")) == (path and HOME + path)


@pytest.mark.parametrize("content_type", ["text/html", "application/zip"])
def test_products_that_only_a_mislabelled_text_sitemap_names_are_found(tmp_path, content_type):
    shop = Shop(8)

    def site(hit):
        if hit.path == "/robots.txt":
            return "Sitemap: /products.txt"
        if hit.path == "/products.txt":
            urls = "".join(f"http://{hit.headers['Host']}/product/{number}\n" for number in shop.products)
            return Answer(urls, headers={"Content-Type": content_type})
        return Answer(shop(hit), 203) if hit.path.startswith("/product/") else "<h1>Welcome</h1><p>We sell tools.</p>"

    with serving(site) as server:
        assert len(crawl(tmp_path, start=server.url).records) == 8
