"""Retries a request that a busy site answered with 429 or 503. The downloader does the waiting."""

import logging

from scrapy import Request
from scrapy.http import Response

from navspider.engine.compat import came_from_scheduler
from navspider.engine.downloader import Closing
from navspider.engine.pace import BUSY_STATUSES, MAX_TRIES
from navspider.middlewares.base import Middleware
from navspider.middlewares.exchange import BUSY_RETRIES_LEFT, UNSENT

logger = logging.getLogger(__name__)


def _again(request: Request, **meta: object) -> Request:
    return request.replace(meta={**request.meta, "skip_dupefilter_once": True, **meta})


class BusyMiddleware(Middleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:
        may_retry = response.status in BUSY_STATUSES and self.crawler.settings.getbool("RETRY_ENABLED")
        if not may_retry or request.meta.get("dont_retry"):
            return response
        left = request.meta.get(BUSY_RETRIES_LEFT, MAX_TRIES - 1)
        is_challenge = response.headers.get(b"cf-mitigated") == b"challenge"  # no waiting lifts a bot check
        if left <= 0 or is_challenge or "cached" in response.flags:
            request.meta["dont_retry"] = True
            return response
        logger.debug("Retrying %r, which answered %d; %d retries left", request.url, response.status, left - 1)
        self.crawler.stats.inc_value("navspider/busy/retries")
        return _again(request, **{BUSY_RETRIES_LEFT: left - 1})

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """What never had its turn goes back to the scheduler, to be there when the crawl resumes.

        A request that did not come from there would come straight back, and keep the crawl from closing.
        """
        if isinstance(exception, Closing) and came_from_scheduler(self.crawler.engine, request):
            return _again(request, **{UNSENT: True})
        return None
