"""Reads a store in MongoDB, which a fleet of workers may share."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from navspider.items import HISTORY_FIELDS, Record
from navspider.store.data import Run, SiteRun, known_to, timestamp
from navspider.store.mongo_database import MongoDatabase
from navspider.store.mongo_documents import to_record
from navspider.store.mongo_records import MongoRecords
from navspider.store.mongo_session import MongoSession
from navspider.store.store import Session, Store


class MongoStore(Store):
    def __init__(self, uri: str, write: bool) -> None:
        self._database = MongoDatabase(uri, write)
        self._db = self._database.db
        self.name = self._database.name

    def jobs(self) -> list[str]:
        with self._database.using():
            return sorted(self._db.runs.distinct("job"))

    def runs(self, job: str) -> list[Run]:
        with self._database.using():
            return [Run(**known_to(Run, to_record(run))) for run in self._db.runs.find({"job": job}).sort("number")]

    def site_runs(self, job: str, run: int) -> list[SiteRun]:
        with self._database.using():
            return [SiteRun.from_plain(one) for one in self._db.outcomes.find({"job": job, "run": run}).sort("key")]

    def records(self, job: str, *, gone: bool = False, since: datetime | None = None) -> Iterator[Record]:
        query: dict[str, Any] = {} if gone else {"change": {"$ne": "gone"}}
        if since:
            query["changed_at"] = {"$gte": datetime.fromisoformat(timestamp(since))}
        with self._database.using():
            for _, stored in MongoRecords(self._database, job).find(query):
                yield stored.record

    def record_types(self, job: str) -> list[str]:
        with self._database.using():
            return sorted(self._db.records.distinct("type", {"job": job}))

    def history(self, job: str) -> Iterator[Record]:
        with self._database.using():
            for offer in map(to_record, self._db.history.find({"job": job}).sort(["run", "key"])):
                yield {name: offer.get(name) for name in HISTORY_FIELDS}

    def session(self, job: str) -> Session:
        return MongoSession(self._database, job)

    def close(self) -> None:
        self._database.client.close()
