"""Gives a request its own site's headers, cookies and proxy, for no longer than it is on its way."""

from http.cookiejar import Cookie
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings

from navspider.engine.compat import PROXY_META_KEYS
from navspider.errors import UserError
from navspider.middlewares.base import Middleware
from navspider.middlewares.exchange import request_origin
from navspider.options.cookie_file import SavedCookie, read_cookies
from navspider.options.options import SiteSettings
from navspider.options.site_settings import Sites, parse_sites

# What we set in a request's meta, and what Scrapy's proxy middleware derives from it.
_META_KEYS = ("proxy", "cookiejar", *PROXY_META_KEYS)


class _Before(NamedTuple):
    headers: Headers
    meta: dict[str, Any]


def _site_cookies(sites: Sites, settings: BaseSettings) -> dict[str, list[SavedCookie]]:
    """Each site's cookies, from its file and its Cookie header. Raises UserError for settings that cannot work."""
    cookies = {}
    for site, own in sites.entries.items():
        saved = [*(read_cookies(own.cookies, _host(site)) if own.cookies else []), *_header_cookies(own)]
        if saved and not settings.getbool("COOKIES_ENABLED"):
            raise UserError(f"NAVSPIDER_SITES gives cookies for {site}, but COOKIES_ENABLED is off.")
        if own.proxy and not settings.getbool("HTTPPROXY_ENABLED"):
            raise UserError(f"NAVSPIDER_SITES gives a proxy for {site}, but HTTPPROXY_ENABLED is off.")
        if saved:
            cookies[site] = saved
    return cookies


class SiteSettingsMiddleware(Middleware):
    """Stands after the middlewares that retry and redirect, so that the requests they copy have no secret in them."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sites = parse_sites(crawler.settings.get("NAVSPIDER_SITES"))
        if not any(own.headers or own.cookies or own.proxy for own in self._sites.entries.values()):
            raise NotConfigured
        self._cookies = _site_cookies(self._sites, crawler.settings)
        self._before: WeakKeyDictionary[Request, _Before] = WeakKeyDictionary()
        crawler.signals.connect(self._fill_jars, signals.spider_opened)

    def process_request(self, request: Request) -> None:
        if not (site := self._sites.key_of(request_origin(request))):
            return
        own, meta = self._sites.entries[site], request.meta
        self._before[request] = _Before(request.headers.copy(), {key: meta[key] for key in _META_KEYS if key in meta})
        request.headers.update(own.headers)
        if own.proxy:
            meta["proxy"] = own.proxy
        if site in self._cookies:
            meta["cookiejar"] = _jar_name(site)

    def process_response(self, request: Request, response: Response) -> Response:
        self._restore(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._restore(request)

    def _restore(self, request: Request) -> None:
        if before := self._before.pop(request, None):
            request.headers = before.headers
            for key in _META_KEYS:
                request.meta.pop(key, None)
            request.meta.update(before.meta)

    def _fill_jars(self) -> None:
        """A jar of its own for each site: in a shared one, cookies reach subdomains and other ports too."""
        middlewares = self.crawler.engine.downloader.middleware.middlewares
        if jars := [middleware.jars for middleware in middlewares if self._cookies and hasattr(middleware, "jars")]:
            for site, cookies in self._cookies.items():
                for cookie in cookies:
                    jars[0][_jar_name(site)].set_cookie(_for_jar(cookie, _host(site)))


def _jar_name(site: str) -> str:
    return f"navspider:{site}"


def _host(site: str) -> str:
    return urlsplit(f"//{site}").hostname or site


def _header_cookies(own: SiteSettings) -> list[SavedCookie]:
    """Scrapy's cookie middleware would drop the header."""
    header = next((value for name, value in own.headers.items() if name.lower() == "cookie"), "")
    pairs = (pair.strip().partition("=") for pair in header.split(";"))
    return [SavedCookie(name, value) for name, _, value in pairs if name]


def _for_jar(cookie: SavedCookie, host: str) -> Cookie:
    domain = host if "." in host else f"{host}.local"  # as http.cookiejar names a host without dots
    return Cookie(
        0, cookie.name, cookie.value, None, False, domain, False, False,
        cookie.path, True, cookie.secure, None, True, None, None, {},
    )  # fmt: skip
