"""Hands each response or failure to the crawl, which scores its links and says what it found."""

import logging
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from navspider.browser.renderer import Renderer
from navspider.engine.downloader import Closing
from navspider.middlewares.exchange import NOTE, ROBOTS, Refused, reply_of, visit_of
from navspider.middlewares.failures import describe_failure
from navspider.options.addresses import may_use_http
from navspider.runs.site.messages import CrawlRequest, CrawlResponse
from navspider.spiders.navigator import navigator_of

logger = logging.getLogger(__name__)


class Withheld(IgnoreRequest):
    """Not sent, because this process can no longer answer for the site."""


class OverBudget(IgnoreRequest):
    """A second attempt for which the budget has no request left."""


class NavigationMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._spider = navigator_of(crawler)
        self._renderer = Renderer(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, Failure):
                await self._failed(output.request, output.value)  # type: ignore[attr-defined]
            else:
                yield output
        if response is not None and response.request and (visit := visit_of(response.request)):
            await self._arrived(visit, response.request, response)

    async def _arrived(self, visit: CrawlRequest, request: Request, response: Response) -> None:
        try:
            response = await self._renderer.finished(request, response)
        except Exception as error:
            await self._failed(request, error)
        else:
            await self._spider.job.traffic.digest(visit, _reply(response), response, request.meta.get(NOTE))

    async def _failed(self, request: Request, error: BaseException | None) -> None:
        traffic, visit, robots = self._spider.job.traffic, visit_of(request), request.meta.get(ROBOTS)
        assert visit and error
        if isinstance(error, Withheld | Closing):
            traffic.withdraw(visit)
            return
        if isinstance(error, Refused):
            reply = CrawlResponse(refusal=error.reason, error=error.detail or None, robots=robots)
        elif isinstance(error, OverBudget):
            reply = CrawlResponse(error="the budget left no request for another attempt", robots=robots)
        else:
            reply = CrawlResponse(error=describe_failure(error), robots=robots)
        await traffic.digest(visit, self._plain_http(visit, reply) or reply, None, request.meta.get(NOTE))

    def _plain_http(self, visit: CrawlRequest, reply: CrawlResponse) -> CrawlResponse | None:
        """A bare domain is tried with https first. Without an answer there, it is as if it redirected to http."""
        site = self._spider.job.traffic.sites.get(visit.site)
        if site is None or not reply.is_unanswered or not visit.url.startswith("https:"):
            return None
        typed = site.seed.inputs.get(visit.url)
        if not typed or not all(may_use_http(text, site.seed.settings) for text in typed):
            return None
        return CrawlResponse(301, {"location": visit.url.replace("https:", "http:", 1)})


def _reply(response: Response) -> CrawlResponse:
    try:
        return reply_of(response)
    except Exception as error:
        logger.exception("Could not decode %s; the crawl goes on without it.", response.url)
        why = f"the response could not be decoded ({type(error).__name__})"
        return CrawlResponse(error=why, robots=response.meta.get(ROBOTS))
