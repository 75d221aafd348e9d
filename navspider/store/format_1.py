"""Makes up for what stores of format 1 lack: `checked_at` and the log of changes."""

from collections.abc import Iterable, Iterator

from navspider.items import COMMON_FIELDS, OFFER_FIELDS, Record
from navspider.store.change_log import Change, is_logged
from navspider.store.data import Stored


def with_checked_at(record: Record) -> Record:
    if record.get("checked_at"):
        return record
    return dict.fromkeys(COMMON_FIELDS) | record | {"checked_at": record["crawled_at"]}


def recovered_changes(
    records: Iterable[tuple[str, Stored]], history: Iterable[tuple[str, Record]]
) -> Iterator[tuple[str, Change]]:
    """By key: each record's last change, which it tells itself, then the changes to its offer in other runs."""
    last_runs: dict[str, int] = {}
    for key, (record, changed_at) in records:
        if is_logged(record):
            last_runs[key] = record["run"]
            yield key, Change.of(record, changed_at)
    last_offers: dict[str, tuple[object, ...]] = {}
    for key, entry in history:
        offer = tuple(entry.get(name) for name in OFFER_FIELDS)
        if (before := last_offers.get(key)) and last_runs.get(key) != entry["run"]:
            previous = {name: old for name, old, new in zip(OFFER_FIELDS, before, offer, strict=True) if old != new}
            yield key, Change(entry["run"], entry["crawled_at"], entry["change"], previous)
        last_offers[key] = offer
