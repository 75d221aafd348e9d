"""Keeps the feeds abreast of the store, and notes there when they have taken a run's changes."""

import asyncio
import logging
import os
from contextlib import suppress

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from navspider.pipelines.processor import unwritable
from navspider.runs.job.job import Job
from navspider.spiders.feed_files import feeds_in, local_path
from navspider.store import open_store
from navspider.store.interface import StoreError

logger = logging.getLogger(__name__)

_FAILURE_STATS = ("feedexport/failed_count", "feedexport/conflicts")


class Delivery:
    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler = crawler
        self._job = job
        self._feeds = {feed.uri: feed for feed in feeds_in(crawler.settings)}
        self._exporter = crawler.get_extension(FeedExporter)
        self._first_batches: dict[str, int] = {}
        self._closed: set[tuple[str, int]] = set()
        job.before_checkpoint = self._flush
        crawler.signals.connect(self._carry_on, signals.spider_opened)
        crawler.signals.connect(self._note_closed, signals.feed_slot_closed)
        crawler.signals.connect(self._confirm, signals.engine_stopped)

    @property
    def _slots(self) -> list[FeedSlot]:
        return self._exporter.slots if self._exporter else []

    @property
    def _has_failed(self) -> bool:
        return any(name.startswith(_FAILURE_STATS) for name in self._crawler.stats.get_stats())

    async def _carry_on(self) -> None:
        """From where earlier processes have left the files."""
        for slot in self._slots:
            if (feed := self._feeds.get(slot.uri_template)) is None:
                continue
            with suppress(OSError):  # the feed will meet it too, and say so
                feed.mend_last_line()
            if self._job.is_resumed and "%(batch_id)" in feed.uri and (earlier := len(feed.earlier_files())):
                self._first_batches[feed.uri] = earlier + 1
        if self._first_batches:  # as Scrapy does it for a JOBDIR
            state = {"feed_batch_ids": self._first_batches}
            await self._crawler.signals.send_catch_log_async(signals.spider_state_loaded, state=state)

    async def _flush(self) -> None:
        """A resumed run does not repeat what a file that is appended to should have."""
        await asyncio.sleep(0)  # a full batch is closed by a task of its own
        if self._has_failed and all(feed.can_flush for feed in self._feeds.values()):
            raise unwritable(OSError("a batch file could not be closed"))
        for slot in list(self._slots):
            feed = self._feeds.get(slot.uri_template)
            if feed and feed.can_flush and slot.file and not slot.file.closed:
                try:
                    slot.file.flush()
                    if feed.appends and os.path.isfile(local_path(slot.uri)):
                        await asyncio.to_thread(_sync, os.dup(slot.file.fileno()))
                except OSError as error:
                    raise unwritable(error, slot.uri) from None

    def _note_closed(self, slot: FeedSlot) -> None:
        self._closed.add((slot.uri_template, slot.batch_id))

    def _confirm(self) -> None:
        if not self._are_closed_whole():
            return
        try:
            with open_store(self._crawler.settings["NAVSPIDER_STORE"], write=True) as store:
                self._job.confirm_output(store)
        except StoreError as error:
            logger.warning("%s The next run will output this run's changes again.", error)

    def _are_closed_whole(self) -> bool:
        batches = {
            (slot.uri_template, number)
            for slot in self._slots
            for number in range(self._first_batches.get(slot.uri_template, 1), slot.batch_id + bool(slot.itemcount))
        }
        is_sound = not self._has_failed and self._job.traffic.failure is None
        return is_sound and len(self._slots) >= len(self._feeds) and batches <= self._closed and self._flush_stdout()

    def _flush_stdout(self) -> bool:
        """Scrapy leaves that to the end of the process."""
        try:
            for slot in self._slots:
                if slot.uri.startswith("stdout:") and slot.file and not slot.file.closed:
                    slot.file.flush()
        except OSError:
            return False
        return True


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
