"""Scrapy's scheduler interface in front of the crawl's own frontier."""

import asyncio
import logging
from collections import deque
from functools import partial
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from navspider.engine.compat import wake_engine
from navspider.engine.feeds.delivery import Delivery
from navspider.engine.worker import worker_of
from navspider.middlewares.exchange import CRAWL_REQUEST, GATE, NAVIGATOR_META, UNSENT, crawl_request_of
from navspider.middlewares.navigation import NavigationMiddleware, OverBudget, Withheld
from navspider.middlewares.spider_requests import as_scrapy_request, spelling_of
from navspider.pipelines.processor import Processor
from navspider.runs.job.output import Origin
from navspider.runs.job.own_requests import OwnRequest
from navspider.runs.site.messages import CrawlRequest, CrawlResponse

logger = logging.getLogger(__name__)


class Scheduler(BaseScheduler):
    """Builds a Request only when the engine asks for one and a site has a free slot."""

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.spider
        self._spider = crawler.spider
        self._wake = partial(wake_engine, crawler.engine)
        self._returned: deque[Request] = deque()
        self._screened: deque[Request] = deque()
        self._screening: set[asyncio.Task[None]] = set()
        processor, navigation = crawler.engine.scraper.itemproc, crawler.get_spider_middleware(NavigationMiddleware)
        assert isinstance(processor, Processor) and navigation
        self._navigation, self._user_code = navigation, navigation.user_code
        job = worker_of(crawler).begin(processor.deliver, self._wake)
        job.traffic.has_user_code = bool(self._user_code)
        if self._user_code.has_middlewares:
            job.recorder.middlewares = self._user_code.without_response
        self._traffic = job.traffic
        self._delivery = Delivery(crawler, job)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def has_pending_requests(self) -> bool:
        return bool(self._returned or self._screened)

    def enqueue_request(self, request: Request) -> bool:
        """Retries and redirects come back here, and are charged when they leave again. A closing crawl keeps them."""
        planned = crawl_request_of(request)
        if planned is None:  # from `engine.crawl`
            self._traffic.has_user_code = True
            self._user_code.adopt(request)
        elif request.meta.get(UNSENT):
            self._traffic.withdraw(planned)
        else:
            if isinstance(planned, OwnRequest) and (url := spelling_of(request)) != planned.url:
                planned.referer, planned.url = planned.url, url
            self._returned.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._returned:
            return self._charged(self._returned.popleft())
        while not self._screened and (planned := self._traffic.next_request()):
            request = self._request(planned)
            if isinstance(planned, OwnRequest) or not self._user_code.has_middlewares:
                return self._navigation.direct_here(request)
            self._screening.add(task := asyncio.create_task(self._screen(request, planned)))
            task.add_done_callback(self._screening.discard)
        return self._screened.popleft() if self._screened else None

    def _request(self, planned: CrawlRequest) -> Request:
        if isinstance(planned, OwnRequest):
            request = as_scrapy_request(planned, self._spider)
        else:
            # The user's `parse` could make nothing of a 304.
            conditions = {} if self._user_code.parse else planned.headers
            headers = {"Referer": planned.referer, **conditions} if planned.referer else conditions
            request = Request(planned.url, headers=headers, meta=NAVIGATOR_META)
        request.meta[CRAWL_REQUEST] = planned
        if self._traffic.needs_clearance(planned):
            request.meta[GATE] = partial(self._clear, planned)
        return request

    async def _screen(self, request: Request, planned: CrawlRequest) -> None:
        """Passes one of the crawl's requests through the user's spider middlewares."""
        answer = CrawlResponse(refusal="spider-middleware", error="a spider middleware dropped it")
        try:
            kept = await self._user_code.screened(request, planned)
        except Exception as error:
            logger.exception("A spider middleware failed on the request for %s.", planned.url)
            kept, answer = None, CrawlResponse(error=f"an error in a spider middleware ({type(error).__name__})")
        if kept:
            self._screened.append(self._navigation.direct_here(kept))
        elif self._traffic.is_stopping:
            self._traffic.withdraw(planned)
        else:
            await self._traffic.receive(planned, answer, Origin(planned.url))
        self._wake()

    def _charged(self, request: Request) -> Request:
        planned = crawl_request_of(request)
        if planned and not self._traffic.may_repeat(planned):
            request.meta[GATE] = _refuse_over_budget
        return request

    async def _clear(self, planned: CrawlRequest) -> None:
        if not await self._traffic.clear(planned):
            raise Withheld


async def _refuse_over_budget() -> None:
    raise OverBudget
