"""The log of each record's changes. With the current record, it gives every earlier version.

A record's first appearance is not logged: `first_seen` tells it, and a first run is spared a write for each record.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

from navspider.items import CHANGES, Record


class Change(NamedTuple):
    run: int
    changed_at: str
    change: str  # new, changed or gone
    previous: Record  # the old values of the fields that changed
    earlier_posts: int = 0  # a thread that only grew had so many of its posts, which `previous` does not repeat

    @classmethod
    def of(cls, record: Record, changed_at: str) -> Self:
        previous = dict(record["previous"] or {})
        posts = previous.get("posts") if record["type"] == "thread" else None  # else it is a user's own field
        first_posts = (record.get("posts") or [])[: len(posts)] if posts else []
        has_only_grown = posts and _authors_and_texts(posts) == _authors_and_texts(first_posts)
        earlier_posts = len(previous.pop("posts")) if has_only_grown else 0
        return cls(record["run"], changed_at, record["change"], previous, earlier_posts)


def is_logged(record: Record) -> bool:
    is_first = record["change"] == "new" and record["first_seen"] == record["crawled_at"]
    return record["change"] in CHANGES and not is_first


def is_undelivered(record: Record, delivered: int) -> bool:
    """It tells of a change that the feeds may lack. `delivered` is the last run that they are known to have."""
    return bool(record["change"] in CHANGES and record["run"] > delivered)


def versions(record: Record, changes: list[Change]) -> Iterator[Record]:
    """The record as each change left it, the latest first. `changes` are its last ones, oldest first."""
    for one in reversed(changes):
        previous = one.previous
        if one.earlier_posts:
            previous = previous | {"posts": record["posts"][: one.earlier_posts]}
        yield record | {"change": one.change, "previous": previous if one.change == "changed" else None}
        record = record | previous


def summed_up(record: Record, changes: list[Change], since: str) -> Record:
    """The current record, with the `change` and `previous` of all its changes since that time together."""
    if record["first_seen"] >= since and record["change"] != "gone":
        return record | {"change": "new", "previous": None}
    return combined(*versions(record, changes)) if changes else record


def combined(latest: Record, *earlier: Record) -> Record:
    """For a reader who may have missed the changes that led to the earlier versions, of which the oldest is last.

    `previous` has each field's oldest value that differs from the present one, so a change that was undone shows too.
    """
    every = (latest, *earlier)
    if came_or_went := next((one["change"] for one in every if one["change"] in ("new", "gone")), None):
        return latest | {"change": came_or_went, "previous": None}
    values = (pair for one in every for pair in (one["previous"] or {}).items())
    return latest | {"change": "changed", "previous": {name: old for name, old in values if old != latest.get(name)}}


def _authors_and_texts(posts: list[Record]) -> list[tuple[object, object]]:
    return [(post.get("author"), post.get("text")) for post in posts]
