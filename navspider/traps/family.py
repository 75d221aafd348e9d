"""What is known of a family of URLs: the evidence that the rules weigh."""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from navspider.page.layout import Layout
from navspider.page.url_parts import Pattern, split_url
from navspider.traps.word_hashes import Hashes

# The longest run of pages that a rule asks for.
SAMPLE = 20


@dataclass(slots=True, eq=False)
class Trace:
    """What is remembered of a fetched page for the sake of its links."""

    url: str
    family: Pattern
    parent: "Trace | None"
    layout: Layout
    entrance_to: Pattern | None = None  # a young family of pages like this one, to which it links
    fresh: bool = False
    target_depth: int = 0  # how many new targets in a row, this one included, led to it
    nature: Literal["listing", "offer", "text"] | None = None  # once it has been read
    barren: bool = False  # its links do not deserve the benefit of the doubt

    @property
    def is_a_round_trip(self) -> bool:
        """Its family led to it by way of another: authors that link to books that link to authors."""
        return bool(self.parent and self.parent.parent and self.parent.parent.family == self.family)


@dataclass(slots=True, eq=False)
class Reading:
    """What a page brought."""

    trace: Trace
    heading: str  # and its title
    notice: str | None  # it stands in for another: see `notice_of`
    copy: bool  # of a page that was fetched before
    gist: int  # equal for pages that differ only in their numbers
    features: Hashes  # its distinct words, and the links that leave its folder
    prose: Hashes
    listing: bool  # more links than prose
    for_sale: bool  # products are alike by nature, so their likeness proves nothing
    fresh: bool  # it says something that the site had not said
    new_words: int
    items: int  # links that leave its family, except those of the site's frame
    new_links: int
    offspring: list[str]  # new links to more of its own family
    leads: int  # new links to other families that are not known to be worthless

    @property
    def empty(self) -> bool:
        return self.copy or self.notice is not None

    @property
    def barren(self) -> bool:
        return not self.leads and (self.empty or not (self.fresh or self.for_sale))


@dataclass(slots=True, eq=False)
class Family:
    pattern: Pattern
    sample: deque[Reading] = field(default_factory=lambda: deque(maxlen=SAMPLE))  # the latest pages
    probes: list[Reading] = field(default_factory=list)  # invented siblings that were answered with status 200
    probed_at: int = 0  # how many pages it had when it was last probed
    on_trial: bool = False  # a probe is out
    pages: int = 0
    fresh_pages: int = 0
    copies: int = 0
    barren_run: int = 0
    stale_run: int = 0  # pages in a row that had no new word and led nowhere else
    unpaid: int = 0  # pages since one of them was, or led to, a new target
    has_convicted_kin: bool = False  # the same pager on another listing, say

    @property
    def refused_probe(self) -> bool:
        return bool(self.probed_at) and not self.on_trial and not self.probes

    @property
    def leads_on_from_anywhere(self) -> bool:
        """An invented address got a page with links to more of the family."""
        return any(probe.offspring for probe in self.probes)

    def add(self, reading: Reading) -> None:
        self.sample.append(reading)
        self.fresh_pages += reading.for_sale or (reading.fresh and not reading.empty and not reading.listing)
        self.copies += reading.copy
        self.barren_run = self.barren_run + 1 if reading.trace.barren else 0
        self.stale_run = 0 if reading.new_words or reading.leads or reading.for_sale else self.stale_run + 1

    def latest(self, count: int) -> list[Reading]:
        """Empty unless there are that many."""
        return list(self.sample)[-count:] if len(self.sample) >= count else []

    def barren_pages(self, count: int) -> list[Reading]:
        """The latest pages, if that many in a row were barren."""
        return self.latest(count) if self.barren_run >= count else []


class Charge(NamedTuple):
    kind: str
    evidence: str
    pages: list[Reading]
    invents: bool = False  # its pages are worthless however fresh they read
    probe: str | None = None  # the invented URL that gave it away

    @property
    def of_copies(self) -> bool:
        return not self.invents and all(page.empty for page in self.pages)


def distance(one: Reading, other: Reading) -> int:
    """How many features only one of the two has. What all pages of a site share cancels out."""
    return len(set(one.features.tolist()) ^ set(other.features.tolist()))


def breeds(pages: list[Reading], per_page: float) -> bool:
    return bool(pages) and sum(len(page.offspring) for page in pages) >= per_page * len(pages)


def is_a_tree(pages: list[Reading]) -> bool:
    """An index that only leads deeper, and to no name twice, may have its content at the bottom."""
    for page in pages:
        own = split_url(page.trace.url).segments
        for link in map(split_url, page.offspring):
            names = [segment for segment in link.segments if len(segment) > 1 and not segment.isdigit()]
            if (
                len(link.segments) <= len(own)
                or link.segments[: len(own) - 1] != own[:-1]
                or len(set(names)) < len(names)
            ):
                return False
    return True
