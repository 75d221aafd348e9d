"""A site that this process is crawling."""

from dataclasses import replace
from uuid import uuid4

from navspider.crawl.crawl import Crawl
from navspider.crawl.outcome import Outcome
from navspider.jobs.ledger import Ledger
from navspider.options.options import Options, Seed
from navspider.state import Saved, SiteState
from navspider.store import journal
from navspider.store.data import Checkpoint


class OpenSite:
    def __init__(self, crawl: Crawl, options: Options, run: int, seed: Seed, saved: Saved, reserved: int) -> None:
        self.seed = seed
        self.state = SiteState(saved)
        self.crawl = crawl.open_site(seed, self.state)
        self.ledger = Ledger(self.state, options.job, run)
        self.notes = self.state.table("job.notes")
        self.remarks: list[str] = []  # unlike notes, they do not make the site partial
        self.reserved = reserved
        self.in_flight = 0
        self.has_news = True
        self.is_finished = False
        self.fault: str | None = None  # why it cannot go on
        self.is_lost = False  # to another worker
        self._run = run
        # What a killed process sent after its last checkpoint counts too.
        for _ in range(reserved - self.crawl.requests):
            self.crawl.spend()

    def checkpoint(self, *, last: bool) -> Checkpoint:
        """Only the `last` one of a process has the whole outcome, which takes time to work out."""
        rows = self.ledger.take_rows()
        result = self.ledger.result(self.seed.key, self.outcome() if last else self._outcome_so_far())
        self.has_news = False
        state = journal.entry(self._run, self.state.take_changes())
        return Checkpoint(uuid4().hex, state, rows, result, self.is_finished)

    def outcome(self) -> Outcome:
        if self.fault:
            return Outcome(self.crawl.name, "failed", self.fault, self.crawl.requests, self.crawl.records)
        outcome = self.crawl.outcome()
        notes = list(self.notes)
        if notes and outcome.status == "complete":  # each says that pages could not be rendered, so some may be missing
            outcome = replace(outcome, status="partial", reason=notes.pop(0))
        outcome = replace(outcome, notes=[*outcome.notes, *notes, *self.remarks])
        return outcome if self.is_finished else replace(outcome, status="running", reason=_INTERRUPTED, skipped=[])

    def _outcome_so_far(self) -> Outcome:
        progress = self.crawl.progress()
        return Outcome(progress.site, "running", _UNFINISHED, progress.requests, progress.records)


_INTERRUPTED = "The crawl was interrupted; the same command resumes it."
_UNFINISHED = "The crawl is going on, or was cut off; the same command resumes it."
