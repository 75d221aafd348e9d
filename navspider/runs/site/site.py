"""One site's crawl, from its first request to its outcome."""

from collections.abc import Container

from navspider.kinds.target import Finding
from navspider.navigate.navigator import Strategy
from navspider.navigate.promises import Promise
from navspider.navigate.skipped import skipped_links
from navspider.options.options import Options, Seed
from navspider.page.urls import origin_of
from navspider.runs.site.account import Came, Entry
from navspider.runs.site.arrivals import Arrivals
from navspider.runs.site.base import BaseCrawl
from navspider.runs.site.dispatcher import revisit_key
from navspider.runs.site.ending import Ending, ending_of
from navspider.runs.site.health import Health
from navspider.runs.site.messages import CrawlRequest, CrawlResponse
from navspider.runs.site.opener import Opener
from navspider.runs.site.parts import Parts
from navspider.store.outcome import Outcome, Progress
from navspider.store.state import SiteState


class SiteCrawl(BaseCrawl):
    def __init__(
        self,
        seed: Seed,
        state: SiteState,
        options: Options,
        strategy: Strategy,
        claims: dict[str, str],
        crawled: Container[str],
    ) -> None:
        super().__init__(seed, state, options)
        self._parts = Parts(seed, state, options, strategy, crawled)
        self._opener = Opener(self._parts, claims)
        self._arrivals = Arrivals(self._parts)

    @property
    def name(self) -> str:
        return self._parts.name

    @property
    def health(self) -> Health:
        return self._parts.health

    @property
    def listings(self) -> int:
        return int(self._parts.facts.get("listings", 0))

    @property
    def done(self) -> bool:
        return not self._parts.dispatcher.in_flight and (self.out_of_budget or not self._has_next())

    def promise(self) -> float:
        """The expected gain of the next request."""
        if self._parts.health.verdict:
            return 0.0
        return 1.0 if self._parts.revisits else self._parts.navigator.promise()

    def next_request(self) -> CrawlRequest | None:
        if len(self._parts.dispatcher.in_flight) < self.concurrency and not self.out_of_budget and self._has_next():
            self.spend()
            return self._parts.dispatcher.send()
        return None

    def receive(self, request: CrawlRequest, response: CrawlResponse) -> list[Finding]:
        parts = self._parts
        key = parts.dispatcher.in_flight.pop(request)
        if response.robots:
            parts.gate.robots[origin_of(request.url)] = response.robots
        if response.refusal:
            self.refund()
            parts.gate.count_refusal(response.refusal)
        findings: list[Finding] = []
        try:
            if key is None:
                parts.traps.probed(request.url, response.status, response.page)
            elif key not in parts.frontier.leads:
                pass  # a redirect has shown the same page in the meantime
            elif not self._arrivals.redirected(key, response):
                responses = {key: response} if parts.opened else self._opener.take(key, response)
                findings = [finding for arrived in responses.items() for finding in self._arrivals.arrive(*arrived)]
        except Exception as error:
            if key and (lead := parts.frontier.leads.get(key)):
                cause, promise = f"an error in reading it ({type(error).__name__})", parts.navigator.promises.of(lead)
                parts.account.enter(
                    key, None, Entry(lead.asked, Came.FAILED, cause, promise=promise or Promise.LISTING)
                )
                parts.navigator.drop(key)
            raise
        emitted = self._emit(parts.traps.admit(findings))
        parts.navigator.chart.mark(self.requests, parts.navigator.stop_rule.targets)
        return emitted

    def close(self) -> list[Finding]:
        parts = self._parts
        self.closed = True
        parts.facts["unfinished"] = unfinished = bool(parts.dispatcher.in_flight) or self._has_next()
        if not parts.opened:
            return []
        findings = self._emit([*parts.traps.admit(parts.target.finish()), *parts.traps.finish()])
        if parts.health.verdict:
            return findings
        owed = parts.account.statement(self.records).outstanding
        if parts.news:
            unread = {debt.entry.record for debt in owed}
            quiet = parts.revisits.unchanged(parts.news.is_quiet, self.name)
            findings += self._emit([finding for finding in quiet if finding.id not in unread])
            if not unfinished and not any(debt.state == "failed" for debt in owed):
                parts.news.commit(parts.navigator.shown_by, parts.navigator.useful_pages())
            parts.revisits.keep(parts.news.listings(), fetched=True)
        parts.revisits.keep(parts.navigator.useful_pages(), fetched=True)
        failed = (debt.entry for debt in owed if debt.state == "failed" and debt.promise == Promise.LISTING)
        parts.revisits.keep((entry.url for entry in failed), fetched=False)
        if unfinished:
            parts.revisits.keep(parts.navigator.promising_links(), fetched=False)
        return [*findings, *self._gone(unfinished)]

    def unrecorded(self, finding: Finding, cause: str) -> None:
        if finding.kind != "gone":
            super().unrecorded(finding, cause)
            self._parts.revisits.forget_reading(finding.id)
        self._parts.account.enter(finding.id, None, Entry(finding.url, Came.FAILED, cause, promise=Promise.TARGET))

    def progress(self) -> Progress:
        queued = len(self._parts.frontier.leads) + len(self._parts.revisits)
        return Progress(
            self.name, self._ending().status, self.requests, self.records, len(self._parts.traps.reports()), queued
        )

    def outcome(self) -> Outcome:
        parts = self._parts
        chart, ending = parts.navigator.chart, self._ending()
        cut_short = parts.health.verdict or parts.facts.get("unfinished", True)
        return Outcome(
            self.name,
            ending.status,
            ending.reason,
            self.requests,
            self.records,
            refusals=dict(parts.gate.refusals),
            notes=[*ending.notes, *(parts.target.notes() if parts.opened else [])],
            traps=parts.traps.reports(),
            skipped=[] if cut_short else skipped_links(parts.frontier, parts.navigator.yields),
            clusters=chart.clusters(),
            routes=chart.routes(),
            curve=sorted({*chart.curve(), (self.requests, parts.navigator.stop_rule.targets)}),
            missing=ending.missing,
            unread=ending.unread,
        )

    def _has_next(self) -> bool:
        return not self._parts.health.verdict and self._parts.dispatcher.has_next(self._parts.opened)

    def _ending(self) -> Ending:
        if self.closed:
            return ending_of(self, self._parts)
        return Ending(*self._parts.health.verdict or ("running", ""))

    def _gone(self, unfinished: bool) -> list[Finding]:
        """Only at the end of a run, because a record may turn up under a new URL."""
        parts = self._parts
        debts = parts.account.debts()
        lost = [debt for debt in debts if debt.entry.record in parts.revisits.known]
        # A page must have worked since, or the whole site may have begun to answer so.
        absent = [d.entry.record for d in lost if d.state == "absent" and d.entry.answers_before < parts.health.answers]
        listings_were_read = not unfinished and not any(
            d.promise == Promise.LISTING and d.state != "absent" for d in debts
        )
        listed = parts.navigator.totals.listed() if lost and listings_were_read else set()
        unsure = (debt.entry for debt in lost if debt.state == "failed" and not debt.entry.has_failed)
        delisted = [
            entry.record
            for entry in unsure
            if listed and listed.isdisjoint((parts.revisits.shows(entry.record), parts.gate.key(entry.url)))
        ]
        gone = parts.revisits.gone(absent, delisted, self.name)
        for name in (*(finding.id for finding in gone), *parts.revisits.forget_emptied_pages()):
            parts.account.settle(revisit_key(name))
        return gone

    def _emit(self, findings: list[Finding]) -> list[Finding]:
        parts = self._parts
        fresh = []
        for finding in findings:
            if finding.id not in parts.revisits.emitted:
                parts.revisits.remember(finding, parts.frontier.done.get(parts.gate.key(finding.url) or "", ""))
                parts.account.settle(revisit_key(finding.id))
                self.count("records")
                fresh.append(finding)
        return fresh
