"""Scrapy's file and standard output feeds, which stop the crawl with one sentence when they cannot be written."""

import io
import os
import sys
from collections.abc import Callable
from typing import IO, Any, Self, cast

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage, StdoutFeedStorage

from navspider.engine.worker import worker_of
from navspider.pipelines.processor import unwritable
from navspider.store.interface import StoreError


class ReportedError(OSError):
    """The crawl knows of it already."""


class WatchedFile(io.BufferedIOBase):
    """Takes nothing more after its first failure. Only `flush` raises, for callers that must know what is safe."""

    def __init__(self, file: IO[bytes], report: Callable[[OSError], None]) -> None:
        self._file = file
        self._report = report
        self._failure: OSError | None = None

    @classmethod
    def opened(cls, open_file: Callable[[], IO[bytes]], report: Callable[[OSError], None]) -> Self:
        try:
            return cls(open_file(), report)
        except FileExistsError as error:
            if os.path.isfile(error.filename or ""):  # Scrapy's "create" mode, which has its own message
                raise
            failure: OSError = error
        except OSError as error:
            failure = error
        watched = cls(io.BytesIO(), report)
        watched._fail(failure)
        return watched

    def write(self, data: Any) -> int:
        try:
            if self._failure is None:
                self._file.write(data)
        except OSError as error:
            self._fail(error)
        return len(data)

    def flush(self) -> None:
        if self._file.closed:
            return
        try:
            if self._failure is None:
                self._file.flush()
        except OSError as error:
            self._fail(error)
        if self._failure:
            raise ReportedError(self._failure.errno, self._failure.strerror)

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            self._fail(error)
        super().close()

    @property
    def name(self) -> object:
        return getattr(self._file, "name", None)

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def fileno(self) -> int:
        return self._file.fileno()

    def _fail(self, error: OSError) -> None:
        if self._failure is None:
            self._failure = error
            self._report(error)


class FileStorage(FileFeedStorage):
    def open(self, spider: Spider) -> IO[bytes]:
        return _watched(lambda: FileFeedStorage.open(self, spider), self.path, spider)


class StdoutStorage(StdoutFeedStorage):
    """With a buffer of its own: Python would find out that its one cannot be written only as the process ends."""

    def open(self, spider: Spider) -> IO[bytes]:
        try:
            descriptor = sys.stdout.fileno()
        except OSError:  # a notebook's, or a test's
            return super().open(spider)
        return _watched(lambda: open(descriptor, "wb", closefd=False), "standard output", spider)

    def store(self, file: IO[bytes]) -> None:
        if isinstance(file, WatchedFile):
            file.close()


def _watched(open_file: Callable[[], IO[bytes]], name: str, spider: Spider) -> IO[bytes]:
    def report(error: OSError) -> None:
        worker = worker_of(spider.crawler)
        failure = unwritable(error, name)
        if worker.job.traffic.is_stopping:  # there may be nothing left to resume
            cause = error.strerror or error
            failure = StoreError(f"Cannot write {name}: {cause}; 'navspider export' gives the stored records.")
        spider.crawler.stats.inc_value("feedexport/failed_count/WatchedFile")
        worker.job.traffic.fail(failure)

    return cast("IO[bytes]", WatchedFile.opened(open_file, report))
