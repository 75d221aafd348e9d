"""Runs the item pipelines for a job, whose records do not all come with a response."""

import logging
from functools import cached_property
from typing import Any

from scrapy import signals
from scrapy.exceptions import DropItem
from scrapy.extensions.feedexport import FeedExporter
from scrapy.pipelines import ItemPipelineManager
from twisted.python.failure import Failure

from navspider.engine.worker import worker_of
from navspider.pipelines.store import StorePipeline
from navspider.runs.job.output import Compared, Undelivered
from navspider.store.interface import StoreError

logger = logging.getLogger(__name__)


def unwritable(error: OSError, file: str = "") -> StoreError:
    """Going on would end the run with a part of its output missing."""
    cause = f"{file}: {error.strerror or error}" if file else error.strerror or error
    return StoreError(f"The output cannot be written ({cause}); the same command will resume the crawl.")


class Processor(ItemPipelineManager):
    async def deliver(self, given: Any, response: object) -> None:
        """Returns when the item is through: a checkpoint must know that, and a spider that yields never does."""
        assert self.crawler
        send, spider = self.crawler.signals.send_catch_log_async, self.crawler.spider
        pipelines, item = (self._after_store, given.record) if isinstance(given, Compared) else (self, given)
        url = item.get("url") if type(item) is dict else type(item).__name__
        try:
            record = await pipelines.process_item_async(item)
        except DropItem as dropped:
            await send(signals.item_dropped, item=item, response=response, spider=spider, exception=dropped)
            return
        except StoreError:
            raise
        except Exception as error:
            logger.exception("Could not make a record of %s.", url)
            await send(signals.item_error, item=item, response=response, spider=spider, failure=Failure())
            raise Undelivered(f"an error in reading it ({type(error).__name__})") from None
        sent = await send(signals.item_scraped, item=record, response=response, spider=spider, dont_log=OSError)
        for receiver, failure in sent:
            if not isinstance(getattr(receiver, "__self__", None), FeedExporter):
                if isinstance(failure, OSError):
                    logger.error("Error caught on signal handler: %s", receiver, exc_info=failure)
            elif isinstance(failure, OSError):
                raise unwritable(failure)
            elif isinstance(failure, Exception):
                raise Undelivered(f"an error in writing its record ({type(failure).__name__})")

    @cached_property
    def _after_store(self) -> ItemPipelineManager:
        place = next((n for n, one in enumerate(self.middlewares, 1) if isinstance(one, StorePipeline)), 0)
        return ItemPipelineManager(*self.middlewares[place:], crawler=self.crawler)

    async def close_spider_async(self) -> None:
        assert self.crawler
        await worker_of(self.crawler).end()
        await super().close_spider_async()
