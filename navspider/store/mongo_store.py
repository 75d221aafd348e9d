"""Reads a store in MongoDB, which a fleet of workers may share."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from pymongo import ReplaceOne

from navspider.items import Record
from navspider.store.change_log import Change
from navspider.store.data import Run, SiteRun, Stored, known_to
from navspider.store.interface import FORMAT, Session, Store, StoreError, check_format
from navspider.store.mongo_database import MongoDatabase
from navspider.store.mongo_documents import to_record
from navspider.store.mongo_records import MongoRecords
from navspider.store.mongo_session import MongoSession


class MongoStore(Store):
    def __init__(self, uri: str, write: bool) -> None:
        self._database = MongoDatabase(uri)
        self._db = self._database.db
        self.name = self._database.name
        try:
            self.format = self._database.stored_format()
            check_format(f"The store {self.name}", self.format)
            if not (self.format or write):
                raise StoreError(f"There is no navspider store at {self.name}.")
            if write and self.format < FORMAT:
                self._migrate()
                self.format = FORMAT
        except StoreError:
            self.close()
            raise

    def jobs(self) -> list[str]:
        with self._database.using():
            return sorted(self._db.runs.distinct("job"))

    def runs(self, job: str) -> list[Run]:
        with self._database.using():
            return [Run(**known_to(Run, to_record(run))) for run in self._db.runs.find({"job": job}).sort("number")]

    def sites(self, job: str) -> list[str]:
        with self._database.using():
            return [site["site"] for site in self._db.sites.find({"job": job}, ["site"]).sort("site")]

    def site_runs(self, job: str, run: int, sites: Collection[str] | None = None) -> list[SiteRun]:
        query = {"job": job, "run": run} | ({} if sites is None else {"key": {"$in": list(sites)}})
        with self._database.using():
            return [SiteRun.from_plain(one) for one in self._db.outcomes.find(query).sort("key")]

    def stored(self, job: str, *, gone: bool = False, since: str = "") -> Iterator[tuple[str, Stored]]:
        query: dict[str, Any] = {} if gone else {"change": {"$ne": "gone"}}
        if since:
            query["changed_at"] = {"$gte": datetime.fromisoformat(since)}
        with self._database.using():
            yield from MongoRecords(self._database, job).find(query)

    def mark_delivered(self, job: str, run: int, sites: Collection[str]) -> None:
        with self._database.using():
            self._db.sites.update_many({"job": job, "site": {"$in": list(sites)}}, {"$max": {"delivered": run}})

    def mark_output(self, job: str, run: int, output: str) -> None:
        with self._database.using():
            self._db.runs.update_one({"job": job, "number": run}, {"$set": {"output": output}})

    def session(self, job: str) -> Session:
        return MongoSession(self._database, job)

    def close(self) -> None:
        self._database.client.close()

    def _history(self, job: str) -> Iterator[tuple[str, Record]]:
        with self._database.using():
            yield from MongoRecords(self._database, job).history()

    def _changes(self, job: str, keys: list[str], since: str) -> dict[str, list[Change]]:
        with self._database.using():
            return MongoRecords(self._database, job).changes(keys, since)

    def _migrate(self) -> None:
        """Each step may be repeated, after a kill or by another worker at the same time."""
        with self._database.using():
            self._database.create_indexes()
            for job in self.jobs():
                last_ended = max((run.number for run in self.runs(job) if run.ended_at), default=0)
                unmarked = {"job": job, "delivered": {"$exists": False}}
                self._db.sites.update_many(unmarked, {"$set": {"delivered": last_ended}})
                MongoRecords(self._database, job).log(self._recovered_changes(job))
            self._database.upsert("navspider", [ReplaceOne({"_id": "format"}, {"version": FORMAT}, upsert=True)])
