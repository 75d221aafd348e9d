"""Finds the records of a kind that has only a `parse` method, and gives them ids that last over runs."""

import json
import logging
from hashlib import blake2b

from navspider.items import Record, is_filled
from navspider.kinds.custom.parsing import parsed_records
from navspider.kinds.examples.similar_links import lists_pages_like
from navspider.kinds.page.target import addresses_of
from navspider.kinds.target import Finding, Target, Verdict
from navspider.options.options import Seed
from navspider.page import Page
from navspider.page.pagination.pager import pager
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# The URLs of so many pages with records show what a link to another looks like.
MAX_SAMPLE_URLS = 20


class CustomTarget(Target):
    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        super().__init__(site, seed, state, models)
        self._emitted: Table[bool] = state.table("custom.emitted")
        self._sample_urls: Table[bool] = state.table("custom.sample_urls")
        # By id, what a record without one of its own was last known by.
        self._marks: Table[list[str]] = state.table("custom.marks", lasting=True)
        self._ids_by_mark = {mark: record_id for record_id, marks in self._marks.items() for mark in marks}

    def judge(self, page: Page, layout: int) -> Verdict:
        findings = self.read_alone(page)
        if not findings:
            return self.reject(page, "parse gave none", listing=lists_pages_like(page, self._sample_urls))
        fresh = [finding for finding in findings if finding.id not in self._emitted]
        logger.debug("%r gave %d records, of which %d are new in this run.", page.url, len(findings), len(fresh))
        for finding in fresh:
            self._emitted[finding.id] = True
        if len(self._sample_urls) < MAX_SAMPLE_URLS:
            self._sample_urls[page.url] = True
        shows = findings[0].id if len(findings) == 1 else _digest(sorted(finding.id for finding in findings))
        return Verdict(shows, new=bool(fresh), listing=bool(pager(page)), findings=findings)

    def read_alone(self, page: Page) -> list[Finding]:
        records = self._by_id(page, parsed_records(self.kind, page, self.seed.settings.locale))
        return [Finding(key, self.name, page.url, self.site, fields.copy, page) for key, fields in records.items()]

    def record_id(self, identity: str) -> str:
        """With the hyphen that `is_one_of_several` looks for."""
        return f"{self.name}-{super().record_id(identity)}"

    def _by_id(self, page: Page, records: list[Record]) -> dict[str, Record]:
        found: dict[str, Record] = {}
        unnamed: dict[str, Record] = {}  # by a digest of their values
        for record in records:
            if is_filled(given := record.pop("id")):
                found.setdefault(self.record_id(f"id {given}"), record)
            elif any(map(is_filled, record.values())):
                unnamed[_digest(record)] = record
        # Those that are as they were come first, so that a namesake cannot take their ids.
        ids: dict[str, Record] = {}
        for values in sorted(unnamed, key=lambda values: values not in self._ids_by_mark):
            ids[self._lasting_id(page, unnamed[values], values, len(records) == 1, ids)] = unnamed[values]
        return found | ids

    def _lasting_id(self, page: Page, record: Record, values: str, is_alone: bool, taken: dict[str, Record]) -> str:
        """It is known by all its values, else by its page and its first field, else as its page's only record."""
        address = addresses_of(page)[0]
        marks = [values, _digest([address, next(iter(record.values()))]), *([_digest(address)] if is_alone else [])]
        known = (self._ids_by_mark[mark] for mark in marks if mark in self._ids_by_mark)
        record_id = next((one for one in known if one not in taken), None)
        if record_id is None:
            unused = (one for mark in (marks[1], values) if (one := self.record_id(mark)) not in self._marks)
            record_id = next(unused, self.record_id(f"{values} {len(self._marks)}"))
        if record_id not in self._emitted and self._marks.get(record_id) != marks:
            self._marks[record_id] = marks
        self._ids_by_mark |= dict.fromkeys(marks, record_id)
        return record_id


def _digest(data: object) -> str:
    return blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=8).hexdigest()
