"""The records, changes and history of one job in the SQLite file."""

import json
from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from navspider.items import Record, unchecked
from navspider.store.base import PAGE
from navspider.store.change_log import Change, is_undelivered
from navspider.store.data import RecordRow, Stored, as_json
from navspider.store.format_1 import recovered_changes, with_checked_at


class SqliteRecords:
    def __init__(self, db: Connection, job: str) -> None:
        self._db = db
        self._job = job

    def write(self, run: int, site: str, rows: list[RecordRow]) -> None:
        self._db.executemany(
            "REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)",
            ((self._job, row.key, site, run, row.changed_at, row.gone, row.record) for row in rows),
        )
        offers = ((self._job, run, row.key, row.history) for row in rows if row.history)
        self._db.executemany("REPLACE INTO history VALUES (?, ?, ?, ?)", offers)
        self._log((row.key, Change(*json.loads(row.change))) for row in rows if row.change)

    def find(self, condition: str, *values: object, index: str = "") -> Iterator[tuple[str, Stored]]:
        query = f"SELECT key, record, changed_at FROM records {index} WHERE job = ? AND {condition}"
        for key, text, changed_at in self._db.execute(query, (self._job, *values)):
            yield key, Stored(with_checked_at(json.loads(text)), changed_at)

    def page(self, site: str, after: str, runs: range) -> list[tuple[str, Record]]:
        condition = f"site = ? AND key > ? AND run >= ? AND run < ? ORDER BY key LIMIT {PAGE}"
        found = self.find(condition, site, after, runs.start, runs.stop, index="INDEXED BY records_of_site")
        return [(key, stored.record) for key, stored in found]

    def mark_unchecked(self, site: str, run: int, delivered: int) -> None:
        after = ""
        while page := self.page(site, after, range(run)):
            self._db.executemany(
                "UPDATE records SET record = ? WHERE job = ? AND key = ?",
                (
                    (as_json(unchecked(record)), self._job, key)
                    for key, record in page
                    if record["change"] not in ("gone", "unchecked") and not is_undelivered(record, delivered)
                ),
            )
            after = page[-1][0]

    def history(self) -> Iterator[tuple[str, Record]]:
        query = "SELECT key, offer FROM history WHERE job = ? ORDER BY run, key"
        return ((key, json.loads(text)) for key, text in self._db.execute(query, (self._job,)))

    def changes(self, key: str, since: str) -> list[Change]:
        query = (
            "SELECT run, changed_at, change, previous, earlier_posts FROM changes "
            "WHERE job = ? AND key = ? AND changed_at >= ? ORDER BY run"
        )
        rows = self._db.execute(query, (self._job, key, since))
        return [Change(run, at, change, json.loads(previous), posts) for run, at, change, previous, posts in rows]

    def recover_changes(self) -> None:
        self._log(recovered_changes(self.find("1"), self.history()))

    def _log(self, changes: Iterable[tuple[str, Change]]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (self._job, key, one.run, one.changed_at, one.change, as_json(one.previous), one.earlier_posts)
                for key, one in changes
            ),
        )
