"""What every store can do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import ClassVar, Self

from navspider.errors import UserError
from navspider.items import Record
from navspider.state import Saved
from navspider.store.data import Checkpoint, Claim, Run, SiteRun, Stored

FORMAT = 1
PAGE = 500  # records read at a time


class StoreError(UserError):
    """Records cannot be written or read, and trying again now would not help."""


class StoreAway(StoreError):
    """The store did not answer. The same call may work later."""


def check_format(name: str, found: int) -> None:
    if found > FORMAT:
        raise StoreError(f"{name} has format {found}, from a newer navspider; this one reads up to format {FORMAT}.")


class Store(ABC):
    name: str  # its location, without credentials

    @abstractmethod
    def jobs(self) -> list[str]: ...

    @abstractmethod
    def runs(self, job: str) -> list[Run]:
        """Oldest first."""

    @abstractmethod
    def site_runs(self, job: str, run: int) -> list[SiteRun]: ...

    @abstractmethod
    def records(self, job: str, *, gone: bool = False, since: datetime | None = None) -> Iterator[Record]:
        """The last record of each id. `since` leaves out those that have not appeared, changed or gone since."""

    @abstractmethod
    def record_types(self, job: str) -> list[str]: ...

    @abstractmethod
    def history(self, job: str) -> Iterator[Record]:
        """Each product's first offer and every change to it, in order of the runs."""

    @abstractmethod
    def session(self, job: str) -> "Session": ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Session(ABC):
    """One process's work on one job. Any call may be repeated after `StoreAway`."""

    shared: ClassVar[bool] = False  # other workers may be on the same job

    @abstractmethod
    def enter(self, run: Run, sites: list[str], lease: float) -> None:
        """Starts the run unless it has started, and makes these its sites."""

    @abstractmethod
    def unfinished(self, at_most: int) -> int:
        """How many of the run's sites are waiting or being crawled, by anyone. Counting stops `at_most` there."""

    @abstractmethod
    def claim(self, held: Collection[str], limit: int) -> list[Claim]:
        """Takes unfinished sites that nobody else has, beside those `held`. The longest unvisited come first."""

    @abstractmethod
    def load(self, site: str) -> Saved:
        """A claimed site's tables, as of its last checkpoint. Of earlier runs, only the lasting ones."""

    @abstractmethod
    def look_up(self, keys: list[str]) -> dict[str, Stored]: ...

    @abstractmethod
    def run_records(self, site: str, after: str) -> list[tuple[str, Record]]:
        """A page of the site's records from this run, with their keys, in the order of these."""

    @abstractmethod
    def reserve(self, site: str, requests: int) -> bool:
        """Notes that so many requests may be sent in all. False if the site is another worker's by now."""

    @abstractmethod
    def save(self, checkpoints: list[Checkpoint]) -> set[str]:
        """Returns the sites that are another worker's by now, of which nothing was saved."""

    @abstractmethod
    def end_run(self) -> list[SiteRun]:
        """Files the sites that are unfinished as not reached, and returns that."""

    @abstractmethod
    def close(self) -> None:
        """Lets go of the job and its sites."""

    def colleagues(self, run: int) -> int:
        """How many other workers on that run are alive. The sites of dead ones are set free."""
        return 0

    def renew(self) -> bool:
        """Extends the lease on all claimed sites. False if it has been taken away."""
        return True

    def rejoin(self) -> None:  # noqa: B027
        """Starts afresh, with no sites, after the lease was taken away."""
