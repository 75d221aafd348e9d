"""What goes into a store and comes out of it."""

import json
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import blake2b
from time import time
from typing import Any, NamedTuple, Self

from navspider.items import Record
from navspider.store.change_log import Change, is_logged
from navspider.store.history import history_entry
from navspider.store.outcome import Cluster, Outcome, Route, Skipped, Trap, Unread

as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def timestamp(moment: datetime | None = None) -> str:
    """In UTC and of one length, so that timestamps sort as text."""
    return _written(int(moment.timestamp() if moment else time()))


@lru_cache(maxsize=1)
def _written(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).isoformat()


def is_one_of_several(record_id: object) -> bool:
    """A kind that may find several records on a page puts a hyphen into their ids, and each keeps a row of its own."""
    return "-" in str(record_id)


def key_of(record: Record) -> str:
    """What a record is filed under: its id, or with scope=urls its input, since two inputs may show one product."""
    if "input" not in record:
        return str(record["id"])
    name = f"{record['input']} {record['id']}" if is_one_of_several(record.get("id")) else str(record["input"])
    return blake2b(name.encode(errors="replace"), digest_size=12).hexdigest()


@dataclass(frozen=True)
class Run:
    number: int
    target: str
    scope: str
    sites: str  # a digest of the site keys: the workers of a fleet must agree on them
    started_at: str
    active_at: str
    ended_at: str | None = None
    output: str | None = None  # names the feeds that hold all that the run has stored so far. None: from format 1


@dataclass(frozen=True)
class SiteRun:
    """How one site fared in one run."""

    key: str
    outcome: Outcome
    records: int = 0  # without the gone and the unchecked ones
    filled: dict[str, int] = field(default_factory=dict)  # records with a value, by field
    changes: dict[str, int] = field(default_factory=dict)
    alarm: str | None = None  # why a mass of changes was not believed
    at_limit: bool = False  # a budget or another limit of the user's ended it
    own_items: int = 0  # those of the records that a user's spider made; `filled` leaves them out

    @classmethod
    def unreached(cls, key: str) -> Self:
        outcome = Outcome(key, "partial", "The run was ended before this site had its turn.", 0, 0)
        return cls(key, outcome, at_limit=True)

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        outcome = dict(plain["outcome"])
        lists = {"traps": Trap, "skipped": Skipped, "clusters": Cluster, "routes": Route, "unread": Unread}
        for name, kind in lists.items():
            outcome[name] = [kind(**known_to(kind, entry)) for entry in outcome.get(name, [])]
        outcome["curve"] = [tuple(point) for point in outcome.get("curve", [])]
        return cls(**known_to(cls, plain | {"outcome": Outcome(**known_to(Outcome, outcome))}))


def known_to(kind: type[Any], plain: dict[str, Any]) -> dict[str, Any]:
    """Another release may have stored fields that this one lacks."""
    return {one.name: plain[one.name] for one in fields(kind) if one.name in plain}


class Stored(NamedTuple):
    record: Record
    changed_at: str


class RecordRow(NamedTuple):
    """A record on its way into the store, as text, out of reach of later pipelines."""

    key: str
    changed_at: str
    gone: bool
    record: str
    history: str | None
    change: str | None

    @classmethod
    def of(cls, record: Record, changed_at: str, as_compared: Record | None = None) -> Self:
        """`as_compared` has only this run's change, where the record also repeats one of an earlier run."""
        own = as_compared or record
        entry = history_entry(own)
        change = as_json(Change.of(own, changed_at)) if is_logged(own) else None
        history = as_json(entry) if entry else None
        return cls(key_of(record), changed_at, record["change"] == "gone", as_json(record), history, change)

    @property
    def logged_change(self) -> Change | None:
        return Change(*json.loads(self.change)) if self.change else None


@dataclass(frozen=True)
class Checkpoint:
    """All that happened on one site since its last checkpoint. It is stored whole or not at all."""

    id: str  # saving it again, after an answer was lost, changes nothing
    state: bytes  # a journal entry
    rows: list[RecordRow]
    result: SiteRun
    finished: bool = False


@dataclass(frozen=True)
class Claim:
    site: str
    reserved: int  # as many requests as this may have been sent in this run
