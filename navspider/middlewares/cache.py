"""Keeps Scrapy's HTTP cache to answers that hold for any job, at any time."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.httpcache import DummyPolicy
from scrapy.http import Response

from navspider.middlewares.base import is_the_crawls_choice


class WholePagesMiddleware:
    """With the cache on, a re-crawl asks for whole pages: a cached 304 is of no use to a job that lacks the page."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        if is_the_crawls_choice(request):
            request.headers.pop(b"If-None-Match", None)
            request.headers.pop(b"If-Modified-Since", None)


class CachePolicy(DummyPolicy):
    """Scrapy's default, without what a retry must get anew. Such an entry that is there already is replaced."""

    def should_cache_response(self, response: Response, request: Request) -> bool:
        return _lasts(response) and super().should_cache_response(response, request)

    def is_cached_response_fresh(self, cachedresponse: Response, request: Request) -> bool:
        return _lasts(cachedresponse)

    def is_cached_response_valid(self, cachedresponse: Response, response: Response, request: Request) -> bool:
        return _lasts(cachedresponse)


def _lasts(response: Response) -> bool:
    is_empty_page = response.status == 200 and not response.body and response.url.rpartition("/")[2] != "robots.txt"
    return response.status < 500 and response.status not in (304, 408, 429) and not is_empty_page
