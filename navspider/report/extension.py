"""Tells the user how a navigator's crawl is going, and how it went."""

import logging
import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.statscollectors import StatsCollector
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.log import get_scrapy_root_handler

from navspider.engine.worker import worker_of
from navspider.report.summary import changes_line, progress_line, summary_lines
from navspider.report.text import printable
from navspider.store.outcome import Outcome

if TYPE_CHECKING:
    from navspider.report.live import LiveDisplay

logger = logging.getLogger("navspider")

REDRAW_SECONDS = 0.5
# Log lines come soon at first, to show that all is well, and then seldom, as a crawl may take days.
FIRST_LINE_SECONDS = 5
MAX_LINE_SECONDS = 60


class Reporter:
    """Speaks at LOG_LEVEL=WARNING too, which is there to quieten Scrapy; ERROR and --nolog silence it."""

    def __init__(self, settings: BaseSettings, stats: StatsCollector) -> None:
        self._stats = stats
        self._to_file = bool(settings["LOG_FILE"])
        self._feeds = [str(uri) for uri in settings.getdict("FEEDS")]
        self._store = str(settings["NAVSPIDER_STORE"])
        self._changes: Counter[str] = Counter()
        self._loop = create_looping_call(self._tick)
        self._display: LiveDisplay | None = None
        self._started = time.monotonic()
        self._next_line: float = FIRST_LINE_SECONDS

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        handler = get_scrapy_root_handler()
        if isinstance(handler, logging.NullHandler) or (handler and handler.level > logging.WARNING):
            raise NotConfigured
        reporter = cls(crawler.settings, crawler.stats)
        crawler.signals.connect(reporter.opened, signals.spider_opened)
        crawler.signals.connect(reporter.closed, signals.engine_stopped)  # a feed may fail as it closes
        crawler.signals.connect(reporter.count, signals.item_scraped)
        return reporter

    def count(self, item: object) -> None:
        if isinstance(item, dict) and (change := item.get("change")):
            self._changes[change] += 1

    def opened(self, spider: Spider) -> None:
        self._worker = worker_of(spider.crawler)
        records_on_screen = "stdout:" in self._feeds and sys.stdout.isatty()
        if sys.stderr.isatty() and not records_on_screen:
            from navspider.report.live import LiveDisplay

            self._display = LiveDisplay(get_scrapy_root_handler())
        self._loop.start(REDRAW_SECONDS, now=False)

    def closed(self) -> None:
        if not self._loop.running:
            return
        self._loop.stop()
        if self._display:
            self._display.close()
        if not (outcomes := self._worker.outcomes()):
            return
        text = "\n".join([*summary_lines(outcomes, self._seconds), *map(printable, self._what_next(outcomes))])
        if self._to_file:
            _log(f"The crawl has ended.\n{text}")
        if sys.stderr.isatty() or not self._to_file:
            print(f"\n{text}", file=sys.stderr)

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._started

    def _tick(self) -> None:
        seconds, planned = self._seconds, len(self._worker.options.seeds)
        if self._display:
            self._display.show(self._worker.progress(), planned, seconds)
        if seconds >= self._next_line and (self._to_file or not self._display):
            self._next_line = seconds + min(seconds, MAX_LINE_SECONDS)
            _log(progress_line(self._worker.progress(), planned, seconds))

    def _what_next(self, outcomes: list[Outcome]) -> Iterator[str]:
        store, job = self._worker.store_name, self._worker.options.job
        has_records = any(outcome.records for outcome in outcomes) or bool(self._changes["unchecked"])
        only_changes = self._worker.options.emit == "changes"
        if (has_records or self._changes) and (line := changes_line(self._changes, only_changes)):
            yield line
        if any(outcome.status == "running" for outcome in outcomes):
            yield "To carry on, run the same command again."
        if has_records:
            has_failed = any(name.startswith("feedexport/failed_count") for name in self._stats.get_stats())
            feeds = [] if has_failed else self._feeds
            files = ", ".join(feed for feed in feeds if feed != "stdout:")
            if files and only_changes:
                yield f"The changes are in {files}, and all records in {store}."
            else:
                yield f"The records are in {f'{files} and ' if files else ''}{store}."
            # A store's name leaves out its login, and would not work without it.
            named = ["--store", "URI" if "://" in self._store and "@" in self._store else store]
            which = shlex.join([*([] if os.environ.get("NAVSPIDER_STORE") == self._store else named), "--job", job])
            if not feeds:
                yield f"To get them: navspider export {which} -o records.csv"
            yield f"To see more: navspider report {which}"


def _log(text: str) -> None:
    handler = get_scrapy_root_handler()
    if handler and handler.level > logging.INFO:
        handler.handle(logger.makeRecord(logger.name, logging.INFO, __file__, 0, text, (), None))
    else:
        logger.info(text)
