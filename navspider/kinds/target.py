"""How a kind takes part in a crawl: it judges each page, and hands in the records that it finds."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, ClassVar, Literal

from navspider.kinds.overrides import apply_overrides
from navspider.kinds.registry import kind_named
from navspider.options.options import Seed
from navspider.page import Page
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)

Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Finding:
    """A wanted thing. The pipelines turn it into a record."""

    id: str
    type: str
    url: str
    site: str
    read: Callable[[], Fields]  # its type's fields as JSON data; called in the pipeline, and not at all in a replay
    page: Page | None = None  # for per-field overrides, where one page shows it all
    # "unchanged" and "gone" speak of the stored record with this id.
    kind: Literal["read", "unchanged", "gone"] = "read"
    is_whole: bool = True  # all of its pages were read
    has_moved: bool = False  # its stored record was read at another URL


@dataclass(frozen=True, slots=True)
class Verdict:
    """What one page turned out to be."""

    shows: str | None = None  # names the wanted content, if any: the same for each URL of a product or a thread's page
    new: bool = False  # no page of this run has shown it before
    listing: bool = False  # looks like a list of targets, or of such lists
    findings: list[Finding] = field(default_factory=list)  # now whole; the crawl drops those that it has had
    needs: list[str] = field(default_factory=list)  # fetched before all else, to finish a record
    aliases: list[str] = field(default_factory=list)  # certain to show nothing more, so never fetched
    again: list[str] = field(default_factory=list)  # rejected earlier and now thought to be wanted, so fetched again


class Target(ABC):
    """Judges one site's pages. All that it must remember across a resume goes into `state`."""

    name: ClassVar[str]
    exhaustive: ClassVar[bool] = False  # any page may be wanted, so only the trap rules end the crawl
    dated_rows: ClassVar[bool] = False  # a listing's rows change when their targets do, as a forum's do

    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        self.kind = kind_named(self.name)
        self.site = site
        self.seed = seed
        self.state = state
        self.models = models

    @abstractmethod
    def judge(self, page: Page, layout: int) -> Verdict:
        """Called for each HTML page with status 200. `layout` numbers its cluster in the site map."""

    @staticmethod
    def shuns(url: str) -> bool:
        """The URL itself says that it neither is a target nor is needed to reach one."""
        return False

    def read_alone(self, page: Page) -> list[Finding]:
        """The records of a page that the user named, even if another URL has shown the same. No more is fetched."""
        alone = type(self)(self.site, self.seed, SiteState(), self.models)
        return [*alone.judge(page, 0).findings, *alone.finish()]

    def learn_examples(self, pages: list[Page]) -> None:  # noqa: B027
        """Called once, before any `judge`, with those of `seed.examples` that are alive. May raise UserError."""

    def missed(self, url: str) -> list[Finding]:
        """A URL from `Verdict.needs` has been dealt with and gave no page to judge, or had been fetched before."""
        return []

    def walled(self, url: str) -> None:  # noqa: B027
        """That URL is closed to us."""

    def finish(self) -> list[Finding]:
        """The site's run is over: hand in whatever is still open."""
        return []

    def review(self, findings: list[Finding], is_last: bool) -> list[Finding]:
        """The last step before the pipelines. A target may hold findings back, and give them in a later call."""
        return findings

    def joined(self) -> int:
        """How many findings `review` has made a part of another's record."""
        return 0

    def notes(self) -> list[str]:
        """Sentences for the summary."""
        return []

    def reject(self, page: Page, reason: str, *values: object, listing: bool = False) -> Verdict:
        """The verdict on a page that gives no record. `reason` is a %-format for the log."""
        if logger.isEnabledFor(logging.DEBUG):
            logger.debug("No record from %r%s: %s.", page.url, ", a listing" * listing, reason % values)
        return Verdict(listing=listing)

    def with_selectors(self, fields: Fields, page: Page) -> Fields:
        """For a record that is handed in without its page. Else the pipeline applies the user's selectors."""
        return apply_overrides(self.kind, fields, page, self.seed.settings.fields, self.seed.settings.locale)

    def record_id(self, identity: str) -> str:
        return blake2b(f"{self.site} {identity}".encode(errors="replace"), digest_size=10).hexdigest()
