"""The pages on the way to targets, which share the credit for them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from navspider.navigate.frontier import Lead
from navspider.navigate.yields import FLIPS, Kind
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
class Trail:
    """A fetched page that was not a target."""

    group: str
    source: str | None
    standing: int
    chain: str  # the first page of its listing
    variant: bool = False
    depth: int = 0  # in clicks from the start, not counting page flips
    next: str | None = None  # the URL of its listing's next page
    onward: list[str] = field(default_factory=list)  # the keys of the unread pages next to it in its listing
    found: int = 0
    hollow: int = 0  # pages in a row of its listing with no live target
    lists_targets: bool = False  # as a part of the skeleton
    is_hub: bool = False  # it lists no targets itself, but leads to pages that do

    @property
    def is_useful(self) -> bool:
        return bool(self.found) or self.lists_targets or self.is_hub


class Trails:
    def __init__(self, state: SiteState) -> None:
        self.pages = state.table("trails", Trail)

    def leave(self, lead: Lead, kind: str) -> tuple[Trail, Trail | None]:
        """The trail of the page that a link led to, and of the page before it in its listing."""
        parent = self.pages.get(lead.source or "")
        before = parent if kind in FLIPS else None
        depth = parent.depth + (before is None) if parent else 0
        standing = max(lead.standing, before.standing if before else 0)
        variant = kind == Kind.VARIANT or (before is not None and before.variant)
        trail = Trail(lead.group, lead.source, standing, before.chain if before else lead.url, variant, depth)
        self.pages[lead.url] = trail
        return trail, before

    def share_credit(self, source: str | None) -> Iterator[tuple[str, Trail, float]]:
        """A link on `source` showed a new target: each page that led there, and what it earns."""
        level = 0
        while source and (trail := self.pages.get(source)) and (level < LEVELS or not trail.found):
            trail.found += 1
            self.pages.touch(source)
            gain = PASSED_ON**level * (_worth(trail.found) - _worth(trail.found - 1))
            yield source, trail, max(gain, FIRST_FIND) if trail.found == 1 else gain
            # The earlier pages of a listing have had their own rewards.
            source, level = (trail.source, level + 1) if trail.chain == source else (trail.chain, LEVELS)

    def branches(self, trail: Trail, in_menu: bool, is_own_link: Callable[[str], bool]) -> Iterator[str]:
        """The groups that led to a central listing. A listing that another one offers may be a mere filter of it."""
        parent = self.pages.get(trail.source or "")
        if in_menu or (parent and not parent.lists_targets):
            yield trail.group
        while parent and not parent.lists_targets and not parent.is_hub and is_own_link(trail.group):
            parent.is_hub = True
            self.pages.touch(trail.source or "")
            yield parent.group
            trail, parent = parent, self.pages.get(parent.source or "")


def _worth(found: int) -> float:
    return MOST_WORTH * found / (found + HALF_WORTH_AT)
