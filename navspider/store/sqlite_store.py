"""Reads the default store: one SQLite file, which several jobs may share."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from navspider.items import Record
from navspider.store.base import Session, Store
from navspider.store.change_log import Change
from navspider.store.data import Run, SiteRun, Stored
from navspider.store.sqlite_file import SqliteFile
from navspider.store.sqlite_records import SqliteRecords
from navspider.store.sqlite_session import SqliteSession


class SqliteStore(Store):
    def __init__(self, location: str, write: bool) -> None:
        self.name = location
        self._file = SqliteFile(location, write)
        self.format = self._file.format

    def jobs(self) -> list[str]:
        return [job for (job,) in self._rows("SELECT DISTINCT job FROM runs ORDER BY job")]

    def runs(self, job: str) -> list[Run]:
        return [Run(*row) for _, *row in self._rows("SELECT * FROM runs WHERE job = ? ORDER BY number", job)]

    def sites(self, job: str) -> list[str]:
        return [site for (site,) in self._rows("SELECT site FROM sites WHERE job = ? ORDER BY site", job)]

    def site_runs(self, job: str, run: int, sites: Collection[str] | None = None) -> list[SiteRun]:
        query = "SELECT result FROM outcomes WHERE job = ? AND run = ?"
        if sites is None:
            rows = self._rows(f"{query} ORDER BY site", job, run)
        else:
            rows = (row for site in sorted(sites) for row in self._rows(f"{query} AND site = ?", job, run, site))
        return [SiteRun.from_plain(json.loads(result)) for (result,) in rows]

    def stored(self, job: str, *, gone: bool = False, since: str = "") -> Iterator[tuple[str, Stored]]:
        with self._file.using():
            yield from self._records(job).find("gone <= ? AND changed_at >= ? ORDER BY site, key", gone, since)

    def record_types(self, job: str) -> list[str]:
        query = "SELECT DISTINCT json_extract(record, '$.type') FROM records WHERE job = ? ORDER BY 1"
        return [kind for (kind,) in self._rows(query, job)]

    def mark_delivered(self, job: str, run: int, sites: Collection[str]) -> None:
        with self._file.transaction() as db:
            query = "UPDATE sites SET delivered = max(delivered, ?) WHERE job = ? AND site = ?"
            db.executemany(query, ((run, job, site) for site in sites))

    def mark_output(self, job: str, run: int, output: str) -> None:
        with self._file.transaction() as db:
            db.execute("UPDATE runs SET output = ? WHERE job = ? AND number = ?", (output, job, run))

    def session(self, job: str) -> Session:
        return SqliteSession(self._file, job)

    def close(self) -> None:
        self._file.db.close()

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with self._file.using():
            cursor = self._file.db.execute(query, values)
            while rows := cursor.fetchmany(100):
                yield from rows

    def _records(self, job: str) -> SqliteRecords:
        return SqliteRecords(self._file.db, job)

    def _history(self, job: str) -> Iterator[tuple[str, Record]]:
        with self._file.using():
            yield from self._records(job).history()

    def _changes(self, job: str, keys: list[str], since: str) -> dict[str, list[Change]]:
        with self._file.using():
            return {key: self._records(job).changes(key, since) for key in keys}
