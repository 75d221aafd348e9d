"""The default store: one SQLite file, which several jobs may share."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from navspider.items import Record
from navspider.store.change_log import Change
from navspider.store.data import Run, SiteRun, Stored, as_json
from navspider.store.format_1 import with_checked_at
from navspider.store.interface import FORMAT, Session, Store, StoreError, StoreUnavailable, check_format
from navspider.store.sqlite_session import SqliteSession

APPLICATION_ID = int.from_bytes(b"NAVS")
BUSY_SECONDS = 20  # other jobs write to the same file

# A new store is made in format 1 and then migrated, so that new and old stores cannot differ.
FORMAT_1 = (
    """CREATE TABLE runs (job TEXT, number INTEGER, target TEXT, scope TEXT, sites TEXT, started_at TEXT,
        active_at TEXT, ended_at TEXT, PRIMARY KEY (job, number))""",
    """CREATE TABLE sites (job TEXT, site TEXT, position INTEGER, wanted INTEGER, finished INTEGER DEFAULT 0,
        reserved INTEGER DEFAULT 0, reserved_in INTEGER DEFAULT 0, entries INTEGER DEFAULT 0, size INTEGER DEFAULT 0,
        compacted_size INTEGER DEFAULT 0, PRIMARY KEY (job, site))""",
    "CREATE TABLE outcomes (job TEXT, run INTEGER, site TEXT, result TEXT, PRIMARY KEY (job, run, site))",
    "CREATE TABLE journal (number INTEGER PRIMARY KEY, job TEXT, site TEXT, entry BLOB)",
    """CREATE TABLE records (job TEXT, key TEXT, site TEXT, run INTEGER, changed_at TEXT, gone INTEGER, record TEXT,
        PRIMARY KEY (job, key))""",
    "CREATE TABLE history (job TEXT, run INTEGER, key TEXT, offer TEXT, PRIMARY KEY (job, run, key))",
    "CREATE INDEX waiting_sites ON sites (job, wanted, finished, position)",
    "CREATE INDEX journal_of_site ON journal (job, site)",
    "CREATE INDEX records_of_site ON records (job, site, key)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
TO_FORMAT_2 = (
    """CREATE TABLE changes (job TEXT, key TEXT, run INTEGER, changed_at TEXT, change TEXT, previous TEXT,
        earlier_posts INTEGER, PRIMARY KEY (job, key, run))""",
    "ALTER TABLE runs ADD COLUMN output TEXT",
    "ALTER TABLE sites ADD COLUMN delivered INTEGER DEFAULT 0",
    """UPDATE sites SET delivered =
        (SELECT coalesce(max(number), 0) FROM runs WHERE job = sites.job AND ended_at IS NOT NULL)""",
)


class SqliteStore(Store):
    def __init__(self, location: str, write: bool) -> None:
        self.name = location
        try:
            self.path = Path(location).expanduser().resolve()
            if write:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            elif not self.path.is_file():
                raise StoreError(f"There is no store at {location}.")
        except (OSError, RuntimeError, ValueError) as error:
            raise StoreError(f"The store {location} cannot be used: {getattr(error, 'strerror', error)}.") from None
        with self.using():
            uri = f"{self.path.as_uri()}?mode={'rwc' if write else 'rw'}"
            self.db = sqlite3.connect(
                uri, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
            try:
                self._prepare(write)
            except Exception:
                self.db.close()
                raise

    def jobs(self) -> list[str]:
        return [job for (job,) in self.select("SELECT DISTINCT job FROM runs ORDER BY job")]

    def runs(self, job: str) -> list[Run]:
        return [Run(*row) for _, *row in self.select("SELECT * FROM runs WHERE job = ? ORDER BY number", job)]

    def sites(self, job: str) -> list[str]:
        return [site for (site,) in self.select("SELECT site FROM sites WHERE job = ? ORDER BY site", job)]

    def site_runs(self, job: str, run: int, sites: Collection[str] | None = None) -> list[SiteRun]:
        query = "SELECT result FROM outcomes WHERE job = ? AND run = ?"
        if sites is None:
            rows = self.select(f"{query} ORDER BY site", job, run)
        else:
            rows = (row for site in sorted(sites) for row in self.select(f"{query} AND site = ?", job, run, site))
        return [SiteRun.from_plain(json.loads(result)) for (result,) in rows]

    def stored(self, job: str, *, gone: bool = False, since: str = "") -> Iterator[tuple[str, Stored]]:
        return self.find("WHERE job = ? AND gone <= ? AND changed_at >= ? ORDER BY site, key", job, gone, since)

    def mark_delivered(self, job: str, run: int, sites: Collection[str]) -> None:
        with self.transaction() as db:
            query = "UPDATE sites SET delivered = max(delivered, ?) WHERE job = ? AND site = ?"
            db.executemany(query, ((run, job, site) for site in sites))

    def mark_output(self, job: str, run: int, output: str) -> None:
        with self.transaction() as db:
            db.execute("UPDATE runs SET output = ? WHERE job = ? AND number = ?", (output, job, run))

    def session(self, job: str) -> Session:
        return SqliteSession(self, job)

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def using(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise StoreUnavailable(f"The store {self.name} is locked by another program.") from None
            cause = f"{error}, as on a full disk" if code == sqlite3.SQLITE_IOERR else error
            raise StoreError(f"The store {self.name} cannot be used: {cause}.") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.using(), self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield self.db

    def select(self, query: str, *values: object) -> Iterator[Any]:
        with self.using():
            cursor = self.db.execute(query, values)
            while rows := cursor.fetchmany(100):
                yield from rows

    def find(self, clauses: str, *values: object) -> Iterator[tuple[str, Stored]]:
        for key, text, changed_at in self.select(f"SELECT key, record, changed_at FROM records {clauses}", *values):
            yield key, Stored(with_checked_at(json.loads(text)), changed_at)

    def log_changes(self, job: str, changes: Iterable[tuple[str, Change]]) -> None:
        rows = (
            (job, key, one.run, one.changed_at, one.change, as_json(one.previous), one.earlier_posts)
            for key, one in changes
        )
        self.db.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def _history(self, job: str) -> Iterator[tuple[str, Record]]:
        rows = self.select("SELECT key, offer FROM history WHERE job = ? ORDER BY run, key", job)
        return ((key, json.loads(text)) for key, text in rows)

    def _changes(self, job: str, keys: list[str], since: str) -> dict[str, list[Change]]:
        query = "SELECT * FROM changes WHERE job = ? AND key = ? AND changed_at >= ? ORDER BY run"
        return {
            key: [
                Change(run, changed_at, change, json.loads(previous), earlier_posts)
                for _, _, run, changed_at, change, previous, earlier_posts in self.select(query, job, key, since)
            ]
            for key in keys
        }

    def _prepare(self, write: bool) -> None:
        self.format = self._format(may_be_empty=write)
        if not write:
            return
        self._use_write_ahead_log()
        self.db.execute("PRAGMA synchronous = NORMAL")  # a power cut may undo the last checkpoints, but never a part
        if self.format < FORMAT:
            with self.transaction() as db:
                self._migrate(db, self._format(may_be_empty=True))  # another job may have been quicker
            self.format = FORMAT

    def _migrate(self, db: sqlite3.Connection, found: int) -> None:
        if found < 1:
            for statement in FORMAT_1:
                db.execute(statement)
        if found < 2:
            for statement in TO_FORMAT_2:
                db.execute(statement)
            for job in self.jobs():
                self.log_changes(job, self._recovered_changes(job))
        db.execute(f"PRAGMA user_version = {FORMAT}")

    def _format(self, may_be_empty: bool) -> int:
        """0 for an empty file."""
        application, version, tables = self.db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application == APPLICATION_ID:
            check_format(f"The store {self.name}", version)
        elif tables or not may_be_empty:
            raise StoreError(f"{self.name} is not a navspider store.")
        return int(version) if tables else 0

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for a lock here, and jobs that start together on a new file collide."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
