"""The pages on the way to targets, which share the credit for them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from navspider.state import SiteState

# A listing's worth rises with each new target on it, and is half of its most at this many.
HALF_WORTH_AT = 2
MOST_WORTH = 0.6
# A listing, the page that led to it, and the one before: each earns this share of what the last one did.
LEVELS = 3
PASSED_ON = 0.5


@dataclass(slots=True)
class Trail:
    """A fetched page that was not a target."""

    group: str
    source: str | None
    standing: int
    chain: str  # the first page of its listing
    variant: bool = False
    next: str | None = None  # the URL of its listing's next page
    onward: list[str] = field(default_factory=list)  # the keys of the unread pages next to it in its listing
    found: int = 0
    hollow: int = 0  # pages in a row of its listing with no live target
    lists_targets: bool = False  # known ones, as a part of the skeleton


class Trails:
    def __init__(self, state: SiteState) -> None:
        self.pages = state.table("trails", Trail)

    def share_credit(self, source: str | None) -> Iterator[tuple[str, Trail, float]]:
        """A link on `source` showed a new target: each page that led there, and what it earns."""
        share = 1.0
        for _ in range(LEVELS):
            if source is None or (trail := self.pages.get(source)) is None:
                return
            trail.found += 1
            self.pages.touch(source)
            yield source, trail, share * (_worth(trail.found) - _worth(trail.found - 1))
            if trail.chain != source:
                return  # the page before it in the same listing has had its own reward
            source, share = trail.source, share * PASSED_ON


def _worth(found: int) -> float:
    return MOST_WORTH * found / (found + HALF_WORTH_AT)
