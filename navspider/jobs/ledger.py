"""Turns one site's findings into records, by comparing them with what the store holds."""

import json
from collections import Counter
from dataclasses import replace

from navspider.crawl.outcome import Outcome
from navspider.items import COMMON_FIELDS, Record, is_filled, own_fields
from navspider.jobs.comparison import differences
from navspider.jobs.doubts import Doubts
from navspider.state import SiteState
from navspider.store.data import Row, SiteRun, Stored, timestamp


class Ledger:
    def __init__(self, state: SiteState, job: str, run: int) -> None:
        self.doubts = Doubts(state)
        self._job = job
        self._run = run
        self._rows: list[Row] = []
        self._tally = state.table("ledger")
        self._changes: Counter[str] = Counter(self._tally.get("changes"))
        self._filled: Counter[str] = Counter(self._tally.get("filled"))

    @property
    def records(self) -> int:
        return self._changes.total() - self._changes["gone"]

    def enter(self, kind: str, draft: Record, stored: Stored | None) -> Record | None:
        """`draft` has a finding's id, type, url, site and fields. None: there is no record, or none yet."""
        now = timestamp()
        if stored is None:
            first = {"crawled_at": now, "first_seen": now, "change": "new"}
            return self._file(draft | first, now) if kind == "read" else None
        old, was_gone = stored.record, stored.record["change"] == "gone"
        if old["run"] == self._run or (kind == "gone" and was_gone):  # said already
            return None
        if kind == "gone":
            return self._file(old | {"crawled_at": now, "change": "gone", "previous": None}, now)
        if kind == "unchanged":
            draft = old
        elif draft["type"] == old["type"] == "thread" and draft.get("complete") is False:
            draft = _with_stored_posts(draft, old)
        if was_gone:
            return self._file(draft | _seen(old, now) | {"change": "new", "previous": None}, now)
        if self.doubts.holds_back(draft, old):
            return None
        record = old if self.doubts.is_broken(draft, old) else draft | _seen(old, now)
        if previous := differences(old, record):
            return self._file(record | {"change": "changed", "previous": previous}, now)
        return self._file(record | {"change": "unchanged", "previous": None}, stored.changed_at)

    def take_rows(self) -> list[Row]:
        """Call it before the state's changes are taken."""
        rows, self._rows = self._rows, []
        self._tally["changes"], self._tally["filled"] = self._changes, self._filled
        return rows

    def result(self, key: str, outcome: Outcome) -> SiteRun:
        alarm = self.doubts.alarm
        if alarm and outcome.status == "complete":
            outcome = replace(outcome, status="partial", reason=alarm)
        elif alarm:
            outcome = replace(outcome, notes=[*outcome.notes, alarm])
        return SiteRun(key, outcome, self.records, dict(self._filled), dict(self._changes), alarm)

    def _file(self, record: Record, changed_at: str) -> Record:
        record = dict.fromkeys(COMMON_FIELDS) | record | {"job": self._job, "run": self._run}
        row = Row.of(record, changed_at)
        try:
            row.record.encode()
        except UnicodeEncodeError:  # half of an escaped emoji, which neither a store nor a feed can write
            return self._file(json.loads(row.record.encode(errors="replace")), changed_at)
        self._rows.append(row)
        self._changes[record["change"]] += 1
        if not row.gone:
            for name, value in own_fields(record).items():
                self._filled[name] += is_filled(value)
        return record


def _seen(old: Record, now: str) -> Record:
    return {"crawled_at": now, "first_seen": old["first_seen"]}


def _with_stored_posts(draft: Record, old: Record) -> Record:
    """Only some of the thread's pages were read, so the posts of the others are not gone."""
    from navspider.targets.thread_merge import merged

    return draft | merged(own_fields(old), own_fields(draft))
