"""Scrapy's feeds: CSV with the columns and cells of `navspider export`."""

import csv
import logging
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, Self, TextIO

from itemadapter import ItemAdapter
from scrapy import Field
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter, XmlItemExporter

from navspider.engine.feeds.storages import ReportedError
from navspider.engine.worker import worker_of
from navspider.items import COMMON_FIELDS
from navspider.report.rows import ADDED_COLUMNS, cell, columns

logger = logging.getLogger(__name__)

# The csv module's own limit is less than a long thread's posts.
MAX_CELL_CHARACTERS = 2**31 - 1


class CsvFeed(CsvItemExporter):
    """A field without a column gets one, unless FEED_EXPORT_FIELDS or the feed's `fields` have chosen them."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **kwargs: Any) -> Self:
        options = worker_of(crawler).options
        names = None
        if not kwargs.get("fields_to_export"):
            targets = {seed.settings.target or options.target for seed in options.seeds}
            selected = [name for seed in options.seeds for name in seed.settings.fields]
            ours = columns(targets)
            newer = ours[ours.index(ADDED_COLUMNS[0]) :]  # a table that an earlier release began does without them
            names = kwargs["fields_to_export"] = columns(targets, inputs=options.scope == "urls", found=selected)
        is_appending = file.seekable() and file.tell() > 0 and bool(kwargs.get("fields_to_export"))
        feed = cls(file, **{"errors": "replace", "include_headers_line": not is_appending, **kwargs})
        if names and kwargs.get("include_headers_line", True):
            feed._let_grow(names, newer, is_appending)
        return feed

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        super().__init__(file, **kwargs)
        self._file = file
        self._columns: list[str] = []  # empty: they are fixed
        self._known: set[str] = set()  # the columns, and the fields that are to have none
        self._has_header = not self.include_headers_line

    def serialize_field(self, field: Mapping[str, Any] | Field, name: str, value: Any) -> str:
        return cell(field["serializer"](value) if "serializer" in field else value)

    def export_item(self, item: Any) -> None:
        fields = ItemAdapter(item)
        if self._columns and (new := [name for name in fields if name not in self._known]):
            self._add_columns(new)
        if self.fields_to_export is None:
            self.fields_to_export = list(fields.field_names())
        self._write_header()
        self.csv_writer.writerow(value for _, value in self.get_serialized_fields(item, "", include_empty=True))

    def finish_exporting(self) -> None:
        self._write_header()  # a crawl without records still gives a table that can be read
        with suppress(ReportedError):
            super().finish_exporting()

    def _write_header(self) -> None:
        if not self._has_header and (names := self.fields_to_export):
            self._has_header = True
            self.csv_writer.writerow(map(cell, names.values() if isinstance(names, Mapping) else names))

    def _let_grow(self, names: list[str], optional: list[str], is_appending: bool) -> None:
        """Appended rows must fit the header that the file has, if it is one of ours."""
        if is_appending:
            header: list[str] = []
            with suppress(OSError, csv.Error), self._open(self._path(), "r") as table:
                header = next(csv.reader(table, self.csv_writer.dialect), [])
            names = [name[1:] if cell(name[1:]) == name else name for name in header]
            first = [name for name in COMMON_FIELDS if name not in ADDED_COLUMNS]
            if names[1 : len(first)] != first[1:]:
                return
            names[0] = first[0]  # a spreadsheet may have put a byte order mark before it
        self.fields_to_export = self._columns = names
        self._known.update(names, optional)

    def _add_columns(self, names: list[str]) -> None:
        self._known.update(names)
        try:
            if self._has_header:
                self._rewrite([*self._columns, *names])
        except (OSError, csv.Error) as error:
            message = "The CSV feed cannot gain columns for %r (%s); name all its columns in FEED_EXPORT_FIELDS."
            logger.warning(message, names, error)
        else:
            self._columns += names

    def _rewrite(self, names: list[str]) -> None:
        """Into a copy that then takes the file's place, so that a kill loses no row."""
        path = self._path()
        copy = path.with_name(f".{path.name}.{os.getpid()}")
        self._file.flush()
        csv.field_size_limit(MAX_CELL_CHARACTERS)
        try:
            with self._open(path, "r") as old, self._open(copy, "a") as new:
                rows, writer = csv.reader(old, self.csv_writer.dialect), csv.writer(new, self.csv_writer.dialect)
                next(rows, None)
                writer.writerow(map(cell, names))
                writer.writerows(row + [""] * (len(names) - len(row)) for row in rows)
                new.flush()
                os.fsync(new.fileno())
                shutil.copymode(path, copy)
                copy.replace(path)
                os.dup2(new.fileno(), self._file.fileno(), inheritable=False)  # Scrapy's handle now writes to the copy
        finally:
            copy.unlink(missing_ok=True)

    def _path(self) -> Path:
        name = getattr(self._file, "name", None)
        if not isinstance(name, str | Path) or not os.path.isfile(name):
            raise OSError("it is not a plain file")
        return Path(name).resolve()

    def _open(self, path: Path, mode: Literal["r", "a"]) -> TextIO:
        return path.open(mode, encoding=self.encoding, errors="surrogateescape", newline="")


class XmlFeed(XmlItemExporter):
    def finish_exporting(self) -> None:
        with suppress(ReportedError):
            super().finish_exporting()
