"""What our downloader middlewares share."""

import logging
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from navspider.middlewares.exchange import Refused, crawl_request_of, refusal
from navspider.runs.site.messages import OWN_GROUP

logger = logging.getLogger(__name__)


class Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


def refuse(crawler: Crawler, request: Request, reason: str, detail: str = "") -> Refused:
    """Logs and counts that the request is not sent, and gives the exception to raise."""
    logger.debug("Not requesting %r: %s", request.url, detail or reason)
    return refusal(crawler.stats, reason, detail)


def is_the_crawls_choice(request: Request) -> bool:
    """False for a request that a user's spider or middleware made, which may well want a PDF or another language."""
    planned = crawl_request_of(request)
    return planned is not None and not (planned.group == OWN_GROUP or planned.is_followed)
