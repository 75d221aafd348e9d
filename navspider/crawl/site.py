"""One site's crawl, from its first request to its outcome."""

from navspider.crawl.arrivals import Arrivals
from navspider.crawl.ending import Tale, ending
from navspider.crawl.health import Health
from navspider.crawl.opener import Opener
from navspider.crawl.outcome import Outcome, Progress, Status
from navspider.crawl.parts import Parts
from navspider.crawl.unit import Unit
from navspider.crawl.visit import Reply, Visit
from navspider.navigate.navigator import Steering
from navspider.navigate.skipped import skipped_links
from navspider.options.options import Options, Seed
from navspider.page.urls import origin_of
from navspider.state import SiteState
from navspider.targets.target import Finding


class SiteCrawl(Unit):
    def __init__(
        self, seed: Seed, state: SiteState, options: Options, steering: Steering, claims: dict[str, str]
    ) -> None:
        super().__init__(seed, state, options)
        self._parts = Parts(seed, state, options, steering)
        self._opener = Opener(self._parts, claims)
        self._arrivals = Arrivals(self, self._parts)

    @property
    def name(self) -> str:
        return self._parts.name

    @property
    def health(self) -> Health:
        return self._parts.health

    @property
    def listings(self) -> int:
        return int(self._counts.get("listings", 0))

    @property
    def done(self) -> bool:
        return not self._parts.dispatcher.flying and (self.out_of_budget or not self._has_next())

    def promise(self) -> float:
        """The expected gain of the next request."""
        if self._parts.health.verdict:
            return 0.0
        return 1.0 if self._parts.revisits else self._parts.navigator.promise()

    def next_visit(self) -> Visit | None:
        if len(self._parts.dispatcher.flying) < self.concurrency and not self.out_of_budget and self._has_next():
            self.spend()
            return self._parts.dispatcher.send()
        return None

    def digest(self, visit: Visit, reply: Reply) -> list[Finding]:
        parts = self._parts
        key = parts.dispatcher.flying.pop(visit)
        if reply.robots:
            parts.gate.robots[origin_of(visit.url)] = reply.robots
        if reply.refusal:
            self.refund()
            parts.gate.count_refusal(reply.refusal)
        findings: list[Finding] = []
        try:
            if key is None:
                parts.traps.probed(visit.url, reply.status, reply.page)
            elif key not in parts.frontier.leads:
                pass  # a redirect has shown the same page in the meantime
            elif not self._arrivals.redirected(key, reply):
                replies = {key: reply} if parts.opened else self._opener.take(key, reply)
                findings = [finding for arrived in replies.items() for finding in self._arrivals.arrive(*arrived)]
        except Exception:
            if key and key in parts.frontier.leads:
                parts.health.lose(visit.url, "an error in reading it")
                parts.navigator.drop(key)
            raise
        emitted = self._emit(parts.traps.admit(findings))
        parts.navigator.chart.mark(self.requests, parts.navigator.stop_rule.targets)
        return emitted

    def close(self) -> list[Finding]:
        parts = self._parts
        self.closed = True
        parts.facts["unfinished"] = unfinished = bool(parts.dispatcher.flying) or self._has_next()
        if not parts.opened:
            return []
        findings = self._emit([*parts.traps.admit(parts.target.finish()), *parts.traps.finish()])
        if parts.health.verdict:
            return findings
        if parts.news:
            findings += self._emit(parts.revisits.unchanged(parts.news.is_quiet, self.name))
            if not unfinished and not parts.health.count("lost")[0]:
                parts.news.commit(parts.navigator.shown_by, parts.navigator.useful_pages())
            parts.revisits.keep(parts.news.listings(), fetched=True)
        parts.revisits.keep(parts.navigator.useful_pages(), fetched=True)
        if unfinished:
            parts.revisits.keep(parts.navigator.promising_links(), fetched=False)
        return [*findings, *parts.revisits.gone(self.name)]

    def unrecorded(self, finding: Finding, cause: str) -> None:
        super().unrecorded(finding, cause)
        self._parts.health.lose(finding.url, cause)

    def progress(self) -> Progress:
        queued = len(self._parts.frontier.leads) + len(self._parts.revisits)
        return Progress(
            self.name, self._ending()[0], self.requests, self.records, len(self._parts.traps.reports()), queued
        )

    def outcome(self) -> Outcome:
        parts = self._parts
        chart, (walls, wall) = parts.navigator.chart, parts.health.count("blocked")
        notes = [f"The example {dead} could not be read, and was left out." for dead in parts.facts.get("dead", [])]
        if walls and not parts.health.verdict:
            notes.append(f"{walls} of the pages asked for were closed to us, such as {wall}.")
        cut_short = parts.health.verdict or parts.facts.get("unfinished", True)
        return Outcome(
            self.name,
            *self._ending(),
            self.requests,
            self.records,
            refusals=dict(parts.gate.refusals),
            notes=[*notes, *(parts.target.notes() if parts.opened else [])],
            traps=parts.traps.reports(),
            skipped=[] if cut_short else skipped_links(parts.frontier, parts.navigator.yields),
            clusters=chart.clusters(),
            routes=chart.routes(),
            curve=sorted({*chart.curve(), (self.requests, parts.navigator.stop_rule.targets)}),
        )

    def _has_next(self) -> bool:
        return not self._parts.health.verdict and self._parts.dispatcher.has_next(self._parts.opened)

    def _ending(self) -> tuple[Status, str]:
        parts = self._parts
        if parts.health.verdict or not self.closed:
            return parts.health.verdict or ("running", "")
        tale = Tale(
            parts.kind.name,
            self.requests,
            self.records,
            self.why_cut_short if parts.facts["unfinished"] else "",
            parts.revisits.held_back,
            bool(parts.frontier.leads),
            parts.gate.refusals.get("robots", 0),
            parts.navigator.listings.promised,
            self._remark(),
        )
        return ending(tale, parts.health)

    def _remark(self) -> str:
        parts = self._parts
        if parts.section and self.records and not self.listings and not parts.kind.exhaustive:
            return "The start URL lists nothing, so the section is that one page. Start from a category or a board."
        if not self.records and (neighbour := parts.gate.neighbour):
            return f"No page was of the wanted kind ({parts.kind.name}). It links to {neighbour}: try starting there."
        return "Only boards and threads with news were read again." if parts.news and parts.news.compares else ""

    def _emit(self, findings: list[Finding]) -> list[Finding]:
        parts = self._parts
        fresh = []
        for finding in findings:
            if finding.id not in parts.revisits.emitted:
                parts.revisits.remember(finding, parts.frontier.done.get(parts.gate.key(finding.url) or "", ""))
                self.count("records")
                fresh.append(finding)
        return fresh
