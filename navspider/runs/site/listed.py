"""`scope=urls`: fetches only the given URLs, and gives one row for each, or for each of its records."""

from collections import deque
from dataclasses import astuple, replace
from functools import partial
from itertools import islice
from typing import Any

from navspider.errors import KindError
from navspider.kinds.registry import target_class
from navspider.kinds.target import Finding
from navspider.options.options import Options, Seed
from navspider.page.walls import is_bare, says_outage
from navspider.runs.site.base_crawl import BaseCrawl
from navspider.runs.site.messages import MAX_REDIRECTS, CrawlRequest, CrawlResponse, redirect_of
from navspider.runs.site.outages import status_if_everywhere
from navspider.runs.site.unread import BARE, MAX_UNREAD, evidence_of, is_empty, title_of
from navspider.store.data import is_one_of_several
from navspider.store.outcome import Outcome, Progress, Status, Unread
from navspider.store.state import SiteState


class ListedCrawl(BaseCrawl):
    def __init__(self, seed: Seed, state: SiteState, options: Options) -> None:
        super().__init__(seed, state, options)
        self._target = target_class(seed.settings.target or options.target)(seed.key, seed, state, options.models)
        self._answered = state.table("answered")  # each URL's error, or ""
        self._row_ids = state.table("row_ids", lasting=True)  # by URL, where it may have several rows
        self._tried = state.table("tried")  # the URLs that failed once
        self._unread = state.table("unread")
        self._waiting = deque((url, url, 0) for url in seed.start if url not in self._answered)
        self._in_flight: dict[CrawlRequest, tuple[str, int]] = {}

    @property
    def done(self) -> bool:
        return not self._in_flight and (not self._waiting or self.out_of_budget)

    def next_request(self) -> CrawlRequest | None:
        if len(self._in_flight) >= self.concurrency or not self._waiting or not self.spend():
            return None
        given, url, hops = self._waiting.popleft()
        request = CrawlRequest(url, self.seed.key, "given", given if hops else None, chosen_by_user=not hops)
        self._in_flight[request] = given, hops
        return request

    def receive(self, request: CrawlRequest, response: CrawlResponse) -> list[Finding]:
        given, hops = self._in_flight.pop(request)
        if response.refusal:
            self.refund()
        if location := redirect_of(request.url, response):
            if hops >= MAX_REDIRECTS:
                return self._failed(given, "too many redirects")
            self._waiting.appendleft((given, location, hops + 1))
            return []
        page = response.good_page
        is_no_page = not page or is_empty(response) or (self._target.exhaustive and says_outage(page))
        try:
            findings = self._target.read_alone(page) if page and not is_no_page else []
        except KindError as error:
            self.count("failed")
            self._unread[given] = astuple(Unread(given, "failed", str(error)))
            return self._failed(given, f"failed: {error}")
        if not findings:
            return self._no_record(given, response)
        self._answered[given] = ""
        self.count("records")
        gone = sorted(set(self._row_ids.get(given, ())) - {finding.id for finding in findings})
        self._note_rows(given, findings)
        findings += [Finding(one, self._target.name, given, self.name, dict, kind="gone") for one in gone]
        return self._reviewed([replace(finding, id=f"{finding.id}\n{given}") for finding in findings], is_last=False)

    def close(self) -> list[Finding]:
        self.closed = True
        self._counts["unreached"] = len(self.seed.start) - len(self._answered)
        why = "not fetched: " + ("the budget was spent" if self.out_of_budget else "the crawl was stopped")
        unreached = [row for url in self.seed.start if url not in self._answered for row in self._failed(url, why)]
        return [*self._reviewed([], is_last=True), *unreached]

    def unrecorded(self, finding: Finding, cause: str) -> None:
        if finding.type != "error":
            super().unrecorded(finding, cause)
            self.count("failed")
            self._unread[finding.url] = astuple(Unread(finding.url, "failed", cause))

    def progress(self) -> Progress:
        return Progress(self.name, self._status(), self.requests, self.records, 0, len(self._waiting))

    def outcome(self) -> Outcome:
        reason = f"{self.records} of {len(self.seed.start)} URLs gave a record."
        if error := next(filter(None, self._answered.values()), None):
            reason += f" The rows of the others say why not, such as: {error}."
        elif unrecorded := next(iter(self._unread.values()), None):
            reason += f" Of the others no row could be made: {Unread(*unrecorded).cause}."
        missing = self._counts.get("blocked", 0) + self._counts.get("failed", 0)
        unread = [Unread(*evidence) for evidence in islice(self._unread.values(), MAX_UNREAD)]
        return Outcome(self.name, self._status(), reason, self.requests, self.records, missing=missing, unread=unread)

    def _status(self) -> Status:
        if not self.closed:
            return "running"
        troubles: list[Status] = [status for status in ("blocked", "failed") if self._counts.get(status)]
        if sum(self._counts[status] for status in troubles) >= len(self.seed.start):
            return troubles[0]
        return "partial" if troubles or self._counts["unreached"] else "complete"

    def _no_record(self, given: str, response: CrawlResponse) -> list[Finding]:
        unread = evidence_of(given, response)
        if not unread and response.good_page and is_bare(response.good_page):
            unread = Unread(given, "failed", BARE, response.status, title_of(response))
        if not unread:
            return self._failed(given, f"not a {self._target.name}" if response.page else "not an HTML page")
        if unread.state == "failed" and not response.refusal and given not in self._tried and not self.out_of_budget:
            self._tried[given] = True
            self._waiting.append((given, given, 0))
            return []
        self._unread[given] = astuple(unread)
        if unread.state == "absent":
            return self._failed(given, unread.cause)
        self.count(status := status_if_everywhere(unread))
        return self._failed(given, f"{status}: {unread.cause}")

    def _failed(self, given: str, why: str) -> list[Finding]:
        self._answered[given] = why
        ids = self._row_ids.get(given) or [self._target.record_id(f"input {given}")]
        findings = [Finding(one, "error", given, self.name, dict) for one in ids]
        self._note_rows(given, findings)
        return self._rows(given, findings, why)

    def _note_rows(self, given: str, findings: list[Finding]) -> None:
        """A row that is filed under its input alone is replaced by the next one, and needs no note."""
        if ids := [finding.id for finding in findings if is_one_of_several(finding.id)]:
            self._row_ids[given] = ids

    def _reviewed(self, findings: list[Finding], is_last: bool) -> list[Finding]:
        """Two inputs may show one thing, so while the target may hold a finding back, its id has its input too."""
        rows = []
        for finding in self._target.review(findings, is_last):
            name, _, given = finding.id.rpartition("\n")
            rows += self._rows(given, [replace(finding, id=name)], None)
        return rows

    def _rows(self, given: str, findings: list[Finding], error: str | None) -> list[Finding]:
        def row(finding: Finding, typed: str) -> dict[str, Any]:
            return {**finding.read(), "input": typed, "error": error}

        inputs = self.seed.inputs.get(given) or (given,)
        return [replace(finding, read=partial(row, finding, typed)) for finding in findings for typed in inputs]
