"""Compares a record with its stored self, and files it for the next checkpoint."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from navspider.items import Record
from navspider.spiders.navigator import navigator_of


class NoNews(DropItem):
    """Nothing to output: the record has not changed and only changes are wanted, or it is held back."""


class StorePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._spider = navigator_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Record) -> Record:
        record = await self._spider.job.recorder.keep(item)
        if record is None:
            raise NoNews("no news")
        return record
