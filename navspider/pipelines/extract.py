"""Reads a finding's fields, with the user's own selectors where there are any."""

from typing import Self

from scrapy.crawler import Crawler

from navspider.items import Record
from navspider.kinds.overrides import apply_overrides
from navspider.kinds.registry import kind_named
from navspider.kinds.target import Finding
from navspider.options.site_settings import parse_sites
from navspider.spiders.navigator import navigator_of


class ExtractPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._sites = parse_sites(crawler.settings.get("NAVSPIDER_SITES"))
        self._spider = navigator_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Finding | Record) -> Record:
        if not isinstance(item, Finding):  # repeated from the store
            return item
        fields = item.read()  # of one that is unchanged or gone, at most its `input`
        if item.page and fields:
            # The entry may name the page's own host, or the start URL that redirected to it.
            entries = self._sites.of(item.page.url), self._spider.job.recorder.site_settings()
            if entry := next((entry for entry in entries if entry.fields), None):
                fields = apply_overrides(kind_named(item.type), fields, item.page, entry.fields, entry.locale)
        return {"id": item.id, "type": item.type, "url": item.url, "site": item.site, **fields}
