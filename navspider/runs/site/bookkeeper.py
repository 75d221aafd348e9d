"""Enters each reply in the account, and minds whether the site as a whole has turned."""

from navspider.kinds.target import Verdict
from navspider.navigate.frontier import Lead, Purpose
from navspider.navigate.promises import Promise
from navspider.runs.site.account import Came, Entry
from navspider.runs.site.dispatcher import revisited_record
from navspider.runs.site.entries import entry_of
from navspider.runs.site.evidence import described
from navspider.runs.site.health import SITE_WIDE_REFUSALS, status_if_everywhere
from navspider.runs.site.messages import CrawlResponse
from navspider.runs.site.parts import Parts
from navspider.store.outcome import Unread

MERGES_NAMED = 2


class Bookkeeper:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def note(
        self,
        key: str,
        lead: Lead,
        response: CrawlResponse,
        verdict: Verdict,
        evidence: Unread | None,
        location: str | None,
    ) -> bool:
        """Whether the reply is an error that says nothing of the links like it."""
        parts = self._parts
        purpose, record = parts.navigator.purpose(lead), revisited_record(key)
        asked = key if record or not lead.via else parts.gate.key(lead.asked) or key
        if verdict.shows and not verdict.new and purpose != Purpose.WITNESS:
            self._note_merge(lead.url, verdict.shows)
        if self._is_as_asked(lead, record, response, verdict, location):
            parts.health.worked(lead.url, wanted=verdict.shows is not None or response.status == 304)
            if parts.account.settle(asked) | parts.account.settle(key):
                parts.retries.note_recovery()
            return False
        entry = entry_of(lead, parts.navigator.label_of(lead), response, evidence, location, verdict.shows)
        if entry.came == Came.BARE_PAGE and not parts.facts.get("has menus"):
            entry.came = Came.SHORT_PAGE
        entry.record, entry.answers_before = record, parts.health.answers
        unread = evidence or Unread(lead.url, "failed", entry.cause, entry.status, entry.title)
        if purpose == Purpose.WITNESS:
            self._hear_witness(lead, entry, unread)
            return True
        if response.refusal in SITE_WIDE_REFUSALS and parts.gate.key(lead.url):
            parts.health.stop(status_if_everywhere(unread), _turned(unread))
        entry.promise = self._owed_in_any_case(lead, record) or ""
        promise = entry.promise or parts.navigator.promises.of(lead)
        if self._is_owed(lead, entry, response):
            parts.account.enter(asked, lead, entry)
        if evidence and evidence.state == "refused" and not response.refusal:
            parts.target.walled(lead.asked)
        self._mind_health(lead, response, entry, promise == Promise.TARGET)
        return entry.came == Came.FAILED and bool(promise)

    def _is_as_asked(
        self, lead: Lead, record: str, response: CrawlResponse, verdict: Verdict, location: str | None
    ) -> bool:
        parts = self._parts
        if record:
            if record in parts.revisits.emitted or parts.revisits.is_answered_by_a_shared_page(record):
                return True
            is_another = verdict.shows != parts.revisits.shows(record) and (lead.via or verdict.findings)
            return response.status == 304 or (verdict.shows is not None and not is_another)
        if location:
            return bool(parts.navigator.shown_by(parts.gate.key(location) or ""))
        if parts.navigator.purpose(lead) in (Purpose.NEEDED, Purpose.WITNESS) and self._was_target(lead):
            return verdict.shows is not None
        return verdict.shows is not None or verdict.listing

    def _was_target(self, lead: Lead) -> bool:
        parts = self._parts
        is_needed = parts.navigator.purpose(lead) == Purpose.NEEDED
        return is_needed or bool(parts.navigator.shown_by(parts.gate.key(lead.asked) or ""))

    def _owed_in_any_case(self, lead: Lead, record: str) -> Promise | None:
        purpose = self._parts.navigator.purpose(lead)
        if not purpose:
            return None
        return Promise.TARGET if record or purpose == Purpose.NEEDED else Promise.LISTING

    def _is_owed(self, lead: Lead, entry: Entry, response: CrawlResponse) -> bool:
        """Whether it may turn out to be wanted."""
        purpose = self._parts.navigator.purpose(lead)
        if purpose == Purpose.EXAMPLE or (purpose == Purpose.START and not entry.has_failed and response.status < 400):
            return False
        if response.refusal:
            return response.refusal == "robots" and bool(
                entry.promise or self._parts.navigator.promises.of_forbidden(lead)
            )
        # Where every page is wanted, the target itself counts those that it leaves out.
        return entry.has_failed or bool(entry.record) or not self._parts.kind.exhaustive

    def _mind_health(self, lead: Lead, response: CrawlResponse, entry: Entry, is_target: bool) -> None:
        parts = self._parts
        is_doubtful = entry.came in (Came.BARE_PAGE, Came.SHORT_PAGE) or entry.moved == "temporarily"
        if (
            (entry.has_failed and not response.refusal)
            or (is_target and is_doubtful)
            or (entry.record and not entry.moved)
        ):
            if parts.health.troubled():
                parts.dispatcher.ask_witness()
        elif response.status == 200 and entry.came != Came.ABSENT:
            parts.health.worked(lead.url, wanted=False)

    def _hear_witness(self, lead: Lead, entry: Entry, unread: Unread) -> None:
        if entry.came in (Came.ABSENT, Came.REFUSED, Came.FAILED) or entry.moved or self._was_target(lead):
            self._parts.health.witness_failed(unread, _turned(unread))
        else:
            self._parts.health.worked(lead.url, wanted=False)

    def _note_merge(self, url: str, shows: str) -> None:
        parts = self._parts
        if parts.kind.exhaustive:
            return
        parts.facts["merges"] = parts.facts.get("merges", 0) + 1
        if len(named := parts.facts.get("merged", [])) < MERGES_NAMED:
            first = parts.revisits.known.get(shows)
            parts.facts["merged"] = [*named, [url, first.url if first and first.url != url else ""]]


def _turned(unread: Unread) -> str:
    return f"The site stopped answering in mid-crawl: {described(unread)}."
