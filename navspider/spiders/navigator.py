"""The spider. Its requests come from the scheduler, and its records from the navigation middleware."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from navspider.engine.worker import Worker
from navspider.spiders.configuration import read_options
from navspider.spiders.subclass_arguments import defaults_of, is_own, with_own_job
from navspider.spiders.wiring import leave_out_unused, wire


class Navigator(Spider):
    name = "navigator"

    job_worker: Worker

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        wire(settings)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        wire(crawler.settings)  # `scrapy crawl` has since put the project's component lists back
        leave_out_unused(crawler.settings, cls is not Navigator)
        # Ours do not become attributes, as arguments usually do: `start` would replace the method.
        own = {name: arguments.pop(name) for name in list(arguments) if cls is not Navigator and is_own(cls, name)}
        spider = super().from_crawler(crawler, *args, **own)
        given = defaults_of(spider) | arguments
        options = read_options(given, crawler.settings)
        spider.job_worker = Worker(
            options if "job" in given else with_own_job(options, spider.name, own), crawler.settings
        )
        return spider

    @property
    def run(self) -> int:
        """The run's number, which Scrapy puts for `%(run)s` in a feed's name."""
        return self.job_worker.job.run

    async def start(self) -> AsyncIterator[Any]:
        """A subclass may give more requests and items here. The start URLs are the crawl's own to fetch."""
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """A subclass gets each page here, and may give items and requests."""
        return ()
