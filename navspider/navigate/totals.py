"""Sets what listings say that they hold against what their pages showed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from navspider.page import Page, per_page
from navspider.page.content import content_of
from navspider.store.state import SiteState
from navspider.words import words

# Counts include hidden stock, so a listing whose pages keep their order may show this much less than it says.
HIDDEN_SHARE, HIDDEN_ITEMS = 0.1, 2
# They may also count variants, so only this many times the targets found is a sure sign that some are missing.
SHORTFALL = 1.5
# A listing or a sitemap that has this share of all targets is the whole catalogue.
WHOLE_SHARE = 0.98
# A count stands in a toolbar. In a longer text it is a boast about the whole shop.
MAX_TOOLBAR_TEXT = 80

_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[.,' ]\d{3}){1,2}(?!\d)|\d{1,7})"
_COUNT = re.compile(rf"{_NUMBER} ?([^\W\d]+)(?!\w| ?/| (?:per|pro|par|por|pr|na|на)\b)")
# "1–12 of 30", "1 to 12 (of 30)", "1 - 12 von 30".
_RANGE = re.compile(rf"(?<![\d.,])1 ?(?:[-–—~]|[^\W\d]{{1,4}}) ?(\d{{1,3}}) (?:\(?[^\W\d]+ |/ ){{1,3}}{_NUMBER}")


@dataclass(slots=True)
class ListingPage:
    url: str
    items: list[str]  # the keys of what it lists
    name: str  # the start of its title
    is_first: bool = False
    source: str = ""  # the URL of the page whose own content led to it
    next: str = ""  # a key
    results: int = 0  # as stated
    pages: int = 0  # as stated
    numbered: int = 0  # the highest page that its pager links to


class Shortfall(NamedTuple):
    missing: int
    reason: str


class _Listing(NamedTuple):
    first: ListingPage
    targets: set[str]
    least_gap: int
    likely_gap: int
    results: int
    reason: str


class Totals:
    def __init__(self, state: SiteState, shown_by: Callable[[str], str | None]) -> None:
        """`shown_by` gives the target that a key led to."""
        self.pages = state.table("listing-pages", ListingPage)  # by key
        self._sitemaps = state.table("sitemap-keys")  # by URL, digests in a row
        self._shown_by = shown_by

    def note_sitemap(self, url: str, keys: list[str]) -> None:
        self._sitemaps[url] = "".join(map(_digest, keys))

    @property
    def largest(self) -> int:
        """The most results that a listing speaks of."""
        return max((page.results for page in self.pages.values()), default=0)

    def listed(self) -> set[str]:
        """What the listings of this run showed: the keys of their links, and the targets that those led to."""
        keys = {key for page in self.pages.values() for key in page.items}
        return keys.union(filter(None, map(self._shown_by, keys)))

    def first_pages(self) -> list[str]:
        later = {page.next for page in self.pages.values()}
        return [key for key, page in self.pages.items() if page.is_first and page.items and key not in later]

    def in_sitemaps(self, keys: Iterable[str]) -> set[str]:
        """The targets of those keys that a sitemap names."""
        named = {text[at : at + 8] for text in self._sitemaps.values() for at in range(0, len(text), 8)}
        return {shown for key in keys if _digest(key) in named and (shown := self._shown_by(key))} if named else set()

    def shortfall(self, found: set[str], is_dead_end: Callable[[str], bool]) -> Shortfall | None:
        """Only listings that share no target are added up. What was found outside them may be what they hold back."""
        listings = sorted(self._listings(is_dead_end), key=lambda one: -len(one.targets) - one.likely_gap)
        covered: set[str] = set()
        short: list[_Listing] = []
        for listing in listings:
            if covered.isdisjoint(listing.targets) and not any(_is_below(listing.first, one.first) for one in short):
                covered |= listing.targets
                short += [listing] if listing.least_gap else []
            if WHOLE_SHARE * len(found) <= listing.results <= len(found):
                return None
        elsewhere = len(found - covered)
        if sum(listing.least_gap for listing in short) <= elsewhere:
            return None
        others = f", and {len(short) - 1:,} more fell short too" if len(short) > 1 else ""
        return Shortfall(sum(listing.likely_gap for listing in short) - elsewhere, f"{short[0].reason}{others}.")

    def _listings(self, is_dead_end: Callable[[str], bool]) -> Iterator[_Listing]:
        """Those that were read as far as they go."""
        chains = [self._chain(key) for key in self.first_pages()]
        sizes = defaultdict(set)
        for chain in chains:
            sizes[chain[0].results].add(sum(len(page.items) for page in chain))
        for chain in chains:
            first, last = chain[0], chain[-1]
            # One number on listings of several other sizes is the site's, or the size of a page.
            alike = sizes[first.results]
            results = first.results if len(alike) == 1 or first.results in alike else 0
            keys, is_unstable = _items_of(chain)
            targets = {self._shown_by(key) or key for key in keys}
            has_ended = not last.next or is_dead_end(last.next)
            slack = 0 if is_unstable else max(HIDDEN_ITEMS, HIDDEN_SHARE * results)
            if (gap := results - len(keys)) > slack and (has_ended or is_unstable):
                how = "its pages repeat each other and showed" if is_unstable else "its pages showed"
                yield _Listing(
                    first, targets, gap, gap, results, f"{first.url} speaks of {results} results, but {how} {len(keys)}"
                )
            elif (
                has_ended
                and not results
                and len(last.items) >= len(first.items)
                and (left := max(first.pages, last.pages) - len(chain)) > 0
            ):
                reason = f"{first.url} speaks of {len(chain) + left} pages, but only {len(chain)} could be reached"
                yield _Listing(first, targets, (left - 1) * len(first.items) + 1, left * len(first.items), 0, reason)
            elif len(chain) > 1 and first.numbered > 1 and keys == set(first.items) and any(map(self._shown_by, keys)):
                reason = f"{first.url} links to {first.numbered} pages, but the next one only repeats it"
                yield _Listing(first, targets, 1, (first.numbered - 1) * len(keys), 0, reason)
            elif has_ended:
                yield _Listing(first, targets, 0, 0, results, "")

    def _chain(self, key: str) -> list[ListingPage]:
        """By their links, since a re-crawl reads a listing's pages in any order."""
        chain: dict[str, ListingPage] = {}
        while key not in chain and (page := self.pages.get(key)):
            chain[key], key = page, page.next
        return list(chain.values())


def _is_below(page: ListingPage, parent: ListingPage) -> bool:
    folder = parent.url.removesuffix(".html").rstrip("/")
    return page.url.startswith((f"{folder}/", f"{parent.url}?", f"{parent.url}&")) or page.source == parent.url


def _digest(key: str) -> str:
    return f"{crc32(key.encode()):08x}"


def _items_of(chain: list[ListingPage]) -> tuple[set[str], bool]:
    """And whether the order changed between pages. A page that wholly repeats another is only past the end."""
    keys: set[str] = set()
    is_unstable = False
    for page in chain:
        is_unstable |= 0 < len(keys.intersection(page.items)) < len(page.items)
        keys.update(page.items)
    return keys, is_unstable


@per_page
def result_count(page: Page, shown: int) -> int:
    """Of a listing's first page, which shows so many. 0 if it gives no count, or several, as tiles and filters do."""
    text = " ".join(piece if len(piece) <= MAX_TOOLBAR_TEXT else "|" for piece in content_of(page).prose)
    ranges = {found[2] for found in _RANGE.finditer(text) if int(found[1]) == shown}
    counts = ranges or {found[1] for found in _COUNT.finditer(text) if found[2].lower() in words("result_nouns")}
    return int(re.sub(r"\D", "", counts.pop())) if len(counts) == 1 else 0
