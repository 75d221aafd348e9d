"""Takes each response or failure to the user's callback and to the crawl, and all that comes of it to the job."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from navspider.browser.renderer import Renderer
from navspider.engine.downloader import Closing
from navspider.engine.worker import worker_of
from navspider.items import Record
from navspider.middlewares.exchange import CALLBACKS, NOTE, ROBOTS, Refused, crawl_request_of, crawl_response_of
from navspider.middlewares.failures import describe_failure
from navspider.middlewares.user_code import UserCode, outputs_of
from navspider.options.addresses import may_use_http
from navspider.runs.job.output import Origin, SpiderOutput
from navspider.runs.job.own_requests import OwnRequest
from navspider.runs.site.messages import PROBE_GROUP, CrawlRequest, CrawlResponse
from navspider.runs.site.unread import ABSENT

logger = logging.getLogger(__name__)


class Withheld(IgnoreRequest):
    """Not sent, because this process can no longer answer for the site."""


class OverBudget(IgnoreRequest):
    """A second attempt for which the budget has no request left."""


@dataclass(slots=True)
class _Received:
    """A response on its way from the callback, through the other spider middlewares, to this one."""

    response: Response  # rendered, if it needed that
    answer: CrawlResponse
    records: list[Record] = field(default_factory=list)  # filled in before the middlewares begin to read
    outputs: list[Any] = field(default_factory=list)  # of the user's callback
    error: Exception | None = None
    was_parsed: bool = False

    def __iter__(self) -> Iterator[Any]:
        yield from self.records
        yield from self.outputs
        if error := self.error:
            self.error = None  # a middleware may handle it
            raise error


class NavigationMiddleware:
    """The last before the engine, which gets nothing from it: a checkpoint must know when an item is through."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = worker_of(crawler)
        self._renderer = Renderer(crawler)
        self._received: dict[CrawlRequest | None, _Received] = {}
        self._rescues: set[asyncio.Task[None]] = set()
        self.user_code = UserCode(crawler)
        crawler.signals.connect(self._rescue, signals.spider_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def direct_here(self, request: Request) -> Request:
        request.meta[CALLBACKS] = request.callback, request.errback
        request.callback, request.errback = self._callback, self._errback
        return request

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        try:
            async for output in start:
                self.user_code.adopt(output)
        except Exception as error:
            self._worker.job.traffic.fail(error)
        await self._worker.work()
        return
        yield

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        planned = crawl_request_of(response.request) if response is not None and response.request else None
        if planned and (received := self._received.pop(planned, None)):
            await self._hand_over(planned, received, result)
        else:  # such as what a middleware gives in place of an exception
            async for output in result:
                self.user_code.adopt(output, planned)
        return
        yield

    async def _callback(self, response: Response, **arguments: Any) -> Iterator[Any] | None:
        request = response.request
        assert request
        planned = crawl_request_of(request)
        assert planned
        try:
            # The user's `parse` is to get each page once, and whole.
            may_wait = planned.may_wait and not (self.user_code.parse or planned.is_followed)
            response = await self._renderer.finished(request, response, may_wait)
        except Exception as error:
            await self._failed(request, Failure(error))
            return None
        received = self._received[planned] = _Received(response, _answer(response))
        if callback := self._callback_for(request, planned, received.answer):
            received.outputs, received.error = await outputs_of(partial(callback, response, **arguments))
            received.was_parsed = received.error is None
        return iter(received)

    async def _errback(self, failure: Failure) -> None:
        await self._failed(failure.request, failure)  # type: ignore[attr-defined]

    def _rescue(self, failure: Failure, response: Response | Failure | None) -> None:
        """A middleware that cannot even be called keeps a response from getting here, and its site from ending."""
        planned = crawl_request_of(response.request) if isinstance(response, Response) and response.request else None
        if planned and self._worker.job.traffic.awaits(planned):
            self._received.pop(planned, None)
            answer = CrawlResponse(error=f"an error in a spider middleware ({type(failure.value).__name__})")
            task = asyncio.create_task(self._worker.job.traffic.receive(planned, answer, Origin(planned.url)))
            self._rescues.add(task)
            task.add_done_callback(self._rescues.discard)

    def _callback_for(
        self, request: Request, planned: CrawlRequest, answer: CrawlResponse
    ) -> Callable[..., Any] | None:
        """`parse` gets the site's own pages, and whatever the user's code has asked for."""
        is_a_page = answer.page is not None and planned.group != PROBE_GROUP
        if isinstance(planned, OwnRequest) or (answer.status == 200 and (is_a_page or planned.is_followed)):
            return request.meta[CALLBACKS][0] or self.user_code.parse
        return None

    async def _hand_over(self, planned: CrawlRequest, received: _Received, result: AsyncIterator[Any]) -> None:
        response, answer = received.response, received.answer

        async def middlewares(records: list[Record]) -> SpiderOutput:
            received.records.extend(records)
            output, received.error = await self.user_code.sort(planned.site, response.url, result)
            return output

        request = _name_of(planned) if received.was_parsed or answer.status in ABSENT else None
        origin = Origin(response.url, response, answer.page, request, middlewares if self.user_code else None)
        await self._worker.job.traffic.receive(planned, answer, origin, response.meta.get(NOTE))
        if received.error:
            raise received.error  # for Scrapy's log, signal and stats

    async def _failed(self, request: Request, failure: Failure) -> None:
        traffic, planned, error = self._worker.job.traffic, crawl_request_of(request), failure.value
        assert planned and error
        if isinstance(error, Withheld | Closing):
            traffic.withdraw(planned)
            return
        answer = _no_answer(error, request)
        origin = Origin(planned.url, failure, request=_name_of(planned) if answer.status in ABSENT else None)
        if self.user_code:
            errback = request.meta[CALLBACKS][1]
            failure.request = request  # type: ignore[attr-defined]
            outputs = await outputs_of(partial(errback, failure)) if errback else ([], None)
            origin.middlewares = partial(self.user_code.without_response, planned.site, planned.url, own=outputs)
        await traffic.receive(planned, self._plain_http(planned, answer) or answer, origin, request.meta.get(NOTE))

    def _plain_http(self, planned: CrawlRequest, answer: CrawlResponse) -> CrawlResponse | None:
        """A bare domain is tried with https first. Without an answer there, it is as if it redirected to http."""
        site = self._worker.job.traffic.sites.get(planned.site)
        if site is None or not answer.is_unanswered or not planned.url.startswith("https:"):
            return None
        typed = site.seed.inputs.get(planned.url)
        if not typed or not all(may_use_http(text, site.seed.settings) for text in typed):
            return None
        return CrawlResponse(301, {"location": planned.url.replace("https:", "http:", 1)})


def _name_of(planned: CrawlRequest) -> str:
    return planned.fingerprint if isinstance(planned, OwnRequest) else planned.url


def _answer(response: Response) -> CrawlResponse:
    try:
        return crawl_response_of(response)
    except Exception as error:
        logger.exception("Could not decode %s; the crawl goes on without it.", response.url)
        why = f"the response could not be decoded ({type(error).__name__})"
        return CrawlResponse(error=why, robots=response.meta.get(ROBOTS))


def _no_answer(error: BaseException, request: Request) -> CrawlResponse:
    robots = request.meta.get(ROBOTS)
    if isinstance(error, Refused):
        return CrawlResponse(refusal=error.reason, error=error.detail or None, robots=robots)
    if isinstance(error, HttpError):
        status = error.response.status
        return CrawlResponse(status, error=None if status in ABSENT else f"HTTP {status}", robots=robots)
    if isinstance(error, OverBudget):
        return CrawlResponse(error="the budget left no request for another attempt", robots=robots)
    return CrawlResponse(error=describe_failure(error), robots=robots)
