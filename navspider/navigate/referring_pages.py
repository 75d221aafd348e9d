"""The pages on the way to targets, which share the credit for them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from navspider.navigate.frontier import QueuedLink
from navspider.navigate.yields import PAGINATION, LinkKind
from navspider.store.state import SiteState

# A listing's worth rises with each new target on it, and is half of its most at this many.
HALF_WORTH_AT = 2
MOST_WORTH = 0.6
# A listing, the page that led to it, and the one before: each earns this share of what the last one did.
LEVELS = 3
PASSED_ON = 0.5
# However far up a tree of categories a page is, it earns this for the first target below it.
FIRST_FIND = 0.15


@dataclass(slots=True)
class Referrer:
    """A fetched page that was not a target."""

    group: str
    source: str | None
    standing: int
    chain: str  # the first page of its listing
    variant: bool = False
    depth: int = 0  # in clicks from the start, not counting pagination
    next: str | None = None  # the URL of its listing's next page
    onward: list[str] = field(default_factory=list)  # the keys of the unread pages next to it in its listing
    found: int = 0
    hollow: int = 0  # how many pages in a row of its listing had only dead links
    lists_targets: bool = False  # as a part of the main navigation
    is_hub: bool = False  # it lists no targets itself, but leads to pages that do

    @property
    def is_useful(self) -> bool:
        return bool(self.found) or self.lists_targets or self.is_hub


class ReferringPages:
    def __init__(self, state: SiteState) -> None:
        self.pages = state.table("trails", Referrer)

    def add(self, queued: QueuedLink, kind: str) -> tuple[Referrer, Referrer | None]:
        """Notes the page that a link led to. Gives it, and the page before it in its listing."""
        parent = self.pages.get(queued.source or "")
        before = parent if kind in PAGINATION else None
        depth = parent.depth + (before is None) if parent else 0
        standing = max(queued.standing, before.standing if before else 0)
        variant = kind == LinkKind.VARIANT or (before is not None and before.variant)
        referrer = Referrer(
            queued.group, queued.source, standing, before.chain if before else queued.url, variant, depth
        )
        self.pages[queued.url] = referrer
        return referrer, before

    def share_credit(self, source: str | None) -> Iterator[tuple[str, Referrer, float]]:
        """A link on `source` showed a new target: each page that led there, and what it earns."""
        level = 0
        while source and (referrer := self.pages.get(source)) and (level < LEVELS or not referrer.found):
            referrer.found += 1
            self.pages.touch(source)
            gain = PASSED_ON**level * (_worth(referrer.found) - _worth(referrer.found - 1))
            yield source, referrer, max(gain, FIRST_FIND) if referrer.found == 1 else gain
            # The earlier pages of a listing have had their own rewards.
            source, level = (referrer.source, level + 1) if referrer.chain == source else (referrer.chain, LEVELS)

    def branches(self, referrer: Referrer, in_menu: bool, is_own_link: Callable[[str], bool]) -> Iterator[str]:
        """The groups that led to a central listing. A listing that another one offers may be a mere filter of it."""
        parent = self.pages.get(referrer.source or "")
        if in_menu or (parent and not parent.lists_targets):
            yield referrer.group
        while parent and not parent.lists_targets and not parent.is_hub and is_own_link(referrer.group):
            parent.is_hub = True
            self.pages.touch(referrer.source or "")
            yield parent.group
            referrer, parent = parent, self.pages.get(parent.source or "")


def _worth(found: int) -> float:
    return MOST_WORTH * found / (found + HALF_WORTH_AT)
