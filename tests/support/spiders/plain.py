"""Somebody's own spider, which knows nothing of navspider."""

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Plain(CrawlSpider):
    name = "plain"
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def __init__(self, first, **arguments):
        super().__init__(start_urls=first.split(","), **arguments)

    def parse_page(self, response):
        yield {"url": response.url, "heading": response.css("h1::text").get()}
