"""Follows listings from page to page, and decides which of them must be read to the end."""

from collections import Counter, defaultdict

from navspider.navigate.address import address_of
from navspider.navigate.aliases import Aliases
from navspider.navigate.filing import Filer, Source
from navspider.navigate.frontier import Frontier
from navspider.navigate.places import CHROME
from navspider.navigate.trails import Trail
from navspider.navigate.yields import Kind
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
    def __init__(self, state: SiteState, frontier: Frontier, filer: Filer, aliases: Aliases) -> None:
        self._frontier, self._filer, self._aliases = frontier, filer, aliases
        self._listed_by: dict[str, str] = {}
        self._lengths: Counter[str] = Counter()
        self._facts = state.table("listings")

    def covered(self, targets: int) -> bool:
        """One listing, read to its end, showed every target: the others only arrange them differently."""
        return targets > 0 and bool(self._facts.get("longest", 0) >= WHOLE_SHARE * targets)

    def turn(self, source: Source, trail: Trail, before: Trail | None) -> None:
        """Notes whether the page adds to its listing, and files the next one."""
        listed, known = self._listed(source)
        fresh = sum(self._listed_by.get(item) != trail.chain for item in listed)
        self._listed_by.update(dict.fromkeys(listed, trail.chain))
        self._lengths[trail.chain] += fresh
        trail.hollow = before.hollow + 1 if before and not known and not before.found else 0
        is_list = len(listed) >= (1 if source.role == "listing" else LEAST_LISTED)
        moves_on = is_list and fresh >= FRESH_SHARE * len(listed) and trail.hollow < MAX_HOLLOW_PAGES
        trail.lists_targets = moves_on and bool(trail.standing)
        flipping = pager(source.page)
        if trail.chain != source.page.url or flipping.current == 1:
            self._forget_first_page([link.url for link in flipping.links if link.number == 1])
        if flipping.next:
            kind = Kind.OWED_FLIP if trail.lists_targets else Kind.SPARE_FLIP
            length = self._lengths[trail.chain]
            trail.next = self._filer.file_flip(
                flipping.next, kind, source.page.url, source.layout, trail.standing, length
            )
        elif before and known and self._lengths[trail.chain] > self._facts.get("longest", 0):
            self._facts["longest"] = self._lengths[trail.chain]

    def _forget_first_page(self, urls: list[str]) -> None:
        for key in map(self._filer.key_of, urls):
            lead = self._frontier.leads.get(key or "")
            if key and lead and key not in self._frontier.in_flight and lead.group.startswith(Kind.SPARE_FLIP):
                self._frontier.close(key)

    def _listed(self, source: Source) -> tuple[set[str], bool]:
        """The targets, sure or likely, at the place in the page's own content that has the most; and if any is sure."""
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
        items = max(by_place.values(), key=len, default=in_chrome if source.role == "listing" else {})
        return set(items), any(items.values())
