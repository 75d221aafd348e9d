"""The peer: a CrawlSpider that follows every link on the site, and keeps the products that extruct finds."""

from urllib.parse import urlsplit

import extruct
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

SYNTAXES = ["json-ld", "microdata", "opengraph"]


def structured_data(html, url):
    return extruct.extract(html, url, syntaxes=SYNTAXES, uniform=True, errors="ignore")


class Stock(CrawlSpider):
    name = "stock"

    def __init__(self, url, **kwargs):
        self.start_urls = [url]
        self.rules = [Rule(LinkExtractor(allow_domains=urlsplit(url).netloc), self.products, follow=True)]
        super().__init__(**kwargs)

    def products(self, response):
        if isinstance(response, HtmlResponse):
            for things in structured_data(response.text, response.url).values():
                yield from (thing for thing in things if thing.get("@type") == "Product")
