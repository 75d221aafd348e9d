"""Turns one site's findings into records, by comparing them with what the store holds."""

import json
from collections import Counter
from dataclasses import replace

from navspider.items import CHANGES, COMMON_FIELDS, Record, is_filled, json_data, own_fields, unchecked
from navspider.kinds.registry import kind_named
from navspider.runs.job.doubts import Doubts, is_absent
from navspider.store.change_log import combined, is_undelivered
from navspider.store.data import RecordRow, SiteRun, Stored, as_json, timestamp
from navspider.store.outcome import Outcome
from navspider.store.state import SiteState


class Ledger:
    def __init__(self, state: SiteState, job: str, run: int, delivered: int, by_host: bool = False) -> None:
        """`delivered` is the last run whose changes the feeds are known to have; later ones are output again."""
        self.doubts = Doubts(state, by_host)
        self.delivered = delivered
        self.unsaved: dict[str, RecordRow] = {}  # by key
        self._job = job
        self._run = run
        self._counts = state.table("ledger")
        self._changes: Counter[str] = Counter(self._counts.get("changes"))
        self._filled: Counter[str] = Counter(self._counts.get("filled"))

    @property
    def records(self) -> int:
        return self._changes.total() - self._changes["gone"] - self._changes["unchecked"]

    @property
    def has_rows(self) -> bool:
        """In this run, saved or not."""
        return bool(self._changes.total())

    def enter(self, kind: str, draft: Record, stored: Stored | None, has_moved: bool = False) -> Record | None:
        """`draft` has a finding's id, type, url, site and fields. None: there is no record, or none yet."""
        draft = json_data(draft)
        if stored is None:
            return self._add_row(_confirmed(draft, None, "new"), None) if kind == "read" else None
        old, was_gone = stored.record, stored.record["change"] == "gone"
        has_failed = draft["type"] == "error" and old["type"] != "error"
        if old["run"] == self._run or (was_gone and (kind == "gone" or has_failed)):  # output already
            return None
        if kind == "gone":
            # After a damaged journal, the crawl may have read it under another id.
            was_read = old["id"] in self.unsaved or self.doubts.holds(old["id"])
            return None if was_read else self._add_row(_confirmed(old, old, "gone"), stored)
        if has_failed:
            return self._enter_failure(draft, stored)
        record_kind = kind_named(old["type"] if kind == "unchanged" else draft["type"])
        if kind == "unchanged":
            draft = self.doubts.as_last_read(old)
        elif draft["type"] == old["type"]:
            draft = record_kind.merged(old, draft)
        # A record's `url` lacks its listing's parameters, so it may be the same after another way there.
        before = old | {"url": None} if has_moved else old
        if previous := record_kind.differences(before, draft):
            draft = _storable(draft)
            previous = record_kind.differences(before, draft)
        if was_gone or (old["type"] == "error" and draft["type"] != "error"):
            return self._add_row(_confirmed(draft, old, "new", previous), stored)
        if self.doubts.holds_back(draft, old) or self.doubts.withholds(draft, old):
            return None
        return self._add_row(_confirmed(draft, old, "changed" if previous else "unchanged", previous), stored)

    def retract(self, key: str) -> None:
        """The record did not get into the feeds, so its change must be found again."""
        if row := self.unsaved.pop(key, None):
            self.count(json.loads(row.record), -1)

    def count(self, record: Record, times: int = 1) -> None:
        self._changes[record["change"]] += times
        if record["change"] in ("gone", "unchecked"):
            return
        if record["type"] != "error" and not kind_named(record["type"]).declared:
            self._counts["own items"] = self._counts.get("own items", 0) + times
        else:
            for name, value in own_fields(record).items():
                self._filled[name] += times * is_filled(value)

    def take_rows(self) -> list[RecordRow]:
        """Call it before the state's changes are taken."""
        rows, self.unsaved = list(self.unsaved.values()), {}
        self._counts["changes"], self._counts["filled"] = self._changes, self._filled
        return rows

    def result(self, key: str, outcome: Outcome, at_limit: bool = False) -> SiteRun:
        if alarm := self.doubts.alarm:
            outcome = replace(outcome, records=max(0, outcome.records - self.doubts.withheld))
            if outcome.status == "complete":
                outcome = replace(outcome, status="partial", reason=alarm)
            else:
                outcome = replace(outcome, notes=[*outcome.notes, alarm])
        own_items = self._counts.get("own items", 0)
        return SiteRun(key, outcome, self.records, dict(self._filled), dict(+self._changes), alarm, at_limit, own_items)

    def _enter_failure(self, draft: Record, stored: Stored) -> Record | None:
        """With scope=urls, an input that had a record gave none. Its row has the error beside the stored values."""
        old = stored.record
        failed = old | {"error": draft["error"]}
        if is_absent(draft):
            if self.doubts.holds_back(draft, old):
                return None
            if not self.doubts.withholds(draft, old):
                return self._add_row(_confirmed(failed, old, "gone"), stored)
        return self._add_row(unchecked(failed), stored)

    def _add_row(self, compared: Record, stored: Stored | None) -> Record:
        compared = dict.fromkeys(COMMON_FIELDS) | compared | {"job": self._job, "run": self._run}
        record = compared if compared["change"] == "changed" else compared | {"previous": None}
        if stored and is_undelivered(stored.record, self.delivered):
            record = combined(record, stored.record)
        changed_at = stored.changed_at if stored and compared["change"] not in CHANGES else compared["crawled_at"]
        row = RecordRow.of(record, changed_at, compared)
        try:
            row.record.encode()
        except UnicodeEncodeError:
            return self._add_row(_storable(compared), stored)
        self.unsaved[row.key] = row
        self.count(record)
        return record


def _confirmed(draft: Record, old: Record | None, change: str, previous: Record | None = None) -> Record:
    now = timestamp()
    times = {"crawled_at": now, "checked_at": now, "first_seen": old["first_seen"] if old else now}
    return draft | times | {"change": change, "previous": previous}


def _storable(record: Record) -> Record:
    """Without halves of escaped emoji, which neither a store nor a feed can write."""
    whole: Record = json.loads(as_json(record).encode(errors="replace"))
    return whole
