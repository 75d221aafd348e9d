"""CLOSESPIDER_* limits end a run, where a signal only interrupts it."""

from scrapy.extensions.closespider import CloseSpider

from navspider.spiders.navigator import navigator_of


class Limits(CloseSpider):
    """Scrapy tells the reason only after the pipelines have closed: too late to hand in half-read threads."""

    def _close_spider(self, reason: str, *, error: bool = False) -> None:
        navigator_of(self.crawler).reach_limit()
        super()._close_spider(reason, error=error)
