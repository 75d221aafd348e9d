"""The records, changes, history and outcomes of one job in MongoDB. Writing them twice changes nothing."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from hashlib import blake2b
from itertools import islice
from typing import Any

from pymongo import DeleteMany, ReplaceOne, UpdateMany, UpdateOne

from navspider.items import COMMON_FIELDS, Record, unchecked
from navspider.store.change_log import Change
from navspider.store.data import RecordRow, Stored, as_json
from navspider.store.format_1 import with_checked_at
from navspider.store.mongo_database import MongoDatabase
from navspider.store.mongo_documents import Document, fits, to_document, to_record

# Left to itself, the server sends 16 MB at a time, which is over 100 MB once decoded.
BATCH = 1_000

# MongoDB, or a record's document, has a use of its own for these. A user's field may be called so too.
_RESERVED = {"_id", "key", "seed", "changed_at", "overflow"}
_BESIDE_OVERFLOW = {*COMMON_FIELDS, "input"} - {"previous"}


class MongoRecords:
    def __init__(self, database: MongoDatabase, job: str) -> None:
        self._database = database
        self._job = job

    def write(self, run: int, sites: list[tuple[Document, list[RecordRow]]]) -> None:
        """Each site's result, as plain data, with its rows."""
        records, history, outcomes, outdated = [], [], [], []
        for result, rows in sites:
            of_run = {"job": self._job, "run": run}
            outcomes.append(ReplaceOne(of_run | {"key": result["key"]}, of_run | result, upsert=True))
            for row in rows:
                document = self._document(row, result["key"], run)
                # A worker that stalled must not undo a later run.
                key = {"job": self._job, "key": row.key}
                records.append(ReplaceOne(key | {"run": {"$lte": run}}, document, upsert=True))
                if "overflow" in document:
                    older = {"job": self._job, "of": f"record {row.key}", "blob": {"$lt": f"{run:09}"}}
                    outdated.append(DeleteMany(older))
                if row.history:
                    offer = to_document(json.loads(row.history)) | {"key": row.key}
                    if "variants" in offer and not fits(offer):
                        del offer["variants"]  # the log of changes still has them
                    history.append(ReplaceOne(key | {"run": run}, offer, upsert=True))
        self._database.upsert("records", records)
        self.log((row.key, change) for _, rows in sites for row in rows if (change := row.logged_change))
        self._database.upsert("history", history)
        self._database.upsert("outcomes", outcomes)
        self._database.upsert("blobs", outdated)

    def find(self, query: dict[str, Any], limit: int = 0, ordered: bool = True) -> Iterator[tuple[str, Stored]]:
        cursor = self._database.db.records.find(
            {"job": self._job, **query}, {"_id": 0, "seed": 0}, limit=limit, batch_size=BATCH
        )
        for document in cursor.sort(["seed", "key"]) if ordered else cursor:
            record = to_record(document)
            key, changed_at = record.pop("key"), record.pop("changed_at")
            if "overflow" in record:
                whole = self._overflow(record["overflow"])
                record = unchecked(whole) if record["change"] == "unchecked" else whole
            yield key, Stored(with_checked_at(record), changed_at)

    def mark_unchecked(self, sites: list[Document], run: int) -> None:
        """`sites` are their documents."""
        requests = [
            UpdateMany(
                {"job": self._job, "seed": site["site"], "run": {"$lt": run}, "change": {"$nin": ["gone", "unchecked"]}}
                | {"$or": [{"change": "unchanged"}, {"run": {"$lte": site.get("delivered", 0)}}]},
                {"$set": unchecked({})},
            )
            for site in sites
            if run > 1
        ]
        self._database.upsert("records", requests)

    def history(self) -> Iterator[tuple[str, Record]]:
        entries = self._database.db.history.find({"job": self._job}, batch_size=BATCH).sort(["run", "key"])
        return ((entry["key"], to_record(entry)) for entry in entries)

    def changes(self, keys: list[str], since: str) -> dict[str, list[Change]]:
        query = {"job": self._job, "key": {"$in": keys}, "changed_at": {"$gte": datetime.fromisoformat(since)}}
        found = defaultdict(list)
        for change in map(to_record, self._database.db.changes.find(query, batch_size=BATCH).sort(["key", "run"])):
            if "overflow" in change:
                change["previous"] = self._overflow(change["overflow"])
            found[change["key"]].append(Change(*(change[name] for name in Change._fields)))
        return found

    def log(self, changes: Iterator[tuple[str, Change]]) -> None:
        while requests := [self._log_request(key, change) for key, change in islice(changes, BATCH)]:
            self._database.upsert("changes", requests)

    def _log_request(self, key: str, change: Change) -> UpdateOne:
        document = to_document(change._asdict())
        if change.previous and not fits(document):
            name = self._put_overflow(f"change {key}", change.run, as_json(change.previous))
            document |= {"previous": None, "overflow": name}
        return UpdateOne({"job": self._job, "key": key, "run": change.run}, {"$setOnInsert": document}, upsert=True)

    def _put_overflow(self, of: str, run: int, text: str) -> str:
        data = zlib.compress(text.encode())
        name = f"{run:09}-{blake2b(data, digest_size=16).hexdigest()}"
        self._database.put_blobs(self._job, [(name, of, data)])
        return name

    def _overflow(self, name: str) -> Record:
        whole: Record = json.loads(zlib.decompress(self._database.get_blob(name)))
        return whole

    def _document(self, row: RecordRow, seed: str, run: int) -> Document:
        record = json.loads(row.record)
        own = {"key": row.key, "seed": seed, "changed_at": row.changed_at}
        allowed = {name: value for name, value in record.items() if name not in _RESERVED and name[:1] != "$"}
        document = to_document(allowed | own)
        if not fits(document):
            document = {name: value for name, value in document.items() if name in _BESIDE_OVERFLOW or name in own}
        elif len(allowed) == len(record):
            return document
        return document | {"overflow": self._put_overflow(f"record {row.key}", run, row.record)}
