"""Scrapy's cookie handling for the navigator: offline, and steady in what it sees."""

from collections.abc import Iterable
from http.cookiejar import Cookie
from urllib.parse import parse_qsl, urlsplit

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from navspider.middlewares.exchange import visit_of
from navspider.page.urls import registered_domain

# Codes of currencies, languages and regions are short; sessions are not.
MAX_CHOICE_LENGTH = 8


class SteadyCookies(CookiesMiddleware):
    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        """Scrapy's own version downloads the list of public suffixes from the internet."""
        host, visit = urlparse_cached(request).hostname or "", visit_of(request)
        for cookie in cookies:
            if visit and not visit.chosen_by_user and _is_switch(cookie, request.url):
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
