import pytest

from tests.support.crawling import crawl
from tests.support.fetching import fetch
from tests.support.server import Answer, serving
from tests.support.shop import Shop

STOCK_POLICY = {"HTTPCACHE_POLICY": "scrapy.extensions.httpcache.DummyPolicy"}


@pytest.fixture
def cached(tmp_path):
    return {"HTTPCACHE_ENABLED": 1, "HTTPCACHE_DIR": tmp_path / "cache"}


def test_a_new_job_gets_all_records_from_the_cache_of_a_recrawl(tmp_path, cached):
    shop = Shop(6)

    def validating(hit):
        if hit.headers["If-None-Match"]:
            return Answer("", 304)
        return (page := shop(hit)) and Answer(page, headers={"ETag": '"1"'})

    with serving(validating) as server:
        crawl(tmp_path, start=server.url, job="nightly")
        crawl(tmp_path, cached, start=server.url, job="nightly")
        server.hits.clear()
        assert len(crawl(tmp_path, cached, start=server.url, job="new").records) == 6
    assert not any(path.startswith("/product") for path in server.paths)


def test_a_cached_304_or_failure_is_replaced(cached):
    statuses = {"/304": 304, "/500": 500, "/empty": 200}
    with serving(lambda hit: Answer("", statuses[hit.path]) if hit.path in statuses else "Whole") as server:
        urls = [server.url + path for path in statuses]
        fetch(urls, cached | STOCK_POLICY)
        statuses.clear()
        for _ in range(2):
            server.hits.clear()
            assert [result["body"] for result in fetch(urls, cached).results.values()] == ["Whole"] * 3
    assert not server.hits
