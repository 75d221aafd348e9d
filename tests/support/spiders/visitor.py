"""Makes the navigator's kind of request for given visits, with no crawl behind it."""

import json

from scrapy import Request, Spider

from navspider.browser.renderer import Renderer
from navspider.middlewares.defaults import NAVIGATOR_SETTINGS
from navspider.middlewares.exchange import CRAWL_REQUEST, NOTE, ROBOTS, headers_of
from navspider.middlewares.failures import describe_failure
from navspider.page.urls import site_of
from navspider.runs.site.messages import CrawlRequest


class Visitor(Spider):
    name = "visitor"
    custom_settings = {**NAVIGATOR_SETTINGS, "USER_AGENT": "navspider/test"}  # noqa: RUF012

    async def start(self):
        self.renderer = Renderer(self.crawler)
        self.waiting = [
            self.request(CrawlRequest(**{"site": site_of(one["url"]), **one})) for one in json.loads(self.visits)
        ]
        while self.waiting:
            yield self.waiting.pop(0)
            if self.in_turn:
                break

    def request(self, visit):
        meta = {CRAWL_REQUEST: visit, "dont_redirect": True, "handle_httpstatus_all": True}
        return Request(
            visit.url, method=self.settings.get("VISIT_METHOD", "GET"), meta=meta, errback=self.failed, dont_filter=True
        )

    async def parse(self, response):
        response = await self.renderer.finished(response.request, response)
        robots = response.meta.get(ROBOTS)
        found = {
            "status": response.status,
            "size": len(response.body),
            "headers": headers_of(response),
            "sitemaps": robots and robots.sitemaps,
        }
        return self.report(response.request, body=response.body[:100_000].decode(errors="replace"), **found)

    def failed(self, failure):
        refusal = getattr(failure.value, "reason", None)
        return self.report(failure.request, refusal=refusal, error=describe_failure(failure.value))

    def report(self, request, **result):
        yield {"url": request.url, "note": request.meta.get(NOTE), **result}
        if self.in_turn and self.waiting:
            yield self.waiting.pop(0)

    def closed(self, reason):
        self.logger.warning("STATS %s", json.dumps(self.crawler.stats.get_stats(), default=str))
