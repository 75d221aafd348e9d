"""Fetches URLs one at a time through the navigator's downloader: robots.txt, pace, limits and address guard."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.http import Response
from scrapy.settings import Settings

from navspider.browser.renderer import Renderer
from navspider.errors import UserError
from navspider.middlewares.defaults import NAVIGATOR_SETTINGS
from navspider.middlewares.exchange import CRAWL_REQUEST, NOTE, Refused, crawl_response_of, headers_of
from navspider.middlewares.failures import describe_failure
from navspider.page.urls import site_of
from navspider.report.text import printable
from navspider.runs.site.messages import MAX_REDIRECTS, CrawlRequest, CrawlResponse, redirect_of

logger = logging.getLogger(__name__)


class UrlFetcher:
    def __init__(self, crawler: Crawler) -> None:
        self._engine = crawler.engine
        self._renderer = Renderer(crawler)
        self.on_reply: Callable[[str, CrawlResponse], None] = lambda url, reply: None  # hears of robots.txt too
        crawler.signals.connect(self._received, signals.response_received)

    async def fetch(self, planned: CrawlRequest) -> CrawlResponse:
        meta = {CRAWL_REQUEST: planned, "dont_redirect": True, "verbatim_url": True}
        request = Request(planned.url, headers={"Referer": planned.referer} if planned.referer else None, meta=meta)
        try:
            response = await self._engine.download_async(request)
            response = await self._renderer.finished(response.request or request, response)
        except Refused as refused:
            return CrawlResponse(refusal=refused.reason, error=str(refused))
        except Exception as error:
            return CrawlResponse(error=describe_failure(error))
        reply = crawl_response_of(response)
        if note := response.meta.get(NOTE):
            logger.warning(printable(note))
        self.on_reply(planned.url, reply)
        return reply

    async def arrive(
        self, url: str, requests: int = MAX_REDIRECTS + 1, *, or_http: bool = False
    ) -> list[tuple[str, CrawlResponse]]:
        """The user's own URL and those that it redirects to, with their replies. `or_http`: if https has no answer."""
        hops = await self._follow(url, requests)
        _, first = hops[0]
        if or_http and url.startswith("https:") and first.is_unanswered:
            return await self._follow(url.replace("https:", "http:", 1), requests)
        return hops

    async def _follow(self, url: str, requests: int) -> list[tuple[str, CrawlResponse]]:
        planned = CrawlRequest(url, site_of(url), chosen_by_user=True)
        hops: list[tuple[str, CrawlResponse]] = []
        while len(hops) < min(requests, MAX_REDIRECTS + 1):
            hops.append((planned.url, await self.fetch(planned)))
            if not (onward := redirect_of(*hops[-1])):
                break
            planned = CrawlRequest(onward, planned.site, referer=planned.url)
        return hops

    def _received(self, response: Response, request: Request) -> None:
        if request.meta.get("is_robotstxt_request"):
            self.on_reply(request.url, CrawlResponse(response.status, headers_of(response), response.body))


def why_no_page(reply: CrawlResponse) -> str:
    if reply.error:
        return reply.error
    if 300 <= reply.status < 400:
        return "its redirects lead to no page"
    return f"it answered {reply.status}" if reply.status != 200 else "it is not an HTML page"


def fetching(settings: Settings, work: Callable[[UrlFetcher], Awaitable[None]]) -> None:
    """Runs `work` inside Scrapy, once in a process. Raises what it raises, and KeyboardInterrupt after a signal."""
    endings: list[BaseException | None] = []

    class FetchSpider(Spider):
        name = "fetch"

        async def start(self) -> AsyncIterator[Any]:
            try:
                await work(UrlFetcher(self.crawler))
                endings.append(None)
            except Exception as error:
                endings.append(error)
            return
            yield

    for name, value in NAVIGATOR_SETTINGS.items():
        if isinstance(value, dict):
            settings[name].update(value, priority="addon")
        else:
            settings.set(name, value, priority="addon")
    settings.setdict({"FEEDS": {}, "SPIDER_MODULES": []}, priority="cmdline")
    process = AsyncCrawlerProcess(settings)
    crawling: asyncio.Task[None] = process.crawl(FetchSpider)
    process.start()
    if crawling.done() and not crawling.cancelled():
        try:
            crawling.result()
        except ValueError as error:  # from a component's start: `work` keeps its own errors
            raise UserError(f"A setting has a value that cannot be used: {error}.") from error
    if failure := endings[0] if endings else KeyboardInterrupt():
        raise failure
