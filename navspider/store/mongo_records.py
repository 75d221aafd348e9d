"""The records, history and outcomes of one job in MongoDB. Writing them twice changes nothing."""

import json
import zlib
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from pymongo import DeleteMany, ReplaceOne

from navspider.items import COMMON_FIELDS
from navspider.store.data import Row, Stored
from navspider.store.mongo_database import MongoDatabase
from navspider.store.mongo_documents import Document, fits, to_document, to_record

# Left to itself, the server sends 16 MB at a time, which is over 100 MB once decoded.
BATCH = 1_000

_BESIDE_OVERFLOW = {*COMMON_FIELDS, "input"} - {"previous"}


class MongoRecords:
    def __init__(self, database: MongoDatabase, job: str) -> None:
        self._database = database
        self._job = job

    def write(self, run: int, sites: list[tuple[Document, list[Row]]]) -> None:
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
                    history.append(ReplaceOne(key | {"run": run}, offer, upsert=True))
        for collection, requests in {"records": records, "history": history, "outcomes": outcomes}.items():
            self._database.upsert(collection, requests)
        self._database.upsert("blobs", outdated)

    def find(self, query: dict[str, Any], limit: int = 0, ordered: bool = True) -> Iterator[tuple[str, Stored]]:
        cursor = self._database.db.records.find(
            {"job": self._job, **query}, {"_id": 0, "seed": 0}, limit=limit, batch_size=BATCH
        )
        for document in cursor.sort(["seed", "key"]) if ordered else cursor:
            record = to_record(document)
            key, changed_at = record.pop("key"), record.pop("changed_at")
            if "overflow" in record:
                record = json.loads(zlib.decompress(self._database.get_blob(record["overflow"])))
            yield key, Stored(record, changed_at)

    def _document(self, row: Row, seed: str, run: int) -> Document:
        record = json.loads(row.record)
        own = {"key": row.key, "seed": seed, "changed_at": row.changed_at}
        document = to_document(record | own)
        if fits(document):
            return document
        data = zlib.compress(row.record.encode())
        name = f"{run:09}-{blake2b(data, digest_size=16).hexdigest()}"
        self._database.put_blobs(self._job, [(name, f"record {row.key}", data)])
        return {name: value for name, value in document.items() if name in _BESIDE_OVERFLOW or name in own} | {
            "overflow": name
        }
