"""A worker's lease in MongoDB. It has one, for all its sites, and that runs by the server's clock."""

import logging
import socket
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import pymongo
from pymongo.errors import PyMongoError

from navspider.store.interface import Session
from navspider.store.lock import ProcessLock
from navspider.store.mongo_database import MongoDatabase

logger = logging.getLogger(__name__)

RELEASE_SECONDS = 3  # a lease that cannot be handed back expires by itself


class LeasedSession(Session):
    shared = True

    def __init__(self, database: MongoDatabase, job: str) -> None:
        self._database = database
        self._db = database.db
        self._job = job
        self._run = 0
        self._lease = 0.0  # in seconds
        self._worker = ""
        self._lock: ProcessLock | None = None

    def rejoin(self) -> None:
        """Under a new name, so that nothing that was meant for the old one can touch it."""
        with self._database.using():
            self._leave()
            self._worker = uuid4().hex
            self._lock = ProcessLock(_lock_path(self._worker))
            with suppress(sqlite3.Error):  # without it, others merely wait for the lease to expire
                self._lock.acquire()
            about = {"job": {"$literal": self._job}, "run": self._run, "host": socket.gethostname()}
            self._db.workers.update_one({"_id": self._worker}, [{"$set": about | self._expiry}], upsert=True)

    def renew(self) -> bool:
        mine = {"_id": self._worker, "dead": {"$exists": False}}
        with self._database.using():
            return self._db.workers.update_one(mine, [{"$set": self._expiry}]).matched_count == 1

    def colleagues(self, run: int) -> int:
        others = {"job": self._job, "_id": {"$ne": self._worker}}
        expired = {"$lt": ["$expires", "$$NOW"]}
        alive = 0
        with self._database.using():
            for other in self._db.workers.find(others, {"run": 1, "dead": 1, "expired": expired}):
                name = other["_id"]
                if other.get("dead") or _died_here(name) or (other["expired"] and self._declare_dead(name, expired)):
                    logger.debug("Freeing the sites of worker %r: its process or its lease has ended.", name)
                    self._remove(name)
                else:
                    alive += other["run"] == run
        return alive

    def close(self) -> None:
        with suppress(PyMongoError), pymongo.timeout(RELEASE_SECONDS):
            self._leave()

    def _leave(self) -> None:
        if self._worker:
            self._remove(self._worker)
        if self._lock:
            self._lock.release()

    @property
    def _expiry(self) -> dict[str, object]:
        return {"expires": {"$add": ["$$NOW", int(self._lease * 1000)]}}

    def _declare_dead(self, name: str, condition: object) -> bool:
        """It may be renewing its lease at this very moment: only one of us succeeds."""
        still_so = {"_id": name, "$expr": condition}
        return self._db.workers.update_one(still_so, {"$set": {"dead": True}}).matched_count == 1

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
