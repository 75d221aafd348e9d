import json
import subprocess
import sys

from tests.support.crawling import environment
from tests.support.server import serving
from tests.traps.endless import TRAPS
from tests.traps.site import PRODUCTS, Site, anchors

SPIDER = """
from scrapy import Request
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

class Plain(CrawlSpider):
    name = "plain"
    start_urls = ["{url}/", "{url}/account/logout"]
    rules = [Rule(LinkExtractor(), callback="keep", follow=True)]
    custom_settings = {{"DOWNLOADER_MIDDLEWARES": {{"navspider.middlewares.trap_guard.TrapMiddleware": 90}}}}

    def parse_start_url(self, response):
        yield Request("{url}/cart/add?posted=1", method="POST")
        yield Request("{url}/cart/add?meant=1", meta={{"dont_check_traps": True}})

    def keep(self, response):
        yield {{"url": response.url}}
"""


def test_another_spider_is_kept_out_of_traps_and_keeps_its_items_and_its_deliberate_requests(tmp_path):
    site = Site(**TRAPS["retold_chapters"](), on_products=lambda number: anchors(f"/cart/add?id={number}"))
    variables = environment()
    del variables["SCRAPY_SETTINGS_MODULE"]
    with serving(lambda hit: site(f"http://site.test{hit.path}")) as server:
        (tmp_path / "plain.py").write_text(SPIDER.format(url=server.url))
        words = [sys.executable, "-m", "scrapy", "runspider", "plain.py", "-O", "out.json", "-s", "LOG_LEVEL=INFO"]
        done = subprocess.run(words, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=240)
    urls = [item["url"] for item in json.loads((tmp_path / "out.json").read_text())]
    assert sum("/product/" in url for url in urls) == len(PRODUCTS)
    assert sum(path.startswith("/saga/") for path in server.paths) <= 10
    assert not any(len(url.rpartition("/saga/")[2]) == 9 for url in urls), "a probe reached a callback"
    assert {path for path in server.paths if "cart" in path or "logout" in path} == {
        "/account/logout",
        "/cart/add?meant=1",
        "/cart/add?posted=1",
    }
    assert "'downloader/request_method_count/POST': 1" in done.stderr
    assert f"'navspider/refused/action': {len(PRODUCTS)}" in done.stderr
    assert "endless-chapters at /saga/#" in done.stderr
