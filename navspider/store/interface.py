"""What every store can do."""

from abc import ABC, abstractmethod
from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import islice
from operator import attrgetter
from typing import ClassVar, Self

from navspider.errors import UserError
from navspider.items import Record
from navspider.store.change_log import Change, summed_up
from navspider.store.data import Checkpoint, Claim, Run, SiteRun, Stored, timestamp
from navspider.store.format_1 import recovered_changes
from navspider.store.history import history_rows
from navspider.store.state import Saved

FORMAT = 2
PAGE = 500  # records read at a time


class StoreError(UserError):
    """Records cannot be written or read, and trying again now would not help."""


class StoreUnavailable(StoreError):
    """The store did not answer. The same call may work later."""


def check_format(name: str, found: int) -> None:
    if found > FORMAT:
        raise StoreError(f"{name} has format {found}, from a newer navspider; this one reads up to format {FORMAT}.")


class Store(ABC):
    name: str  # its location, without credentials
    format: int  # opening it to write brings it up to date; reading leaves it as it is

    @abstractmethod
    def jobs(self) -> list[str]: ...

    @abstractmethod
    def runs(self, job: str) -> list[Run]:
        """Oldest first."""

    @abstractmethod
    def sites(self, job: str) -> list[str]:
        """The keys of all that any run was given."""

    @abstractmethod
    def site_runs(self, job: str, run: int, sites: Collection[str] | None = None) -> list[SiteRun]:
        """Of all the run's sites, or of those with these keys."""

    def records(self, job: str, *, gone: bool = False, since: datetime | None = None) -> Iterator[Record]:
        """The last record of each id.

        `since` leaves out those that have not appeared, changed or gone since, and `change` and `previous` then
        cover all that time.
        """
        if since is None:
            yield from (stored.record for _, stored in self.stored(job, gone=gone))
            return
        start = timestamp(since)
        recovered: dict[str, list[Change]] = defaultdict(list)
        for key, change in self._recovered_changes(job, start) if self.format == 1 else ():
            if change.changed_at >= start:
                insort(recovered[key], change, key=attrgetter("run"))
        recent = self.stored(job, gone=gone, since=start)
        while page := dict(islice(recent, PAGE)):
            changes = recovered if self.format == 1 else self._changes(job, list(page), start)
            yield from (summed_up(stored.record, changes.get(key, []), start) for key, stored in page.items())

    @abstractmethod
    def stored(self, job: str, *, gone: bool = False, since: str = "") -> Iterator[tuple[str, Stored]]:
        """The records as their last runs left them, with their keys. `since` is the earliest `changed_at`."""

    def history(self, job: str) -> Iterator[Record]:
        """Each product's and variant's first offer and every change to it, in order of the runs."""
        return (row for _, entry in self._history(job) for row in history_rows(entry))

    @abstractmethod
    def mark_delivered(self, job: str, run: int, sites: Collection[str]) -> None:
        """The changes of these sites, up to that run, have reached the user's feeds."""

    @abstractmethod
    def mark_output(self, job: str, run: int, output: str) -> None:
        """Sets the run's `output`."""

    @abstractmethod
    def session(self, job: str) -> "Session": ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _history(self, job: str) -> Iterator[tuple[str, Record]]:
        """The entries, with their records' keys."""

    @abstractmethod
    def _changes(self, job: str, keys: list[str], since: str) -> dict[str, list[Change]]:
        """Each key's, oldest first."""

    def _recovered_changes(self, job: str, since: str = "") -> Iterator[tuple[str, Change]]:
        """What the log of changes would hold, had format 1 had one."""
        return recovered_changes(self.stored(job, gone=True, since=since), self._history(job))


class Session(ABC):
    """One process's work on one job. Any call may be repeated after `StoreUnavailable`."""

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
        """A claimed site's tables, as of its last checkpoint. Of earlier runs, only the lasting ones.

        Raises `DamagedJournal`, until a checkpoint has started the journal afresh.
        """

    @abstractmethod
    def delivered(self, site: str) -> int:
        """The last run whose changes to that site are known to have reached the user's feeds."""

    @abstractmethod
    def look_up(self, keys: list[str]) -> dict[str, Stored]: ...

    @abstractmethod
    def site_records(self, site: str, after: str, runs: range) -> list[tuple[str, Record]]:
        """A page of the site's records that one of those runs saw last, with their keys, in the order of these."""

    @abstractmethod
    def reserve(self, site: str, requests: int) -> bool:
        """Notes that so many requests may be sent in all. False if the site is another worker's by now."""

    @abstractmethod
    def save(self, checkpoints: list[Checkpoint]) -> set[str]:
        """Returns the sites that are another worker's by now, of which nothing was saved.

        A finished site's records of earlier runs become unchecked, unless they are gone or their change is undelivered.
        """

    @abstractmethod
    def end_run(self) -> list[SiteRun]:
        """Files the sites that are unfinished as not reached, with their records as unchecked, and returns that."""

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
