"""Writes one job to the SQLite file. A checkpoint is one transaction."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict, astuple
from hashlib import blake2b
from itertools import chain
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

from navspider.items import Record, unchecked
from navspider.store import journal
from navspider.store.change_log import is_undelivered
from navspider.store.data import Checkpoint, Claim, RecordRow, Run, SiteRun, Stored, as_json, timestamp
from navspider.store.interface import PAGE, Session, StoreError
from navspider.store.lock import ProcessLock
from navspider.store.state import Saved

if TYPE_CHECKING:
    from navspider.store.sqlite_store import SqliteStore

_WAITING = "FROM sites WHERE job = ?1 AND wanted = ?2 AND finished < ?2"
_SITE = "job = ? AND site = ?"


class SqliteSession(Session):
    def __init__(self, store: "SqliteStore", job: str) -> None:
        self._store = store
        self._job = job
        self._run = 0
        digest = blake2b(job.encode(), digest_size=6).hexdigest()
        self._lock = ProcessLock(store.path.with_name(f"{store.path.name}-{digest}.lock"))
        with store.using():
            if not self._lock.acquire():
                raise StoreError(
                    f"The job {job} is already running on {store.name}; "
                    "wait for it, or use MongoDB for several workers."
                )

    def enter(self, run: Run, sites: list[str], lease: float) -> None:
        self._run = run.number
        with self._store.transaction() as db:
            db.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (job, number) "
                "DO UPDATE SET sites = excluded.sites, active_at = excluded.active_at, output = excluded.output",
                (self._job, *astuple(run)),
            )
            db.execute("UPDATE sites SET wanted = 0 WHERE job = ?", (self._job,))
            db.executemany(
                "INSERT INTO sites (job, site, position, wanted, delivered) VALUES (?1, ?2, ?3, ?4, ?4 - 1) "
                "ON CONFLICT (job, site) DO UPDATE SET position = excluded.position, wanted = excluded.wanted",
                ((self._job, site, position, run.number) for position, site in enumerate(sites)),
            )

    def unfinished(self, at_most: int) -> int:
        return len(self._select(f"SELECT 1 {_WAITING} LIMIT ?3", self._run, at_most))

    def claim(self, held: Collection[str], limit: int) -> list[Claim]:
        query = f"SELECT site, reserved * (reserved_in = ?2) {_WAITING} ORDER BY finished, position LIMIT ?3"
        return [Claim(*row) for row in self._select(query, self._run, len(held) + limit) if row[0] not in held][:limit]

    def load(self, site: str) -> Saved:
        query = "SELECT entries, (SELECT count(*) FROM journal WHERE job = ?1 AND site = ?2) FROM sites"
        [(written, found)] = self._select(f"{query} WHERE job = ?1 AND site = ?2", site)
        missing = [journal.DAMAGED] if found < written else []
        return journal.replay(chain(missing, self._entries(site, "ASC")), self._run)

    def delivered(self, site: str) -> int:
        return int(self._select(f"SELECT delivered FROM sites WHERE {_SITE}", site)[0][0])

    def look_up(self, keys: list[str]) -> dict[str, Stored]:
        clauses = "WHERE job = ? AND key IN (SELECT value FROM json_each(?))"
        return dict(self._store.find(clauses, self._job, json.dumps(keys)))

    def site_records(self, site: str, after: str, runs: range) -> list[tuple[str, Record]]:
        clauses = f"INDEXED BY records_of_site WHERE {_SITE} AND key > ? AND run >= ? AND run < ? ORDER BY key LIMIT ?"
        found = self._store.find(clauses, self._job, site, after, runs.start, runs.stop, PAGE)
        return [(key, stored.record) for key, stored in found]

    def reserve(self, site: str, requests: int) -> bool:
        with self._store.transaction() as db:
            query = f"UPDATE sites SET reserved = ?, reserved_in = ? WHERE {_SITE}"
            db.execute(query, (requests, self._run, self._job, site))
        return True

    def save(self, checkpoints: list[Checkpoint]) -> set[str]:
        with self._store.transaction() as db:
            for checkpoint in checkpoints:
                self._save_rows(db, checkpoint.result.key, checkpoint.rows)
                self._save_result(db, checkpoint.result, checkpoint.finished)
                self._save_state(db, checkpoint)
            db.execute(
                "UPDATE runs SET active_at = ? WHERE job = ? AND number = ?", (timestamp(), self._job, self._run)
            )
        return set()

    def end_run(self) -> list[SiteRun]:
        unreached = [SiteRun.unreached(site) for (site,) in self._select(f"SELECT site {_WAITING}", self._run)]
        with self._store.transaction() as db:
            for result in unreached:
                self._save_result(db, result, finished=True)
            db.execute("UPDATE runs SET ended_at = ? WHERE job = ? AND number = ?", (timestamp(), self._job, self._run))
        return unreached

    def close(self) -> None:
        self._lock.release()

    def _select(self, query: str, *values: object) -> list[Any]:
        return list(self._store.select(query, self._job, *values))

    def _entries(self, site: str, order: str) -> Iterator[bytes]:
        query = f"SELECT CAST(entry AS BLOB) FROM journal WHERE {_SITE} ORDER BY number {order}"
        with self._store.using():
            yield from (entry for (entry,) in self._store.db.execute(query, (self._job, site)))

    def _save_rows(self, db: Connection, site: str, rows: list[RecordRow]) -> None:
        records = ((self._job, row.key, site, self._run, row.changed_at, row.gone, row.record) for row in rows)
        db.executemany("REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", records)
        offers = ((self._job, self._run, row.key, row.history) for row in rows if row.history)
        db.executemany("REPLACE INTO history VALUES (?, ?, ?, ?)", offers)
        self._store.log_changes(self._job, ((row.key, change) for row in rows if (change := row.logged_change)))

    def _save_result(self, db: Connection, result: SiteRun, finished: bool) -> None:
        values = (self._job, self._run, result.key, json.dumps(asdict(result)))
        db.execute("REPLACE INTO outcomes VALUES (?, ?, ?, ?)", values)
        if finished and self._run > 1:
            self._mark_unchecked(db, result.key)

    def _mark_unchecked(self, db: Connection, site: str) -> None:
        after, delivered = "", self.delivered(site)
        while page := self.site_records(site, after, range(self._run)):
            rows = (
                (as_json(unchecked(record)), self._job, key)
                for key, record in page
                if record["change"] not in ("gone", "unchecked") and not is_undelivered(record, delivered)
            )
            db.executemany("UPDATE records SET record = ? WHERE job = ? AND key = ?", rows)
            after = page[-1][0]

    def _save_state(self, db: Connection, checkpoint: Checkpoint) -> None:
        site = (self._job, checkpoint.result.key)
        insert = "INSERT INTO journal (job, site, entry) VALUES (?, ?, ?)"
        db.execute(insert, (*site, checkpoint.state))
        db.execute(
            f"UPDATE sites SET entries = entries + 1, size = size + ? WHERE {_SITE}", (len(checkpoint.state), *site)
        )
        if checkpoint.finished:
            db.execute(f"UPDATE sites SET finished = ? WHERE {_SITE}", (self._run, *site))
        sizes = db.execute(f"SELECT entries, size, compacted_size FROM sites WHERE {_SITE}", site).fetchone()
        if checkpoint.finished or journal.is_overgrown(*sizes):
            run = journal.NO_RUN if checkpoint.finished else self._run
            entries = list(journal.compact(self._entries(checkpoint.result.key, "DESC"), run))
            db.execute(f"DELETE FROM journal WHERE {_SITE}", site)
            db.executemany(insert, ((*site, entry) for entry in entries))
            size = sum(map(len, entries))
            query = f"UPDATE sites SET entries = ?, size = ?, compacted_size = ? WHERE {_SITE}"
            db.execute(query, (len(entries), size, size, *site))
