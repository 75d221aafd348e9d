"""CLOSESPIDER_* limits end a run, where a signal only interrupts it."""

from navspider.engine.compat import CloseSpiderBase
from navspider.engine.worker import worker_of


class Limits(CloseSpiderBase):
    """Scrapy tells the reason only after the pipelines have closed: too late to hand in half-read threads."""

    def close_spider(self, reason: str, *, error: bool = False) -> None:
        worker_of(self.crawler).reach_limit()
        super().close_spider(reason, error=error)
