"""The MongoDB database: its collections, how it is opened, and what its errors mean."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from pymongo import IndexModel, MongoClient, ReadPreference, ReplaceOne, WriteConcern
from pymongo.errors import BulkWriteError, ConnectionFailure, OperationFailure, PyMongoError, WriteConcernError

from navspider.store.mongo_documents import Document
from navspider.store.store import FORMAT, StoreAway, StoreError, check_format

DEFAULT_DATABASE = "navspider"
PART_BYTES = 8_000_000
TIMEOUTS = {"serverSelectionTimeoutMS": 5_000, "connectTimeoutMS": 5_000, "socketTimeoutMS": 60_000}

_INVALID_URI = "The store's MongoDB URI is not valid: check its host and options, and percent-encode its password."
_DUPLICATE_KEY = 11000
# The server is shutting down, or is no longer the primary.
_PASSING = {89, 91, 189, 262, 10107, 11600, 11601, 11602, 13435, 13436, 43}

_Indexes = dict[str, list[tuple[str, ...]]]
UNIQUE_INDEXES: _Indexes = {
    "runs": [("job", "number")],
    "sites": [("job", "site")],
    "outcomes": [("job", "run", "key")],
    "records": [("job", "key"), ("job", "id", "input")],
    "history": [("job", "run", "key")],
    "blobs": [("blob", "part")],
}
INDEXES: _Indexes = {
    "sites": [("job", "wanted", "owner", "finished", "position"), ("owner",)],
    "records": [("job", "seed", "key")],
    "blobs": [("job", "of")],
}


class MongoDatabase:
    def __init__(self, uri: str, write: bool) -> None:
        scheme, _, rest = uri.partition("://")
        login, _, address = rest.rpartition("@")
        self._secrets = {*login.split(":", 1), *re.findall(r"(?i)(?:password|token)[=:]([^&,]+)", rest)} - {""}
        self.name = f"{scheme}://{address.partition('?')[0]}" if "?" not in login else "MongoDB"
        logging.getLogger("pymongo").setLevel(logging.WARNING)  # it would log every document
        timeouts: dict[str, Any] = {name: ms for name, ms in TIMEOUTS.items() if name.lower() not in uri.lower()}
        if "/" in login and "?" not in login:  # pymongo would take a piece of the password for the host
            raise StoreError(_INVALID_URI)
        try:
            with warnings.catch_warnings(action="error", category=UserWarning):
                self.client: MongoClient[Document] = MongoClient(uri, tz_aware=True, **timeouts)
            # A checkpoint that was acknowledged and then lost would leave a gap in the journal.
            durable = WriteConcern("majority", j=True)
            self.db = self.client.get_default_database(DEFAULT_DATABASE, None, ReadPreference.PRIMARY, durable)
        except (PyMongoError, ValueError, OSError, UserWarning):  # their messages may quote a part of the password
            raise StoreError(_INVALID_URI) from None
        try:
            with self.using():
                self._prepare(write)
        except StoreError:
            self.client.close()
            raise

    @contextmanager
    def using(self) -> Iterator[None]:
        try:
            yield
        except PyMongoError as error:
            raise self._explained(error) from None

    def put_blobs(self, job: str, blobs: Iterable[tuple[str, str, bytes]]) -> None:
        """Each has a name, what it is a part `of`, and bytes of any length."""
        requests = []
        for name, of, data in blobs:
            for part, start in enumerate(range(0, len(data), PART_BYTES)):
                key = {"blob": name, "part": part}
                document = key | {"job": job, "of": of, "data": data[start : start + PART_BYTES]}
                requests.append(ReplaceOne(key, document, upsert=True))
        self.upsert("blobs", requests)

    def get_blob(self, name: str) -> bytes:
        return b"".join(part["data"] for part in self.db.blobs.find({"blob": name}).sort("part"))

    def upsert(self, collection: str, requests: list[Any]) -> None:
        """A duplicate key means that another worker, or a later run, has written that document."""
        try:
            if requests:
                self.db[collection].bulk_write(requests, ordered=False)
        except BulkWriteError as error:
            faults = [*error.details["writeErrors"], *error.details["writeConcernErrors"]]
            if fault := next((fault for fault in faults if fault["code"] != _DUPLICATE_KEY), None):
                raise OperationFailure(fault["errmsg"], fault["code"]) from None

    def _prepare(self, write: bool) -> None:
        marker: Mapping[str, Any] | None = self.db.navspider.find_one({"_id": "format"})
        if marker:
            check_format(f"The store {self.name}", marker["version"])
        elif not write:
            raise StoreError(f"There is no navspider store at {self.name}.")
        else:
            for indexes, unique in ((UNIQUE_INDEXES, True), (INDEXES, False)):
                for collection, keys in indexes.items():
                    self.db[collection].create_indexes([IndexModel(list(one), unique=unique) for one in keys])
            self.upsert("navspider", [ReplaceOne({"_id": "format"}, {"version": FORMAT}, upsert=True)])

    def _explained(self, error: PyMongoError) -> StoreError:
        if isinstance(error, ConnectionFailure | WriteConcernError) or getattr(error, "code", None) in _PASSING:
            cause = " over TLS" if "SSL" in str(error) else ""
            return StoreAway(f"MongoDB at {self.name} cannot be reached{cause}.")
        message = str(error).partition(", full error")[0].partition(" to execute command")[0].rstrip(".")[:300]
        for secret in self._secrets:
            message = message.replace(secret, "...").replace(unquote(secret), "...")
        return StoreError(f"MongoDB at {self.name} refused: {message}.")
