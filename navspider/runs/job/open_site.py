"""A site that this process is crawling."""

import logging
from dataclasses import replace
from typing import Self
from uuid import uuid4

from navspider.options.options import Seed
from navspider.runs.job.ledger import Ledger
from navspider.runs.job.own_items import OwnItems
from navspider.runs.job.own_requests import OwnRequests
from navspider.runs.job.recovery import DAMAGE, Recovery
from navspider.runs.job.store_link import StoreLink
from navspider.runs.site.all_sites import Crawl
from navspider.store import journal
from navspider.store.data import Checkpoint
from navspider.store.outcome import Outcome, Progress
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)


class OpenSite:
    def __init__(self, crawl: Crawl, run: int, seed: Seed, state: SiteState, ledger: Ledger, reserved: int) -> None:
        self.seed = seed
        self.state = state
        self.crawl = crawl.open_site(seed, state)
        self.ledger = ledger
        self.recovery = Recovery(state)
        self.own_requests, self.own_items = OwnRequests(state, seed.key), OwnItems(state)
        self.dropped = state.table("job.dropped", lasting=True)  # the ids that the user's code last did not want
        self.notes = state.table("job.notes")
        # Unlike notes, they do not make the site partial.
        self.remarks = [DAMAGE.format(seed.key)] if self.recovery.was_needed else []
        self.reserved = reserved
        self.in_flight = 0
        self.has_news = True
        self.is_finished = False
        self.at_limit = False  # a CLOSESPIDER limit has ended it
        self.fault: str | None = None  # why it cannot go on
        self.is_lost = False  # to another worker
        self._run = run
        self._starts_afresh = False
        # What a killed process sent after its last checkpoint counts too.
        for _ in range(reserved - self.crawl.requests):
            self.crawl.spend()

    @classmethod
    async def load(cls, link: StoreLink, crawl: Crawl, run: int, seed: Seed, reserved: int) -> Self:
        try:
            saved = await link.call(link.session.load, seed.key)
        except journal.DamagedJournal:
            saved = None
        state, options = SiteState(saved), crawl.options
        delivered = await link.call(link.session.delivered, seed.key) if run > 1 else 0
        ledger = Ledger(state, options.job, run, delivered, by_host=options.scope == "web")
        if saved is None:
            logger.warning("The saved state of %s is damaged: starting afresh from its stored records.", seed.key)
            recovery = Recovery(state)
            recovery.begin()
            async for _, record in link.records(seed.key, range(run + 1)):
                recovery.add(record, state.part(record["site"]) if options.scope == "web" else state)
                if record["run"] == run:
                    ledger.count(record)
        site = cls(crawl, run, seed, state, ledger, reserved)
        site._starts_afresh = saved is None
        return site

    def checkpoint(self, *, last: bool) -> Checkpoint:
        """Only the `last` one of a process has the whole outcome, which takes time to work out."""
        rows, outcome = self.ledger.take_rows(), self.outcome() if last else self._outcome_so_far()
        result = self.ledger.result(self.seed.key, outcome, self.at_limit or self.crawl.out_of_budget)
        state = journal.entry(self._run, self.state.take_changes(), self._starts_afresh)
        self.has_news = self._starts_afresh = False
        return Checkpoint(uuid4().hex, state, rows, result, self.is_finished)

    def outcome(self) -> Outcome:
        if self.fault:
            return Outcome(self.crawl.name, "failed", self.fault, self.crawl.requests, self.crawl.records)
        outcome = self.crawl.outcome()
        outcome = replace(outcome, records=outcome.records + len(self.own_items))
        notes = [*self.notes, *self.own_requests.shortfalls()]
        if notes and outcome.status == "complete":  # each says that something may be missing
            outcome = replace(outcome, status="partial", reason=notes.pop(0))
        outcome = replace(outcome, notes=[*outcome.notes, *notes, *self.remarks])
        return outcome if self.is_finished else replace(outcome, status="running", reason=_INTERRUPTED, skipped=[])

    def progress(self) -> Progress:
        progress = self.crawl.progress()
        return replace(progress, records=progress.records + len(self.own_items))

    def _outcome_so_far(self) -> Outcome:
        progress = self.progress()
        return Outcome(progress.site, "running", _UNFINISHED, progress.requests, progress.records)


_INTERRUPTED = "The crawl was interrupted; the same command resumes it."
_UNFINISHED = "The crawl is going on, or was cut off; the same command resumes it."
