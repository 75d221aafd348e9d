"""Scrapy's scheduler interface in front of the crawl's own frontier."""

from collections import deque
from functools import partial
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from navspider.engine.compat import wake_engine
from navspider.engine.feeds.delivery import Delivery
from navspider.middlewares.exchange import GATE, UNSENT, VISIT, visit_of
from navspider.middlewares.navigation import OverBudget, Withheld
from navspider.pipelines.processor import Processor
from navspider.runs.site.messages import CrawlRequest
from navspider.spiders.navigator import navigator_of


class Scheduler(BaseScheduler):
    """Builds a Request only when the engine asks for one and a site has a free slot."""

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self._engine = crawler.engine
        self._spider = navigator_of(crawler)
        self._returned: deque[Request] = deque()
        processor = self._engine.scraper.itemproc
        assert isinstance(processor, Processor)
        job = self._spider.begin(processor.deliver, self._wake)
        self._traffic = job.traffic
        self._delivery = Delivery(crawler, job)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def has_pending_requests(self) -> bool:
        return bool(self._returned)

    def enqueue_request(self, request: Request) -> bool:
        """Retries come back here. They are charged when they leave again, which a closing crawl never lets them."""
        if request.meta.get(UNSENT) and (visit := visit_of(request)):
            self._traffic.withdraw(visit)
        else:
            self._returned.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._returned:
            return self._charged(self._returned.popleft())
        visit = self._traffic.next_visit()
        return self._request(visit) if visit else None

    def _request(self, visit: CrawlRequest) -> Request:
        meta = {VISIT: visit, "dont_redirect": True, "handle_httpstatus_all": True, "verbatim_url": True}
        if self._traffic.needs_clearance(visit):
            meta[GATE] = partial(self._clear, visit)
        headers = {"Referer": visit.referer, **visit.headers} if visit.referer else visit.headers
        return Request(visit.url, headers=headers, meta=meta, errback=self._spider.failed)

    def _charged(self, request: Request) -> Request:
        visit = visit_of(request)
        if visit and not self._traffic.may_repeat(visit):
            request.meta[GATE] = _refuse_over_budget
        return request

    async def _clear(self, visit: CrawlRequest) -> None:
        if not await self._traffic.clear(visit):
            raise Withheld

    def _wake(self) -> None:
        wake_engine(self._engine)


async def _refuse_over_budget() -> None:
    raise OverBudget
