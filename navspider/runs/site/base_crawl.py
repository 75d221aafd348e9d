"""What is checkpointed, budgeted and handed to a worker as one: usually a site."""

from abc import ABC, abstractmethod

from navspider.kinds.target import Finding
from navspider.options.options import Options, Seed
from navspider.runs.site.messages import CrawlRequest, CrawlResponse
from navspider.store.outcome import Outcome, Progress
from navspider.store.state import SiteState


class BaseCrawl(ABC):
    def __init__(self, seed: Seed, state: SiteState, options: Options) -> None:
        self.seed, self.state, self.options = seed, state, options
        self.budget = min(filter(None, (options.max_pages, seed.settings.max_pages)), default=None)
        self.concurrency = seed.settings.concurrency or options.concurrency
        self.closed = False
        self._counts = state.table("counts")

    @property
    def name(self) -> str:
        return self.seed.key

    @property
    def requests(self) -> int:
        return int(self._counts.get("requests", 0))

    @property
    def records(self) -> int:
        return int(self._counts.get("records", 0))

    @property
    def out_of_budget(self) -> bool:
        return self.budget is not None and self.requests >= self.budget

    @property
    def why_cut_short(self) -> str:
        if self.out_of_budget:
            return f"The budget (max_pages={self.budget}) was spent."
        return "A CLOSESPIDER limit ended the run."

    def spend(self) -> bool:
        if self.out_of_budget:
            return False
        self.count("requests")
        return True

    def refund(self) -> None:
        """A request was charged and never sent."""
        self.count("requests", -1)

    def unrecorded(self, finding: Finding, cause: str) -> None:
        """A finding that was handed in could not be made a record. It may come after `close`."""
        self.count("records", -1)

    def follow(self, url: str, source: str | None) -> bool:
        """Whether this crawl has fetched that URL or will, now that the user's code asks for it."""
        return False

    def count(self, what: str, amount: int = 1) -> None:
        self._counts[what] = self._counts.get(what, 0) + amount

    @property
    @abstractmethod
    def done(self) -> bool:
        """Nothing is in flight, and nothing more is to be sent."""

    @abstractmethod
    def next_request(self) -> CrawlRequest | None:
        """Charged to the budget. With nothing in flight, None means done."""

    @abstractmethod
    def receive(self, request: CrawlRequest, response: CrawlResponse) -> list[Finding]: ...

    @abstractmethod
    def close(self) -> list[Finding]:
        """Ends the run, done or not, and hands in what is still open."""

    @abstractmethod
    def progress(self) -> Progress: ...

    @abstractmethod
    def outcome(self) -> Outcome: ...
