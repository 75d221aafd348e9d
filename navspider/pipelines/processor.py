"""Runs the item pipelines for a job, whose records do not all come with a response."""

import logging

from scrapy import signals
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager
from twisted.python.failure import Failure

from navspider.items import Record
from navspider.signals import Signals
from navspider.spiders.navigator import navigator_of
from navspider.store.store import StoreError
from navspider.targets.target import Finding

logger = logging.getLogger(__name__)


class Processor(ItemPipelineManager):
    async def deliver(self, item: Finding | Record, response: object) -> None:
        """Returns when the item is through: a checkpoint must know that, and a spider that yields never does."""
        assert self.crawler and isinstance(self.crawler.signals, Signals)
        send = self.crawler.signals.send_catch_log_async
        spider = self.crawler.spider
        try:
            record = await self.process_item_async(item)
        except DropItem as dropped:
            await send(signals.item_dropped, item=item, response=response, spider=spider, exception=dropped)
        except StoreError:
            raise
        except Exception:
            logger.exception("Could not make a record of %s.", item.url if isinstance(item, Finding) else item["url"])
            await send(signals.item_error, item=item, response=response, spider=spider, failure=Failure())
        else:
            failures = await self.crawler.signals.send_in_turn(
                signals.item_scraped, item=record, response=response, spider=spider
            )
            if failures:  # going on would end the run with a part of its output missing
                cause = failures[0].strerror or failures[0]
                raise StoreError(f"The output cannot be written ({cause}); the same command will resume the crawl.")

    async def close_spider_async(self) -> None:
        assert self.crawler
        await navigator_of(self.crawler).end()
        await super().close_spider_async()
