"""Keeps records, their history and the state of crawls, in SQLite or MongoDB."""

import re
import warnings
from os import PathLike

from navspider.errors import UserError
from navspider.store.interface import Store


def open_store(location: str | PathLike[str], *, write: bool = False) -> Store:
    """A path or a MongoDB URI. Only a store opened to `write` is created if it is missing."""
    location = str(location).strip()
    if location.lower().startswith(("mongodb://", "mongodb+srv://")):
        with warnings.catch_warnings(action="ignore"):  # pymongo's own imports are deprecated in cryptography
            from navspider.store.mongo_store import MongoStore

        return MongoStore(location, write)
    if not location or re.match(r"[\w+]{2,}:/|mongodb:", location):
        raise UserError("The store must be a file's path or a URI that begins with mongodb://.")
    from navspider.store.sqlite_store import SqliteStore

    return SqliteStore(location, write)
