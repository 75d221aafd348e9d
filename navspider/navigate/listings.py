"""Follows listings from page to page, and decides which of them must be read to the end."""

from collections import Counter, defaultdict

from navspider.navigate.address import address_of
from navspider.navigate.aliases import Aliases
from navspider.navigate.filing import Filer, Source
from navspider.navigate.frontier import Frontier
from navspider.navigate.places import CHROME
from navspider.navigate.result_count import SHORTFALL, result_count
from navspider.navigate.trails import Trail, Trails
from navspider.navigate.yields import FLIPS, Kind, Yields
from navspider.page.pager import pager
from navspider.state import SiteState

# A listing goes on while this share of a page's targets are not on its earlier pages.
FRESH_SHARE = 0.7
# Fewer targets than this are mentions, unless the page looks like a list.
LEAST_LISTED = 3
# So many pages in a row may list nothing but links that turn out dead.
MAX_HOLLOW_PAGES = 3
# A listing that has shown this share of all known targets is the whole catalogue.
WHOLE_SHARE = 0.98


class Listings:
    def __init__(
        self, state: SiteState, frontier: Frontier, trails: Trails, yields: Yields, filer: Filer, aliases: Aliases
    ) -> None:
        self._frontier, self._yields, self._filer, self._aliases = frontier, yields, filer, aliases
        self._trails = trails
        self._further: dict[str, list[str]] = {}
        self._listed_by: dict[str, str] = {}
        self._recaptured: Counter[str] = Counter()  # each listing's targets that had been found another way
        self._lengths: Counter[str] = Counter()
        self._facts = state.table("listings")

    def covered(self, targets: int) -> bool:
        """One listing, read to its end, showed the very targets that other ways had led to: the two agree."""
        return targets > 0 and bool(self._facts.get("longest", 0) >= WHOLE_SHARE * targets)

    @property
    def promised(self) -> tuple[int, str]:
        """The most results that a listing spoke of and did not show, and its URL."""
        count, url = self._facts.get("promised", (0, ""))
        return count, url

    def turn(self, source: Source, trail: Trail, before: Trail | None) -> None:
        """Notes whether the page adds to its listing, and files the next one."""
        listed = self._listed(source)
        known = any(listed.values())
        fresh = [item for item in listed if self._listed_by.get(item) != trail.chain]
        self._listed_by.update(dict.fromkeys(listed, trail.chain))
        self._recaptured[trail.chain] += sum(listed[item] for item in fresh)
        self._lengths[trail.chain] += len(fresh)
        trail.hollow = before.hollow + 1 if before and not known and not before.found else 0
        is_list = len(listed) >= (1 if source.role == "listing" else LEAST_LISTED)
        moves_on = is_list and len(fresh) >= FRESH_SHARE * len(listed) and trail.hollow < MAX_HOLLOW_PAGES
        trail.lists_targets = moves_on and bool(trail.standing)
        flipping = pager(source.page)
        trail.next = flipping.next
        previous = None if before and before.next == source.page.url else flipping.previous
        if before and not previous and flipping.current == 2:
            self._forget([flipping.previous or "", *(link.url for link in flipping.links if link.number == 1)])
        kind, recaptured = Kind.OWED_FLIP if trail.lists_targets else Kind.SPARE_FLIP, self._recaptured[trail.chain]
        following = self._first_unread(flipping.next)
        for url in filter(None, (following, previous)):
            if key := self._filer.file_flip(url, kind, source.page.url, source.layout, trail.standing, recaptured):
                trail.onward.append(key)
        if trail.lists_targets:
            further = (link.url for link in flipping.links if (link.number or 0) > (flipping.current or 0))
            self._further[trail.chain] = list(further)
        elif trail.hollow == MAX_HOLLOW_PAGES:
            self.bridge(source.page.url, trail, source.layout)
        if before and not following:
            self._end(source, trail.chain)

    def hurry(self, url: str, trail: Trail) -> None:
        """The page has yielded, so the next is likely to."""
        for lead in filter(None, map(self._frontier.leads.get, trail.onward)):
            self._filer.file_flip(lead.url, Kind.FLIP, url, self._yields.groups[lead.group].layout, trail.standing)

    def bridge(self, url: str, trail: Trail, layout: int) -> None:
        """The pages after this one are missing or hollow: the listing goes on from the others that its pager named."""
        for further in self._further.pop(trail.chain, []):
            self._filer.file_flip(further, Kind.OWED_FLIP, url, layout, trail.standing)

    def _first_unread(self, url: str | None) -> str | None:
        """The audit may have sampled some of the pages ahead."""
        passed = set()
        while url and url not in passed and (sampled := self._trails.pages.get(url)):
            passed.add(url)
            url = sampled.next
        return url

    def _end(self, source: Source, chain: str) -> None:
        self._facts["longest"] = max(self._recaptured[chain], self._facts.get("longest", 0))
        count = result_count(source.page) if source.role == "listing" else 0
        if count > SHORTFALL * self._lengths[chain]:
            self._filer.file_filters(source)
            self._facts["promised"] = list(max(self.promised, (count, chain)))

    def _forget(self, urls: list[str]) -> None:
        """Other spellings of the first page, which has been read."""
        for key in map(self._filer.key_of, filter(None, urls)):
            lead = self._frontier.leads.get(key or "")
            if key and lead and key not in self._frontier.in_flight and self._yields.groups[lead.group].kind in FLIPS:
                self._frontier.close(key)

    def _listed(self, source: Source) -> dict[str, bool]:
        """The targets at the place in the page's own content that has the most, and whether each is a known one."""
        by_place: dict[tuple[str, ...], dict[str, bool]] = defaultdict(dict)
        for link in source.page.links:
            key = self._filer.key_of(link.url) or ""
            lead = self._frontier.leads.get(key)
            target = lead.alias_of if lead else self._frontier.done.get(key)
            if target or (key and self._aliases.looks_like_target(address_of(link.url))):
                place = source.places.of(link.node)
                if target or not place.regions & CHROME:
                    by_place[() if place.regions & CHROME else place.steps[-2:]][target or key] = bool(target)
        in_chrome = by_place.pop((), {})
        return max(by_place.values(), key=len, default=in_chrome if source.role == "listing" else {})
