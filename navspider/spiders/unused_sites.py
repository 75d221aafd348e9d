"""Says which entries of NAVSPIDER_SITES a crawl had no use for: a misspelt domain would go unnoticed."""

import logging
from difflib import SequenceMatcher, get_close_matches
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from navspider.engine.worker import Worker, worker_of
from navspider.options.site_settings import Sites

logger = logging.getLogger(__name__)

# One settings file may serve many jobs. Of its other entries, only those most like a start site are named.
MAX_NAMED = 3
# Comparing is quadratic, and a typo does not hide among more.
MAX_COMPARED = 200


class UnusedSites:
    """It waits for the end, because a start URL may redirect to an entry's domain."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._sites = Sites(worker.options.sites)
        self._starts = [seed.key for seed in worker.options.seeds if seed.start]
        self._unused = set(self._sites.entries)
        for seed in worker.options.seeds:
            self._unused.difference_update(map(self._sites.key_of, seed.start[:1]))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        worker = worker_of(crawler)
        if not worker.options.sites or worker.options.scope == "web" or not (watch := cls(worker))._unused:
            raise NotConfigured
        crawler.signals.connect(watch.asked, signals.request_reached_downloader)
        crawler.signals.connect(watch.closed, signals.spider_closed)
        return watch

    def asked(self, request: Request) -> None:
        self._unused.discard(self._sites.key_of(request.url) or "")

    def closed(self) -> None:
        if not hasattr(self._worker, "job"):  # it never began
            return
        # A resumed run does not ask again for the sites that it has finished.
        self._unused.difference_update(self._sites.key_of(f"http://{one.site}/") for one in self._worker.outcomes())
        pairs = [(entry, self._nearest(entry)) for entry in sorted(self._unused)[:MAX_COMPARED]]
        pairs.sort(key=lambda pair: -SequenceMatcher(None, *pair).ratio())
        for entry, nearest in pairs[:MAX_NAMED]:
            message = (
                "NAVSPIDER_SITES has an entry for %s, which matches no start URL and was not used; the nearest is %s."
            )
            logger.warning(message, entry, nearest)
        if len(self._unused) > MAX_NAMED:
            logger.warning("%d more entries of NAVSPIDER_SITES were not used.", len(self._unused) - MAX_NAMED)

    def _nearest(self, entry: str) -> str:
        return next(iter(get_close_matches(entry, self._starts, 1) or self._starts))
