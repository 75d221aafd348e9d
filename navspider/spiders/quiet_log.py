"""Keeps the log short and cheap."""

from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.logformatter import LogFormatter


class QuietLog(LogFormatter):
    """Scrapy builds a log record for each response even when its level will not be shown."""

    is_debugging = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        formatter = cls()
        formatter.is_debugging = str(crawler.settings["LOG_LEVEL"]).upper() in ("DEBUG", "10")
        return formatter

    def crawled(self, request: Request, response: Response, spider: Spider) -> Any:
        return super().crawled(request, response, spider) if self.is_debugging else None
