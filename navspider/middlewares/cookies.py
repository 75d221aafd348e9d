"""Which of a site's cookies the navigator keeps, and where the user's default Cookie header goes."""

import logging
from collections.abc import Iterable
from functools import cached_property
from http.cookiejar import Cookie
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import parse_qsl, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from navspider.engine.compat import cookies_middleware
from navspider.errors import UserError
from navspider.middlewares.base import Middleware, is_the_crawls_choice
from navspider.middlewares.exchange import SERVES, crawl_request_of, request_origin
from navspider.page.urls import registered_domain, site_of

if TYPE_CHECKING:
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

logger = logging.getLogger(__name__)

# Codes of currencies, languages and regions are short; sessions are not.
MAX_CHOICE_LENGTH = 8


class OfflineCookiesMiddleware(Middleware):
    """Scrapy's own, from the first cookie on: importing it costs as much as ten requests."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        super().__init__(crawler)

    @property
    def jars(self) -> dict[Any, CookieJar]:
        return self._stock.jars

    def process_request(self, request: Request) -> Request | Response | None:
        has_cookies = "_stock" in vars(self) or request.cookies or b"Cookie" in request.headers
        return self._stock.process_request(request) if has_cookies else None

    def process_response(self, request: Request, response: Response) -> Request | Response:
        return self._stock.process_response(request, response) if b"Set-Cookie" in response.headers else response

    @cached_property
    def _stock(self) -> "CookiesMiddleware":
        return cookies_middleware(self.crawler, _store_cookies)


def _store_cookies(cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
    """Scrapy's own version downloads the list of public suffixes from the internet."""
    host, planned = urlparse_cached(request).hostname or "", crawl_request_of(request)
    is_a_followed_link = planned and not planned.chosen_by_user and is_the_crawls_choice(request)
    for cookie in cookies:
        if is_a_followed_link and _is_switch(cookie, request.url):
            logger.debug("Ignoring the cookie %r: the link %r switches a choice with it", cookie.name, request.url)
            continue
        domain = cookie.domain.removeprefix(".")
        if not cookie.domain_specified or domain == host or f".{domain}".endswith(f".{registered_domain(host)}"):
            jar.set_cookie_if_ok(cookie, request)


def _is_switch(cookie: Cookie, url: str) -> bool:
    """After a link such as `?cur=USD`, `?vat=0` or `/language/de`, every later page would show that choice."""
    value, address = (cookie.value or "").lower(), urlsplit(url.lower())
    pairs = parse_qsl(address.query)
    if len(value) < 2:  # a single digit is in a URL by chance, unless it has the cookie's name there
        return (cookie.name.lower(), value) in pairs
    if "curr" in cookie.name.lower() and len(value) == len("usd"):
        return value in url.lower()
    return len(value) <= MAX_CHOICE_LENGTH and value in (*address.path.split("/"), *(given for _, given in pairs))


class DefaultCookieMiddleware:
    """Sends the Cookie of DEFAULT_REQUEST_HEADERS with every request to the crawl's own site, and to no other.

    It stands after the cookie middleware, which replaces the header with what is in its jar.
    """

    def __init__(self, header: bytes) -> None:
        self._given = _pairs(header)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        header = Headers(crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")).get(b"Cookie")
        if not header:
            raise NotConfigured
        worker = getattr(crawler.spider, "job_worker", None)  # `record` and `inspect` have none, and one site
        if worker and (worker.options.scope == "web" or len(worker.options.seeds) > 1):
            raise UserError(
                "DEFAULT_REQUEST_HEADERS has a Cookie, which would go to every site of this crawl; "
                'give it to its own site in NAVSPIDER_SITES, as {"shop.example": {"headers": {"Cookie": "..."}}}.'
            )
        return cls(header)

    def process_request(self, request: Request) -> None:
        planned = crawl_request_of(request) or request.meta.get(SERVES)
        pairs = _pairs(request.headers.get(b"Cookie") or b"")
        request.headers.pop(b"Cookie", None)
        if planned and planned.site == site_of(request_origin(request)):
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
