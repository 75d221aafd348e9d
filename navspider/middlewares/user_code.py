"""Runs the user's callbacks and spider middlewares, and sorts what they give into requests and items."""

import logging
from collections.abc import AsyncIterator, Callable, Iterable
from functools import cached_property, partial
from inspect import isawaitable
from typing import Any

from itemadapter import is_item
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.deprecate import argument_is_required
from scrapy.utils.misc import arg_to_iter
from scrapy.utils.url import url_is_from_any_domain
from twisted.python.failure import Failure

from navspider.engine.worker import worker_of
from navspider.items import Record
from navspider.middlewares.exchange import crawl_request_of
from navspider.middlewares.spider_requests import as_own_request, is_a_plain_link, spelling_of, without_our_meta
from navspider.page.urls import resolve, site_of
from navspider.runs.job.output import Origin, SpiderOutput
from navspider.runs.site.messages import CrawlRequest
from navspider.spiders.navigator import Navigator

logger = logging.getLogger(__name__)

Outputs = tuple[list[Any], Exception | None]  # what came before the error, if there was one


async def outputs_of(call: Callable[[], Any]) -> Outputs:
    """Of a callback or a chain of middlewares, in any form that Scrapy allows."""
    outputs = []
    try:
        result = call()
        result = await result if isawaitable(result) else result
        if not isinstance(result, AsyncIterator):  # an errback may pass its failure on
            result = as_async_generator(() if isinstance(result, Failure) else arg_to_iter(result))
        async for output in result:
            outputs.append(output)
    except Exception as error:
        return outputs, error
    return outputs, None


class UserCode:
    """False where there is none: in the navigator itself, without spider middlewares of the user's."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        assert crawler.spider
        self._spider, self._worker = crawler.spider, worker_of(crawler)
        parse: Callable[..., Any] = self._spider.parse
        self.parse = None if getattr(parse, "__func__", None) is Navigator.parse else parse

    def __bool__(self) -> bool:
        return type(self._spider) is not Navigator or self.has_middlewares

    @cached_property
    def has_middlewares(self) -> bool:
        return bool(self._methods("process_spider_output") or self._methods("process_start"))

    async def sort(self, site: str, url: str, result: AsyncIterator[Any]) -> tuple[SpiderOutput, Exception | None]:
        """Hands the requests to the site's crawl, and gives the items."""
        outputs, error = await outputs_of(lambda: result)
        for request in (output for output in outputs if isinstance(output, Request)):
            self._add(request, site, url)
        others = [output for output in outputs if output is not None and not isinstance(output, Request)]
        if odd := [output for output in others if not is_item(output)]:
            error = error or TypeError(f"A spider must give requests or items, not {type(odd[0]).__name__}.")
        if isinstance(error, CloseSpider):
            self._worker.reach_limit()
        cause = f"an error in your spider or its middlewares ({type(error).__name__})"
        has_failed = error is not None and not isinstance(error, CloseSpider)
        return SpiderOutput(list(filter(is_item, others)), cause if has_failed else None), error

    async def without_response(
        self, site: str, url: str, records: list[Record], own: Outputs = ([], None)
    ) -> SpiderOutput:
        """For records that come at the end of a site's run, and for what an errback gives."""

        async def result() -> AsyncIterator[Any]:
            given = [*records, *own[0]]
            async for output in self._through("process_spider_output", given, url) if given else as_async_generator(()):
                yield output
            if own[1]:
                raise own[1]

        output, error = await self.sort(site, url, result())
        if output.error:
            logger.error("Your spider or one of its middlewares failed on %s.", url, exc_info=error)
        return output

    async def screened(self, request: Request, planned: CrawlRequest) -> Request | None:
        """One of the crawl's own requests, as the middlewares leave it. Raises what they raise."""
        method = "process_spider_output" if planned.referer or not planned.chosen_by_user else "process_start"
        outputs = [output async for output in self._through(method, [request], planned.referer or planned.url)]
        requests = [output for output in outputs if isinstance(output, Request)]
        kept = next((one for one in requests if crawl_request_of(one) is planned), None)
        for replacement in () if kept else requests:
            self._add(replacement, planned.site, planned.referer)
        return kept

    def adopt(self, output: Any, planned: CrawlRequest | None = None) -> None:
        """For an output that comes with no response in hand. It waits until its site is open."""
        seeds = self._worker.options.seeds
        url = output.url if isinstance(output, Request) else (planned.url if planned else seeds[0].start[0])
        host = site_of(resolve(url, url) or seeds[0].start[0])
        site = planned.site if planned else next((seed.key for seed in seeds if seed.key == host), seeds[0].key)
        self._worker.job.adopt(site, Origin(url, self._spider, middlewares=partial(self._adopted, site, url, output)))

    async def _adopted(self, site: str, url: str, output: Any, _: list[Record]) -> SpiderOutput:
        return (await self.sort(site, url, as_async_generator([output])))[0]

    def _add(self, request: Request, site: str, source: str | None) -> None:
        traffic, request = self._worker.job.traffic, without_our_meta(request)
        url, is_plain = spelling_of(request), is_a_plain_link(request, self._spider)
        if is_plain and traffic.follow(site, url, source):
            return
        if self._is_offsite(request, url, site, is_plain):
            logger.debug("Skipped %r: it is on another site.", url)
        else:
            traffic.add_own(as_own_request(request, self._crawler, site, source), request.dont_filter)

    def _is_offsite(self, request: Request, url: str, site: str, is_plain: bool) -> bool:
        """By `allowed_domains`, as in Scrapy. Without them, following every link must not lead across the web."""
        open_site = self._worker.job.traffic.sites.get(site)
        is_at_home = site_of(url) in (site, open_site and open_site.crawl.name)
        if is_at_home or request.dont_filter or request.meta.get("allow_offsite"):
            return False
        if domains := getattr(self._spider, "allowed_domains", None):
            return not url_is_from_any_domain(url, domains)
        return is_plain and self._worker.options.scope != "web"

    def _through(self, name: str, outputs: Iterable[Any], url: str) -> AsyncIterator[Any]:
        """An empty response stands in for the page at that URL, which is no longer in memory."""
        result: AsyncIterator[Any] = as_async_generator(outputs)
        url = url or "about:blank"
        response = HtmlResponse(url, encoding="utf-8", flags=["stand-in"], request=Request(url))
        for method in self._methods(name):
            spider = {"spider": self._spider} if argument_is_required(method, "spider") else {}
            result = method(result) if name == "process_start" else method(response=response, result=result, **spider)
        return result

    def _methods(self, name: str) -> list[Any]:
        """Those of the user's own middlewares, from the spider to the engine."""
        methods: Iterable[Any] = filter(None, self._crawler.engine.scraper.spidermw.methods[name])
        return [one for one in methods if not type(one.__self__).__module__.startswith(("scrapy.", "navspider."))]
