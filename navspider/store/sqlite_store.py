"""Reads the default store: one SQLite file, which several jobs may share."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from navspider.items import Record
from navspider.store.data import Run, SiteRun, timestamp
from navspider.store.sqlite_file import SqliteFile
from navspider.store.sqlite_session import SqliteSession
from navspider.store.store import Session, Store


class SqliteStore(Store):
    def __init__(self, location: str, write: bool) -> None:
        self.name = location
        self._file = SqliteFile(location, write)

    def jobs(self) -> list[str]:
        return [job for (job,) in self._rows("SELECT DISTINCT job FROM runs ORDER BY job")]

    def runs(self, job: str) -> list[Run]:
        columns = "number, target, scope, sites, started_at, active_at, ended_at"
        return [Run(*row) for row in self._rows(f"SELECT {columns} FROM runs WHERE job = ? ORDER BY number", job)]

    def site_runs(self, job: str, run: int) -> list[SiteRun]:
        results = self._objects("SELECT result FROM outcomes WHERE job = ? AND run = ? ORDER BY site", job, run)
        return [SiteRun.from_plain(result) for result in results]

    def records(self, job: str, *, gone: bool = False, since: datetime | None = None) -> Iterator[Record]:
        query = "SELECT record FROM records WHERE job = ? AND gone <= ? AND changed_at >= ? ORDER BY site, key"
        return self._objects(query, job, gone, timestamp(since) if since else "")

    def record_types(self, job: str) -> list[str]:
        query = "SELECT DISTINCT json_extract(record, '$.type') FROM records WHERE job = ? ORDER BY 1"
        return [kind for (kind,) in self._rows(query, job)]

    def history(self, job: str) -> Iterator[Record]:
        return self._objects("SELECT offer FROM history WHERE job = ? ORDER BY run, key", job)

    def session(self, job: str) -> Session:
        return SqliteSession(self._file, job)

    def close(self) -> None:
        self._file.db.close()

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with self._file.using():
            cursor = self._file.db.execute(query, values)
            while rows := cursor.fetchmany(100):
                yield from rows

    def _objects(self, query: str, *values: object) -> Iterator[Record]:
        return (json.loads(text) for (text,) in self._rows(query, *values))
