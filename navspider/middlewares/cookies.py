"""Keeps cookie handling out of the way of sites that set none: even importing it costs as much as ten requests."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

if TYPE_CHECKING:
    from navspider.middlewares.steady_cookies import SteadyCookies


class CookiesMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def jars(self) -> dict[Any, Any]:
        return self._cookies.jars

    def process_request(self, request: Request) -> Request | Response | None:
        is_in_use = request.cookies or "_cookies" in vars(self)
        return self._cookies.process_request(request) if is_in_use else None

    def process_response(self, request: Request, response: Response) -> Request | Response:
        return self._cookies.process_response(request, response) if b"Set-Cookie" in response.headers else response

    @cached_property
    def _cookies(self) -> "SteadyCookies":
        from navspider.middlewares.steady_cookies import SteadyCookies

        return SteadyCookies.from_crawler(self._crawler)
