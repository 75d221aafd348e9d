"""Lets a request pass only if its origin's robots.txt does."""

from collections.abc import Awaitable
from time import monotonic
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from navspider.engine.downloader import Closing, PacedDownloader, is_closing
from navspider.middlewares.base import Middleware, refuse
from navspider.middlewares.exchange import (
    BUSY_RETRIES_LEFT,
    ROBOTS,
    SERVES,
    Refused,
    crawl_request_of,
    redirect_target,
    request_origin,
)
from navspider.middlewares.failures import describe_failure
from navspider.middlewares.robots_rules import MAX_CRAWL_DELAY, Robots

RULES_LIFETIME = 24 * 60 * 60.0
# After this long, an origin whose robots.txt failed is asked for it again.
FAILURE_LIFETIME = 60.0
# RFC 9309 asks for five; after them the file counts as missing.
MAX_REDIRECTS = 5
# Pauses of 1, 2 and 4 seconds: enough for a hiccup, and a site that is down is reported soon.
BUSY_RETRIES = 3


class _CachedRules(NamedTuple):
    expires: float
    rules: Robots | None
    failure: str = ""


class RobotsMiddleware(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._agent = crawler.settings.get("ROBOTSTXT_USER_AGENT") or crawler.settings.get("USER_AGENT") or ""
        self._cache: dict[str, _CachedRules] = {}
        self._waiting: dict[str, list[Deferred[None]]] = {}

    def process_request(self, request: Request) -> Awaitable[None] | None:
        if request.meta.get("dont_obey_robotstxt") or not request.url.startswith(("http://", "https://")):
            return None
        origin = request_origin(request)
        if cached := self._fresh(origin):
            self._check(request, cached)
            return None
        return self._fetch_and_check(request, origin)

    def _fresh(self, origin: str) -> _CachedRules | None:
        cached = self._cache.get(origin)
        return cached if cached and monotonic() < cached.expires else None

    def _check(self, request: Request, cached: _CachedRules) -> None:
        if (rules := cached.rules) is None:
            raise refuse(self.crawler, request, "robots-unavailable", cached.failure)
        if crawl_request_of(request):
            request.meta[ROBOTS] = rules
        if not rules.allows(request.url):
            raise refuse(self.crawler, request, "robots", "robots.txt forbids it")
        if rules.crawl_delay > MAX_CRAWL_DELAY:
            asked = f"robots.txt asks for {rules.crawl_delay:g} seconds between requests"
            why = f"{asked}, and the most that navspider waits is {MAX_CRAWL_DELAY:g}"
            raise refuse(self.crawler, request, "crawl-delay", why)
        downloader = self.crawler.engine.downloader
        if rules.crawl_delay and isinstance(downloader, PacedDownloader):
            downloader.pace_of(request).obey(rules.crawl_delay, monotonic())

    async def _fetch_and_check(self, request: Request, origin: str) -> None:
        """The first request to an origin fetches its rules, and the others wait for it."""
        while not (cached := self._fresh(origin)):
            if origin in self._waiting:
                turn: Deferred[None] = Deferred()
                self._waiting[origin].append(turn)
                await maybe_deferred_to_future(turn)
                continue
            self._waiting[origin] = []
            try:
                self._cache[origin] = await self._fetch(origin, request)
            finally:
                for turn in self._waiting.pop(origin):
                    turn.callback(None)
        self._check(request, cached)

    async def _fetch(self, origin: str, request: Request) -> _CachedRules:
        url = f"{origin}/robots.txt"
        for _ in range(MAX_REDIRECTS + 1):
            try:
                response = await self._download(url, request)
            except Exception as error:
                if is_closing(self.crawler):
                    raise Closing from error
                if isinstance(error, Refused) and url == f"{origin}/robots.txt":
                    raise
                return _unavailable(describe_failure(error))
            if not (target := redirect_target(response)):
                break
            url = target
        if response.status >= 500 or response.status == 429:
            return _unavailable(f"robots.txt answered {response.status}")
        rules = Robots(response.body if response.status < 300 else b"", self._agent)
        cached = _CachedRules(monotonic() + RULES_LIFETIME, rules)
        if not target and url.count("/") == 3 and url.endswith("/robots.txt"):
            self._cache[url.removesuffix("/robots.txt")] = cached  # where the site's pages will redirect to as well
        return cached

    async def _download(self, url: str, request: Request) -> Response:
        meta = {
            SERVES: crawl_request_of(request) or request.meta.get(SERVES),
            BUSY_RETRIES_LEFT: BUSY_RETRIES,
            "dont_obey_robotstxt": True,
            "is_robotstxt_request": True,
            "dont_redirect": True,
            "allow_offsite": True,
        }
        meta |= {key: request.meta[key] for key in ("proxy", "download_handler") if key in request.meta}
        self.crawler.stats.inc_value("robotstxt/request_count")
        return await self.crawler.engine.download_async(Request(url, meta=meta, callback=NO_CALLBACK))


def _unavailable(detail: str) -> _CachedRules:
    return _CachedRules(monotonic() + FAILURE_LIFETIME, None, detail)
