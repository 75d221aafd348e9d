"""Sends the Cookie of DEFAULT_REQUEST_HEADERS to the crawl's own site, all the time, and to no other."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers

from navspider.errors import UserError
from navspider.middlewares.exchange import SERVES, request_origin, visit_of
from navspider.page.urls import site_of


class DefaultCookieMiddleware:
    """Stands after the cookie middleware, which replaces the header with what is in its jar."""

    def __init__(self, header: bytes) -> None:
        self._given = _pairs(header)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        header = Headers(crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")).get(b"Cookie")
        if not header:
            raise NotConfigured
        options = getattr(crawler.spider, "options", None)
        if options and (options.scope == "web" or len(options.seeds) > 1):
            raise UserError(
                "DEFAULT_REQUEST_HEADERS has a Cookie, which would go to every site of this crawl; "
                'give it to its own site in NAVSPIDER_SITES, as {"shop.example": {"headers": {"Cookie": "..."}}}.'
            )
        return cls(header)

    def process_request(self, request: Request) -> None:
        visit = visit_of(request) or request.meta.get(SERVES)
        pairs = _pairs(request.headers.get(b"Cookie") or b"")
        request.headers.pop(b"Cookie", None)
        if visit and visit.site == site_of(request_origin(request)):
            renewed = {_name(pair) for pair in pairs}  # as in a browser, the site may renew a cookie
            pairs = [pair for pair in self._given if _name(pair) not in renewed] + pairs
        else:
            pairs = [pair for pair in pairs if pair not in self._given]
        if pairs:
            request.headers[b"Cookie"] = b"; ".join(pairs)


def _pairs(header: bytes) -> list[bytes]:
    return [pair for part in header.split(b";") if (pair := part.strip())]


def _name(pair: bytes) -> bytes:
    return pair.partition(b"=")[0]
