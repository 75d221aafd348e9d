"""Scrapy's cookie handling for the navigator: offline, idle on sites without cookies, and steady in its currency."""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from navspider.middlewares.exchange import visit_of
from navspider.page.urls import registered_domain


class SteadyCookiesMiddleware(CookiesMiddleware):
    def process_request(self, request: Request, spider: Spider | None = None) -> Request | Response | None:
        if request.cookies or self.jars[request.meta.get("cookiejar")]._cookies:
            return super().process_request(request)
        return None

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        return super().process_response(request, response) if b"Set-Cookie" in response.headers else response

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        """Scrapy's own version downloads the list of public suffixes from the internet."""
        host, visit = urlparse_cached(request).hostname or "", visit_of(request)
        for cookie in cookies:
            if visit and not visit.chosen_by_user and _switches_currency(cookie, request.url):
                continue
            domain = cookie.domain.removeprefix(".")
            if not cookie.domain_specified or domain == host or f".{domain}".endswith(f".{registered_domain(host)}"):
                jar.set_cookie_if_ok(cookie, request)


def _switches_currency(cookie: Cookie, url: str) -> bool:
    """After a link such as `?currency=USD`, every later price would be in dollars."""
    return "curr" in cookie.name.lower() and len(cookie.value or "") == 3 and str(cookie.value).lower() in url.lower()
