"""`scope=urls`: fetches only the given URLs, and gives one row for each."""

from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

from navspider.crawl.health import trouble_of
from navspider.crawl.outcome import Outcome, Progress, Status
from navspider.crawl.redirects import MAX_REDIRECTS, redirect_of
from navspider.crawl.unit import Unit
from navspider.crawl.visit import Reply, Visit
from navspider.options.options import Options, Seed
from navspider.state import SiteState
from navspider.targets.kinds import target_class
from navspider.targets.target import Finding
from navspider.traps.walls import wall_of


class ListedCrawl(Unit):
    def __init__(self, seed: Seed, state: SiteState, options: Options) -> None:
        super().__init__(seed, state, options)
        self._target = target_class(seed.settings.target or options.target)(seed.key, seed, state, options.models)
        self._answered = state.table("answered")  # each URL's error, or ""
        self._waiting = deque((url, url, 0) for url in seed.start if url not in self._answered)
        self._flying: dict[Visit, tuple[str, int]] = {}

    @property
    def done(self) -> bool:
        return not self._flying and (not self._waiting or self.out_of_budget)

    def next_visit(self) -> Visit | None:
        if len(self._flying) >= self.concurrency or not self._waiting or not self.spend():
            return None
        given, url, hops = self._waiting.popleft()
        visit = Visit(url, self.seed.key, "given", given if hops else None, chosen_by_user=not hops)
        self._flying[visit] = given, hops
        return visit

    def digest(self, visit: Visit, reply: Reply) -> list[Finding]:
        given, hops = self._flying.pop(visit)
        if reply.refusal:
            self.refund()
        if location := redirect_of(visit.url, reply):
            if hops >= MAX_REDIRECTS:
                return self._failed(given, "too many redirects")
            self._waiting.appendleft((given, location, hops + 1))
            return []
        finding = self._target.read_alone(reply.good_page) if reply.good_page else None
        if finding is None:
            return self._failed(given, self._why_not(reply))
        self._answered[given] = ""
        self.count("records")
        return self._rows(given, finding, None)

    def close(self) -> list[Finding]:
        self.closed = True
        self._counts["unreached"] = len(self.seed.start) - len(self._answered)
        why = "not fetched: " + ("the budget was spent" if self.out_of_budget else "the crawl was stopped")
        return [row for url in self.seed.start if url not in self._answered for row in self._failed(url, why)]

    def progress(self) -> Progress:
        return Progress(self.name, self._status(), self.requests, self.records, 0, len(self._waiting))

    def outcome(self) -> Outcome:
        reason = f"{self.records} of {len(self.seed.start)} URLs gave a record."
        if error := next(filter(None, self._answered.values()), None):
            reason += f" The rows of the others say why not, such as: {error}."
        return Outcome(self.name, self._status(), reason, self.requests, self.records)

    def _status(self) -> Status:
        if not self.closed:
            return "running"
        troubles: list[Status] = [status for status in ("blocked", "failed") if self._counts.get(status)]
        if sum(self._counts[status] for status in troubles) == len(self.seed.start):
            return troubles[0]
        return "partial" if troubles or self._counts["unreached"] else "complete"

    def _why_not(self, reply: Reply) -> str:
        if trouble := trouble_of(reply, wall_of(reply.page) if reply.page else None):
            self.count(trouble[0])
            return ": ".join(trouble)
        if reply.status != 200:
            return f"HTTP {reply.status}"
        return f"not a {self._target.name}" if reply.page else "not an HTML page"

    def _failed(self, given: str, why: str) -> list[Finding]:
        self._answered[given] = why
        return self._rows(
            given, Finding(self._target.record_id(f"input {given}"), "error", given, self.name, dict), why
        )

    def _rows(self, given: str, finding: Finding, error: str | None) -> list[Finding]:
        def row(typed: str) -> dict[str, Any]:
            return {**finding.read(), "input": typed, "error": error}

        return [replace(finding, read=partial(row, typed)) for typed in self.seed.inputs.get(given) or (given,)]
