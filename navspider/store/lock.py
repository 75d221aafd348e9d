"""A lock between the processes of one machine, which ends with its process however that ends."""

import sqlite3
from contextlib import suppress
from pathlib import Path


class ProcessLock:
    """An exclusive transaction on an empty SQLite file, because that locks alike on every system."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._held: sqlite3.Connection | None = None

    def acquire(self) -> bool:
        connection = sqlite3.connect(self._path, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            connection.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        self._held = connection
        return True

    def release(self) -> None:
        if self._held:
            self._held.close()
            self._held = None
            with suppress(OSError):
                self._path.unlink()
