import gzip
import random
import time
import zlib
from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from navspider.middlewares.download_limits import is_binary, is_trickling
from tests.support.fetching import fetch
from tests.support.server import Answer, serving

MEGABYTE = 1024 * 1024
VIDEO = b"\0\0\0\x20ftypisom" + random.Random(0).randbytes(65_000)
GZIPPED = {"Content-Encoding": "gzip"}


def bomb():
    """Two gigabytes: twice the memory that the crawler is given."""
    packer = zlib.compressobj(wbits=31)
    first, repeated = (packer.compress(b" " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + repeated * 2048


def trickle():
    while True:
        yield b"<p>"
        time.sleep(0.2)


ANSWERS = {
    "/huge": lambda: Answer(b" " * 11 * MEGABYTE),
    "/endless": lambda: Answer(repeat(b"<p>and on</p>" * 5000)),
    "/bomb": lambda: Answer(bomb(), headers=GZIPPED),
    "/trickle": lambda: Answer(trickle()),
    "/video.html": lambda: Answer(repeat(VIDEO)),
    "/video": lambda: Answer(repeat(VIDEO), headers={"Content-Type": "video/mp4"}),
    "/map": lambda: Answer(chain([b"<urlset>"], repeat(b" " * MEGABYTE, 49)), headers={"Content-Type": "text/xml"}),
    "/page": lambda: Answer(gzip.compress(b"<p>A page</p>"), headers=GZIPPED),
}


@pytest.fixture(scope="module")
def crawled():
    with serving(lambda hit: ANSWERS.get(hit.path, lambda: None)()) as server:
        visits = [{"url": server.url + path, "group": "sitemap" if path == "/map" else ""} for path in ANSWERS]
        fetched = fetch(visits, in_turn=True, capped=True)
    return SimpleNamespace(paths=server.paths, result=lambda path: fetched[server.url + path])


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("/huge", "response too large"),
        ("/endless", "response too large"),
        ("/bomb", "response too large once decompressed"),
        ("/trickle", "response too slow"),
        ("/video.html", "not a web page"),
    ],
)
def test_a_body_past_a_limit_is_given_up_without_a_retry(crawled, path, error):
    assert crawled.result(path)["error"] == error
    assert crawled.paths.count(path) == 1


def test_declared_media_is_not_downloaded(crawled):
    assert (crawled.result("/video")["status"], crawled.result("/video")["size"]) == (200, 0)


def test_a_sitemap_may_be_larger_than_a_page(crawled):
    assert crawled.result("/map")["size"] > 49 * MEGABYTE


def test_the_crawl_goes_on(crawled):
    assert crawled.result("/page")["body"] == "<p>A page</p>"


def test_a_timeout_is_retried_only_if_the_server_had_not_begun_to_answer():
    def stalling(hit):
        if hit.path == "/silent":
            time.sleep(5)
        return Answer(trickle()) if hit.path == "/begun" else None

    with serving(stalling) as server:
        fetched = fetch([f"{server.url}/silent", f"{server.url}/begun"], {"DOWNLOAD_TIMEOUT": 2, "RETRY_TIMES": 1})
    assert fetched[f"{server.url}/silent"]["error"] == "timed out"
    assert (server.paths.count("/silent"), server.paths.count("/begun")) == (2, 1)


@pytest.mark.parametrize(
    "beginning",
    [b"\0" * 900 + b"<html>", ("<p>Text</p>" * 99).encode("utf-16"), gzip.compress(VIDEO), "Привет".encode() * 200],
    ids=["padded", "utf-16", "gzip", "text"],
)
def test_odd_pages_and_packed_sitemaps_are_not_taken_for_media(beginning):
    assert not is_binary(beginning)


def test_a_slow_line_is_no_trickle():
    assert not is_trickling(size=60_000, seconds=25)
