"""Ties a job's life to that of Scrapy's engine."""

import asyncio
import logging
from collections.abc import Callable

from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.settings import BaseSettings

from navspider.errors import UserError
from navspider.options.options import Options
from navspider.runs.job.job import Job
from navspider.runs.job.recorder import Deliver
from navspider.spiders.configuration import read_job_settings
from navspider.store import open_store
from navspider.store.outcome import Outcome, Progress

logger = logging.getLogger(__name__)


class Worker:
    """Apart from the spider, so that a subclass may use any of these names for itself."""

    job: Job  # from `begin` on

    def __init__(self, options: Options, settings: BaseSettings) -> None:
        self.options = options
        self._settings = settings
        self._working: asyncio.Task[None] | None = None
        self._at_limit = False

    def begin(self, deliver: Deliver, wake: Callable[[], None]) -> Job:
        """Called when all other components have accepted their settings, so that a mistake leaves no run behind."""
        job_settings = read_job_settings(self._settings, self.options)
        self._store = open_store(self._settings["NAVSPIDER_STORE"], write=True)
        self._wake = wake
        try:
            self.job = Job(self.options, self._store, job_settings, deliver)
        except Exception:
            self._store.close()
            raise
        return self.job

    async def work(self) -> None:
        self._working = asyncio.create_task(self.job.work(self._wake))
        try:
            await asyncio.shield(self._working)
        except asyncio.CancelledError:  # Scrapy cancels this method as soon as it begins to close
            if not self._at_limit:
                self.job.interrupt()
            raise
        raise CloseSpider("failed" if self.job.traffic.failure else "finished", error=self.has_failed)

    def reach_limit(self) -> None:
        if not self.job.traffic.is_stopping:
            self._at_limit = self.job.traffic.is_stopping = True

    async def end(self) -> None:
        """Called after the last response and before the pipelines close."""
        self.job.traffic.is_stopping = True
        if self._working:
            await self._working
        await self.job.stop(self._at_limit)
        self._store.close()
        if (failure := self.job.traffic.failure) and not self.error:
            logger.error("The crawl broke down; the same command resumes it.", exc_info=failure)

    @property
    def store_name(self) -> str:
        return self._store.name

    @property
    def error(self) -> UserError | None:
        failure = self.job.traffic.failure
        return failure if isinstance(failure, UserError) else None

    @property
    def has_failed(self) -> bool:
        statuses = {outcome.status for outcome in self.outcomes()}
        return self.job.traffic.failure is not None or (bool(statuses) and statuses <= {"blocked", "failed"})

    def progress(self) -> list[Progress]:
        return self.job.progress()

    def outcomes(self) -> list[Outcome]:
        return self.job.outcomes()


def worker_of(crawler: Crawler) -> Worker:
    worker: Worker = crawler.spider.job_worker  # type: ignore[union-attr]
    return worker
