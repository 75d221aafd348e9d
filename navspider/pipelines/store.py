"""Compares a record with its stored self, and files it for the next checkpoint."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from navspider.engine.worker import worker_of
from navspider.items import Record


class NoNews(DropItem):
    """Nothing to output: the record has not changed and only changes are wanted, or it is held back."""


class StorePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._worker = worker_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Record:
        record = await self._worker.job.recorder.keep(item)
        if record is None:
            raise NoNews("no news")
        return record
