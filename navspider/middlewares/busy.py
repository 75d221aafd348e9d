"""Asks again for what a busy site turned away. The downloader does the waiting."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from navspider.engine.compat import came_from_scheduler
from navspider.engine.downloader import Closing
from navspider.engine.pace import BUSY_STATUSES, MAX_TRIES
from navspider.middlewares.exchange import BUSY_RETRIES_LEFT, UNSENT


def _again(request: Request, **meta: object) -> Request:
    return request.replace(meta={**request.meta, "skip_dupefilter_once": True, **meta})


class BusyMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._retries = crawler.settings.getbool("RETRY_ENABLED")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status not in BUSY_STATUSES or not self._retries or request.meta.get("dont_retry"):
            return response
        left = request.meta.get(BUSY_RETRIES_LEFT, MAX_TRIES - 1)
        is_challenge = response.headers.get(b"cf-mitigated") == b"challenge"  # no waiting lifts a bot check
        if left <= 0 or is_challenge or "cached" in response.flags:
            request.meta["dont_retry"] = True
            return response
        self._crawler.stats.inc_value("navspider/busy/retries")
        return _again(request, **{BUSY_RETRIES_LEFT: left - 1})

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """What never had its turn goes back to the scheduler, to be there when the crawl resumes.

        A request that did not come from there would come straight back, and keep the crawl from closing.
        """
        if isinstance(exception, Closing) and came_from_scheduler(self._crawler.engine, request):
            return _again(request, **{UNSENT: True})
        return None
