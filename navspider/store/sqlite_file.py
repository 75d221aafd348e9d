"""The SQLite file: its tables, how it is opened, and what its errors mean."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from navspider.store.base import FORMAT, StoreAway, StoreError, check_format
from navspider.store.sqlite_records import SqliteRecords

APPLICATION_ID = int.from_bytes(b"NAVS")
BUSY_SECONDS = 20  # other jobs write to the same file

# A new store is made in format 1 and then migrated, so that new and old stores cannot differ.
TABLES = (
    """runs (job TEXT, number INTEGER, target TEXT, scope TEXT, sites TEXT, started_at TEXT, active_at TEXT,
        ended_at TEXT, PRIMARY KEY (job, number))""",
    """sites (job TEXT, site TEXT, position INTEGER, wanted INTEGER, finished INTEGER DEFAULT 0,
        reserved INTEGER DEFAULT 0, reserved_in INTEGER DEFAULT 0, entries INTEGER DEFAULT 0, size INTEGER DEFAULT 0,
        compacted_size INTEGER DEFAULT 0, PRIMARY KEY (job, site))""",
    "outcomes (job TEXT, run INTEGER, site TEXT, result TEXT, PRIMARY KEY (job, run, site))",
    "journal (number INTEGER PRIMARY KEY, job TEXT, site TEXT, entry BLOB)",
    """records (job TEXT, key TEXT, site TEXT, run INTEGER, changed_at TEXT, gone INTEGER, record TEXT,
        PRIMARY KEY (job, key))""",
    "history (job TEXT, run INTEGER, key TEXT, offer TEXT, PRIMARY KEY (job, run, key))",
)
INDEXES = (
    "waiting_sites ON sites (job, wanted, finished, position)",
    "journal_of_site ON journal (job, site)",
    "records_of_site ON records (job, site, key)",
)
TO_FORMAT_2 = (
    """CREATE TABLE changes (job TEXT, key TEXT, run INTEGER, changed_at TEXT, change TEXT, previous TEXT,
        earlier_posts INTEGER, PRIMARY KEY (job, key, run))""",
    "ALTER TABLE runs ADD COLUMN output TEXT",
    "ALTER TABLE sites ADD COLUMN delivered INTEGER DEFAULT 0",
    """UPDATE sites SET delivered =
        (SELECT coalesce(max(number), 0) FROM runs WHERE job = sites.job AND ended_at IS NOT NULL)""",
)


class SqliteFile:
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

    @contextmanager
    def using(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise StoreAway(f"The store {self.name} is locked by another program.") from None
            cause = f"{error}, as on a full disk" if code == sqlite3.SQLITE_IOERR else error
            raise StoreError(f"The store {self.name} cannot be used: {cause}.") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.using(), self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield self.db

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
            for table in TABLES:
                db.execute(f"CREATE TABLE {table}")
            for index in INDEXES:
                db.execute(f"CREATE INDEX {index}")
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        if found < 2:
            for statement in TO_FORMAT_2:
                db.execute(statement)
            for (job,) in db.execute("SELECT DISTINCT job FROM runs").fetchall():
                SqliteRecords(db, job).recover_changes()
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
