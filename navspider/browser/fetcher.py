"""Fetches what a rendered page asks for through Scrapy, so that robots.txt, pace, proxy and address guard hold."""

import asyncio
from collections import OrderedDict
from typing import NamedTuple

from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from navspider.middlewares.exchange import SERVES, Refused, headers_of, redirect_target
from navspider.options.site_settings import parse_sites
from navspider.page.urls import registered_domain, site_of
from navspider.runs.site.messages import CrawlRequest

MAX_REDIRECTS = 5
# A site's pages share their scripts, and a browser would not ask for them again either.
SCRIPT_CACHE_BYTES = 50 * 1024 * 1024

# Who we are, our cookies and the framing of a message are Scrapy's business.
_NOT_SENT = ("user-agent", "cookie", "host", "content-length", "accept-encoding", "connection", "sec-", "proxy-")
_NOT_RETURNED = ("content-length", "content-encoding", "transfer-encoding", "set-cookie", "connection")


class Fetched(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


FAILED = Fetched(0, {}, b"")
FORBIDDEN = Fetched(-1, {}, b"")  # by robots.txt


class Fetcher:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._loop = asyncio.get_running_loop()
        self._sites = parse_sites(crawler.settings.get("NAVSPIDER_SITES"))
        self._scripts: OrderedDict[tuple[str, str], asyncio.Future[Fetched]] = OrderedDict()

    async def fetch(self, asked: BrowserRequest, planned: CrawlRequest) -> Fetched:
        """May be awaited in the browser's thread: the work is done in Scrapy's."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._fetch(asked, planned), self._loop))

    async def _fetch(self, asked: BrowserRequest, planned: CrawlRequest) -> Fetched:
        if asked.resource_type != "script":
            return await self._download(asked, planned)
        key = (site_of(planned.url), asked.url)
        if key not in self._scripts:
            self._forget_old_scripts()
            self._scripts[key] = asyncio.ensure_future(self._download(asked, planned))
        self._scripts.move_to_end(key)
        fetched = await asyncio.shield(self._scripts[key])
        if fetched is FAILED or fetched.status >= 500:
            self._scripts.pop(key, None)
        return fetched

    def _forget_old_scripts(self) -> None:
        room = SCRIPT_CACHE_BYTES
        for key, script in reversed(list(self._scripts.items())):
            fetched = script.result() if script.done() else FAILED
            room -= 10_000 + len(fetched.body)
            if room < 0:
                del self._scripts[key]

    async def _download(self, asked: BrowserRequest, planned: CrawlRequest) -> Fetched:
        """Follows redirects itself: the browser would follow them past us."""
        url, method, body = asked.url, asked.method, asked.post_data_buffer
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_NOT_SENT)}
        for _ in range(MAX_REDIRECTS + 1):
            if self._uses_foreign_login(url, planned):
                return FAILED
            try:
                meta = {SERVES: planned, "dont_redirect": True}
                request = Request(url, NO_CALLBACK, method, headers, body, meta=meta)
                response = await self._crawler.engine.download_async(request)
            except Exception as error:
                return FORBIDDEN if isinstance(error, Refused) and error.reason == "robots" else FAILED
            if not (target := redirect_target(response)):
                returned = {name: value for name, value in headers_of(response).items() if name not in _NOT_RETURNED}
                return Fetched(response.status, returned, response.body)
            if site_of(target) != site_of(url):
                headers.pop("authorization", None)
            if response.status not in (307, 308):
                method, body = "GET", None
            url = target
        return FAILED

    def _uses_foreign_login(self, url: str, planned: CrawlRequest) -> bool:
        """A stranger's script must not act with the headers or cookies that the user gave for another domain."""
        own = self._sites.of(url)
        foreign = registered_domain(site_of(url)) != registered_domain(site_of(planned.url))
        return foreign and bool(own.headers or own.cookies)
