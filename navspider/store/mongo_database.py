"""The MongoDB database: its collections, how it is opened, and what its errors mean."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_plus

from pymongo import IndexModel, MongoClient, ReadPreference, ReplaceOne, WriteConcern
from pymongo.errors import (
    BulkWriteError,
    ConfigurationError,
    ConnectionFailure,
    OperationFailure,
    PyMongoError,
    WriteConcernError,
)

from navspider.store.interface import StoreError, StoreUnavailable
from navspider.store.mongo_documents import Document

DEFAULT_DATABASE = "navspider"
LEAST_VERSION = "4.4"  # the first that takes expressions in a projection
LEAST_WIRE_VERSION = 9  # how that version names itself to a driver
PART_BYTES = 8_000_000
TIMEOUTS = {"serverSelectionTimeoutMS": 5_000, "connectTimeoutMS": 5_000, "socketTimeoutMS": 60_000}

_INVALID_URI = "The store's MongoDB URI is not valid: check its host and options, and percent-encode its password."
_FILE_OPTION = re.compile(r"[?&;](tls\w*File)=([^&;]*)", re.IGNORECASE)
_DUPLICATE_KEY = 11000
# The server is shutting down, or is no longer the primary.
_TEMPORARY = {89, 91, 189, 262, 10107, 11600, 11601, 11602, 13435, 13436, 43}

_Indexes = dict[str, list[tuple[str, ...]]]
UNIQUE_INDEXES: _Indexes = {
    "runs": [("job", "number")],
    "sites": [("job", "site")],
    "outcomes": [("job", "run", "key")],
    "records": [("job", "key"), ("job", "id", "input")],
    "changes": [("job", "key", "run")],
    "history": [("job", "run", "key")],
    "blobs": [("blob", "part")],
}
INDEXES: _Indexes = {
    "sites": [("job", "wanted", "owner", "finished", "position"), ("owner",)],
    "records": [("job", "seed", "key")],
    "blobs": [("job", "of")],
}


class MongoDatabase:
    def __init__(self, uri: str) -> None:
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
        except Exception as error:  # those of the TLS library are of its own classes
            raise StoreError(_fault_in(uri, error)) from None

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

    def create_indexes(self) -> None:
        for indexes, unique in ((UNIQUE_INDEXES, True), (INDEXES, False)):
            for collection, keys in indexes.items():
                self.db[collection].create_indexes([IndexModel(list(one), unique=unique) for one in keys])

    def stored_format(self) -> int:
        """0 for an empty database."""
        with self.using():
            marker = self.db.navspider.find_one({"_id": "format"})
        servers = self.client.topology_description.known_servers
        if any(server.max_wire_version < LEAST_WIRE_VERSION for server in servers):  # older drivers accept them
            raise self._too_old()
        return marker["version"] if marker else 0

    def _explained(self, error: PyMongoError) -> StoreError:
        if isinstance(error, ConfigurationError) and "reports wire version" in str(error):
            return self._too_old()
        if isinstance(error, ConnectionFailure | WriteConcernError) or getattr(error, "code", None) in _TEMPORARY:
            cause = " over TLS" if "SSL" in str(error) else ""
            return StoreUnavailable(f"MongoDB at {self.name} cannot be reached{cause}.")
        message = str(error).partition(", full error")[0].partition(" to execute command")[0].rstrip(".")[:300]
        for secret in self._secrets:
            message = message.replace(secret, "...").replace(unquote(secret), "...")
        return StoreError(f"MongoDB at {self.name} refused: {message}.")

    def _too_old(self) -> StoreError:
        return StoreError(f"MongoDB at {self.name} is too old: navspider needs version {LEAST_VERSION} or newer.")


def _fault_in(uri: str, error: Exception) -> str:
    """In our own words, because the driver's may quote a part of the password."""
    files = _FILE_OPTION.findall(uri.rpartition("@")[2])
    for option, path in files:
        try:
            Path(unquote_plus(path)).open("rb").close()
        except OSError as unreadable:
            return f"The store's {option} {unquote_plus(path)} cannot be read: {unreadable.strerror}."
    if files and ("SSL" in repr(type(error)) or "Private key" in str(error)):
        names = " or ".join(option for option, _ in files)
        return f"The store's {names} is not a certificate in PEM format, or its key's password is wrong."
    return _INVALID_URI
