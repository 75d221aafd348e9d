"""Scrapy's feeds: CSV with the columns and cells of `navspider export`, and a quicker JSON Lines."""

from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any, Self

from scrapy import Field
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter, JsonLinesItemExporter, XmlItemExporter

from navspider.engine.feeds.storages import ReportedError
from navspider.options.options import Options
from navspider.report.rows import cell, columns, record_type


class CsvFeed(CsvItemExporter):
    """FEED_EXPORT_FIELDS and a feed's `fields` still choose other columns."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **kwargs: Any) -> Self:
        options = getattr(crawler.spider, "options", None)
        if isinstance(options, Options) and not kwargs.get("fields_to_export"):
            types = {record_type(seed.settings.target or options.target) for seed in options.seeds}
            kwargs["fields_to_export"] = columns(types, inputs=options.scope == "urls")
        is_appending = file.seekable() and file.tell() > 0 and bool(kwargs.get("fields_to_export"))
        return cls(file, **{"errors": "replace", "include_headers_line": not is_appending, **kwargs})

    def serialize_field(self, field: Mapping[str, Any] | Field, name: str, value: Any) -> str:
        return cell(field["serializer"](value) if "serializer" in field else value)

    def finish_exporting(self) -> None:
        if self._headers_not_written and self.fields_to_export:
            # A crawl without records still gives a table that can be read.
            self._write_headers_and_set_fields_to_export({})
        with suppress(ReportedError):
            super().finish_exporting()


class XmlFeed(XmlItemExporter):
    def finish_exporting(self) -> None:
        with suppress(ReportedError):
            super().finish_exporting()


class JsonLinesFeed(JsonLinesItemExporter):
    def export_item(self, item: Any) -> None:
        """A record is JSON data already, so Scrapy need not adapt it field by field."""
        if type(item) is not dict or self.fields_to_export is not None:
            super().export_item(item)
        else:
            self.file.write(f"{self.encoder.encode(item)}\n".encode(self.encoding or "utf-8", "backslashreplace"))
