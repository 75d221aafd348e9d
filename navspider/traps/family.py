"""What is known of a family of URLs: the evidence that the rules weigh.

A family is the URLs that follow from their referrers in one way: `/saga/#`, `/shop?*`, `/maze/**`.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from navspider.page.layout import Layout
from navspider.page.url_parts import Pattern, split_url
from navspider.traps.word_hashes import Hashes

# The longest run of pages that a rule asks for.
SAMPLE = 20


@dataclass(slots=True, eq=False)
class FetchedPage:
    """What is remembered of a fetched page for the sake of its links."""

    url: str
    family: Pattern
    parent: "FetchedPage | None"
    layout: Layout
    entrance_to: Pattern | None = None  # a young family of pages like this one, to which it links
    fresh: bool = False
    target_depth: int = 0  # how many new targets in a row, this one included, led to it
    content_type: Literal["listing", "offer", "text"] | None = None  # once it has been read
    barren: bool = False  # it brought nothing new, so its links may be refused

    @property
    def is_a_round_trip(self) -> bool:
        """Its family led to it by way of another: authors that link to books that link to authors."""
        return bool(self.parent and self.parent.parent and self.parent.parent.family == self.family)


@dataclass(slots=True, eq=False)
class PageSummary:
    """What a page adds to all that its site has shown."""

    fetched: FetchedPage
    heading: str  # and its title
    notice: str | None  # it stands in for another: see `notice_of`
    copy: bool  # of a page that was fetched before
    digest: int  # equal for pages that differ only in their numbers
    features: Hashes  # its distinct words, and the links that leave its folder
    prose: Hashes
    listing: bool  # more links than prose
    for_sale: bool  # products are alike by nature, so their likeness proves nothing
    fresh: bool  # it says something that the site had not said
    new_words: int
    items: int  # links that leave its family, except those of the site's boilerplate
    new_links: int
    onward_links: list[str]  # new links to more of its own family
    exits: int  # new links to other families that are not known to be worthless

    @property
    def empty(self) -> bool:
        return self.copy or self.notice is not None

    @property
    def barren(self) -> bool:
        return not self.exits and (self.empty or not (self.fresh or self.for_sale))


@dataclass(slots=True, eq=False)
class Family:
    pattern: Pattern
    sample: deque[PageSummary] = field(default_factory=lambda: deque(maxlen=SAMPLE))  # the latest pages
    probes: list[PageSummary] = field(default_factory=list)  # invented siblings that were answered with status 200
    first_links: set[str] = field(default_factory=set)  # those that were not postponed while it had no pages
    probed_at: int = 0  # how many pages it had when it was last probed
    is_probing: bool = False  # a probe is out
    pages: int = 0
    fresh_pages: int = 0
    copies: int = 0
    barren_run: int = 0
    stale_run: int = 0  # pages in a row that had no new word and led nowhere else
    since_target: int = 0  # pages since one of them was, or led to, a new target
    resembles_a_trap: bool = False  # the same pager on another listing, say

    @property
    def refused_probe(self) -> bool:
        return bool(self.probed_at) and not self.is_probing and not self.probes

    @property
    def leads_on_from_anywhere(self) -> bool:
        """An invented address got a page with links to more of the family."""
        return any(probe.onward_links for probe in self.probes)

    def add(self, summary: PageSummary) -> None:
        self.sample.append(summary)
        self.fresh_pages += summary.for_sale or (summary.fresh and not summary.empty and not summary.listing)
        self.copies += summary.copy
        self.barren_run = self.barren_run + 1 if summary.fetched.barren else 0
        self.stale_run = 0 if summary.new_words or summary.exits or summary.for_sale else self.stale_run + 1

    def latest(self, count: int) -> list[PageSummary]:
        """Empty unless there are that many."""
        return list(self.sample)[-count:] if len(self.sample) >= count else []

    def barren_pages(self, count: int) -> list[PageSummary]:
        """The latest pages, if that many in a row were barren."""
        return self.latest(count) if self.barren_run >= count else []


class Families(dict[Pattern, Family]):
    def __missing__(self, pattern: Pattern) -> Family:
        self[pattern] = Family(pattern)
        return self[pattern]


class Detection(NamedTuple):
    """What a rule returns for a trap."""

    kind: str
    evidence: str
    pages: list[PageSummary]
    invents: bool = False  # its pages are worthless however fresh they read
    probe: str | None = None  # the invented URL that gave it away

    @property
    def of_copies(self) -> bool:
        return not self.invents and all(page.empty for page in self.pages)


def distance(one: PageSummary, other: PageSummary) -> int:
    """How many features only one of the two has. What all pages of a site share cancels out."""
    return len(set(one.features.tolist()) ^ set(other.features.tolist()))


def multiply(pages: list[PageSummary], per_page: float) -> bool:
    """Whether they have, on average, that many new links to more of their family."""
    return bool(pages) and sum(len(page.onward_links) for page in pages) >= per_page * len(pages)


def is_a_tree(pages: list[PageSummary]) -> bool:
    """An index that only leads deeper, and to no name twice, may have its content at the bottom."""
    for page in pages:
        own = split_url(page.fetched.url).segments
        for link in map(split_url, page.onward_links):
            names = [segment for segment in link.segments if len(segment) > 1 and not segment.isdigit()]
            if (
                len(link.segments) <= len(own)
                or link.segments[: len(own) - 1] != own[:-1]
                or len(set(names)) < len(names)
            ):
                return False
    return True
