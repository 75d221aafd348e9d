"""Writes one job to MongoDB, as one worker of possibly many.

A standalone server has no transactions. So a checkpoint is first written as two blobs that nothing refers to, and one
update of the site's document, which only its owner can make, commits both. Only then are its records copied into their
collection; if the worker dies there, the site's next owner copies them.
"""

import json
import logging
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from pymongo import UpdateOne

from navspider.items import Record
from navspider.store import journal
from navspider.store.data import Checkpoint, Claim, RecordRow, Run, SiteRun, Stored
from navspider.store.interface import PAGE
from navspider.store.mongo_database import MongoDatabase
from navspider.store.mongo_documents import Document, to_document
from navspider.store.mongo_records import MongoRecords
from navspider.store.mongo_workers import LeasedSession
from navspider.store.state import Saved

logger = logging.getLogger(__name__)


class MongoSession(LeasedSession):
    def __init__(self, database: MongoDatabase, job: str) -> None:
        super().__init__(database, job)
        self._records = MongoRecords(database, job)

    def enter(self, run: Run, sites: list[str], lease: float) -> None:
        self._run, self._lease = run.number, lease
        self.rejoin()
        with self._database.using():
            first = to_document(asdict(run))
            latest = {name: first.pop(name) for name in ("sites", "active_at", "output")}
            self._database.upsert("runs", [UpdateOne(self._this_run, {"$setOnInsert": first, "$set": latest}, True)])
            listed = {site["site"] for site in self._db.sites.find({"job": self._job, "wanted": run.number}, ["site"])}
            blank: Document = {"finished": 0, "owner": None, "journal": [], "size": 0, "compacted_size": 0}
            blank["delivered"] = run.number - 1
            requests = [
                UpdateOne(
                    self._site(site), {"$setOnInsert": blank, "$set": {"wanted": run.number, "position": n}}, True
                )
                for n, site in enumerate(sites)
                if site not in listed
            ]
            requests += [UpdateOne(self._site(site), {"$set": {"wanted": 0}}) for site in listed - set(sites)]
            self._database.upsert("sites", requests)

    def unfinished(self, at_most: int) -> int:
        with self._database.using():
            return self._db.sites.count_documents(self._waiting, limit=at_most)

    def claim(self, held: Collection[str], limit: int) -> list[Claim]:
        """A site of ours that is not `held` was claimed by a call whose answer got lost."""
        me = self._worker
        with self._database.using():
            mine = self._waiting | {"owner": me, "site": {"$nin": list(held)}}
            sites = list(self._db.sites.find(mine, {"journal": 0}))
            free, order = self._waiting | {"owner": None}, [("finished", 1), ("position", 1)]
            while len(sites) < limit and (
                site := self._db.sites.find_one_and_update(free, {"$set": {"owner": me}}, {"journal": 0}, order)
            ):
                sites.append(site)
        return [Claim(site["site"], site["reserved"] if site.get("reserved_in") == self._run else 0) for site in sites]

    def load(self, site: str) -> Saved:
        with self._database.using():
            document = self._db.sites.find_one(self._site(site)) or {}
            self._copy_pending(document)
            return journal.replay(map(self._database.get_blob, document["journal"]), self._run)

    def delivered(self, site: str) -> int:
        with self._database.using():
            return int((self._db.sites.find_one(self._site(site), ["delivered"]) or {}).get("delivered", 0))

    def look_up(self, keys: list[str]) -> dict[str, Stored]:
        with self._database.using():
            return dict(self._records.find({"key": {"$in": keys}}, ordered=False))

    def site_records(self, site: str, after: str, runs: range) -> list[tuple[str, Record]]:
        with self._database.using():
            query = {"seed": site, "key": {"$gt": after}, "run": {"$gte": runs.start, "$lt": runs.stop}}
            return [(key, stored.record) for key, stored in self._records.find(query, PAGE)]

    def reserve(self, site: str, requests: int) -> bool:
        with self._database.using():
            return self._update_own(site, {"$set": {"reserved": requests, "reserved_in": self._run}})

    def save(self, checkpoints: list[Checkpoint]) -> set[str]:
        with self._database.using():
            results = {checkpoint.id: asdict(checkpoint.result) for checkpoint in checkpoints}
            sites = self._commit(checkpoints, results)
            ours = [one for one in checkpoints if one.result.key in sites]
            self._records.write(self._run, [(results[one.id], one.rows) for one in ours])
            self._db.blobs.delete_many({"blob": {"$in": [f"{one.id} records" for one in ours]}})
            self._records.mark_unchecked([sites[one.result.key] for one in ours if one.finished], self._run)
            for checkpoint in ours:
                self._compact(sites[checkpoint.result.key], checkpoint.finished)
            self._db.runs.update_one(self._this_run, {"$set": {"active_at": datetime.now(UTC)}})
        return {one.result.key for one in checkpoints} - sites.keys()

    def end_run(self) -> list[SiteRun]:
        with self._database.using():
            sites = list(self._db.sites.find(self._waiting, ["site", "delivered", "pending"]))
            for site in sites:  # one that a killed worker left may never get another owner
                with suppress(journal.DamagedJournal):
                    self._copy_pending(site)
            self._records.mark_unchecked(sites, self._run)
            unreached = [SiteRun.unreached(site["site"]) for site in sites]
            self._records.write(self._run, [(asdict(result), []) for result in unreached])
            self._db.runs.update_one(self._this_run | {"ended_at": None}, {"$set": {"ended_at": datetime.now(UTC)}})
        return unreached

    @property
    def _this_run(self) -> Document:
        return {"job": self._job, "number": self._run}

    @property
    def _waiting(self) -> Document:
        return {"job": self._job, "wanted": self._run, "finished": {"$lt": self._run}}

    def _site(self, site: str) -> Document:
        return {"job": self._job, "site": site}

    def _own(self, site: str) -> Document:
        return self._site(site) | {"owner": self._worker}

    def _update_own(self, site: str, update: Document) -> bool:
        return self._db.sites.update_one(self._own(site), update).matched_count == 1

    def _commit(self, checkpoints: list[Checkpoint], results: dict[str, Document]) -> dict[str, Document]:
        """The documents of the sites that are still ours, by key."""
        blobs, commits = [], []
        for one in checkpoints:
            site, pending = one.result.key, f"{one.id} records"
            data = json.dumps({"run": self._run, "result": results[one.id], "rows": one.rows}).encode()
            blobs += [(one.id, f"site {site}", one.state), (pending, f"site {site}", zlib.compress(data, level=1))]
            update = {"$push": {"journal": one.id}, "$inc": {"size": len(one.state)}, "$set": {"pending": pending}}
            commits.append(UpdateOne(self._own(site) | {"pending": {"$ne": pending}}, update))
        self._database.put_blobs(self._job, blobs)
        self._database.upsert("sites", commits)
        ours = {"owner": self._worker, "site": {"$in": [one.result.key for one in checkpoints]}}
        sizes = {"site": 1, "delivered": 1, "size": 1, "compacted_size": 1, "entries": {"$size": "$journal"}}
        return {site["site"]: site for site in self._db.sites.find(ours, sizes)}

    def _copy_pending(self, site: Document) -> None:
        """The records of the site's last checkpoint, if its worker died before it had copied them."""
        if data := "pending" in site and self._database.get_blob(site["pending"]):
            try:
                pending = json.loads(zlib.decompress(data))
            except (zlib.error, ValueError):  # the journal tells of records that were never stored
                raise journal.DamagedJournal from None
            logger.debug("Storing the last checkpoint's records of %r, which its worker left pending.", site["site"])
            self._records.write(pending["run"], [(pending["result"], [_row(row) for row in pending["rows"]])])

    def _compact(self, site: Document, finished: bool) -> None:
        """A finished site's journal shrinks to its lasting tables, in the same update that marks it as finished."""
        if not finished and not journal.is_overgrown(site["entries"], site["size"], site["compacted_size"]):
            return
        key, of = site["site"], f"site {site['site']}"
        # Listed before the update that proves the site ours, so that none of them can be a later owner's.
        old = self._db.blobs.distinct("blob", {"job": self._job, "of": of})
        names = (self._db.sites.find_one(self._site(key)) or {})["journal"]
        entries = journal.compact(
            map(self._database.get_blob, reversed(names)), journal.NO_RUN if finished else self._run
        )
        new, size = [], 0
        for entry in entries:
            new.append(uuid4().hex)
            size += len(entry)
            self._database.put_blobs(self._job, [(new[-1], of, entry)])
        fields = {"journal": new, "size": size, "compacted_size": size} | ({"finished": self._run} if finished else {})
        if self._update_own(key, {"$set": fields}):
            self._db.blobs.delete_many({"blob": {"$in": old}})


def _row(saved: list[Any]) -> RecordRow:
    """One that was left pending in format 1 lacks its entry for the log of changes."""
    return RecordRow(*saved) if len(saved) == len(RecordRow._fields) else RecordRow.of(json.loads(saved[3]), saved[1])
