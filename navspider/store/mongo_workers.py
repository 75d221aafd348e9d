"""The leases of a job's workers. Each has one, for all its sites, and it runs by the server's clock."""

import socket
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from navspider.store.lock import ProcessLock
from navspider.store.mongo_database import MongoDatabase


class MongoWorkers:
    def __init__(self, database: MongoDatabase, job: str) -> None:
        self.me = ""
        self._db = database.db
        self._job = job
        self._lock: ProcessLock | None = None
        self._milliseconds = 0

    def register(self, run: int, lease: float) -> None:
        """Under a new name, so that nothing that was meant for the old one can touch it."""
        self.leave()
        self.me, self._milliseconds = uuid4().hex, int(lease * 1000)
        self._lock = ProcessLock(_lock_path(self.me))
        with suppress(sqlite3.Error):  # without it, others merely wait for the lease to expire
            self._lock.acquire()
        about = {"job": {"$literal": self._job}, "run": run, "host": socket.gethostname(), "expires": self._expiry}
        self._db.workers.update_one({"_id": self.me}, [{"$set": about}], upsert=True)

    def renew(self) -> bool:
        mine = {"_id": self.me, "dead": {"$exists": False}}
        return self._db.workers.update_one(mine, [{"$set": {"expires": self._expiry}}]).matched_count == 1

    def colleagues(self, run: int) -> int:
        others = {"job": self._job, "_id": {"$ne": self.me}}
        expired = {"$lt": ["$expires", "$$NOW"]}
        alive = 0
        for worker in self._db.workers.find(others, {"run": 1, "dead": 1, "expired": expired}):
            name = worker["_id"]
            if worker.get("dead") or _died_here(name) or (worker["expired"] and self._declare_dead(name, expired)):
                self._remove(name)
            else:
                alive += worker["run"] == run
        return alive

    def leave(self) -> None:
        if self.me:
            self._remove(self.me)
        if self._lock:
            self._lock.release()

    @property
    def _expiry(self) -> dict[str, object]:
        return {"$add": ["$$NOW", self._milliseconds]}

    def _declare_dead(self, name: str, condition: object) -> bool:
        """It may be renewing its lease at this very moment: only one of us succeeds."""
        return (
            self._db.workers.update_one({"_id": name, "$expr": condition}, {"$set": {"dead": True}}).matched_count == 1
        )

    def _remove(self, name: str) -> None:
        self._db.sites.update_many({"owner": name}, {"$set": {"owner": None}})
        self._db.workers.delete_one({"_id": name})


def _lock_path(worker: str) -> Path:
    return Path(tempfile.gettempdir(), f"navspider-{worker}.lock")


def _died_here(worker: str) -> bool:
    """A worker that was killed on this machine has left its lock file behind, unlocked: no need to wait for it."""
    if not str(worker).isalnum() or not _lock_path(worker).exists():
        return False
    lock = ProcessLock(_lock_path(worker))
    with suppress(sqlite3.Error):
        if lock.acquire():
            lock.release()
            return True
    return False
