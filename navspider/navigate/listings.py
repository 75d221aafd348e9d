"""Follows listings from page to page, and decides which of them must be read to the end."""

import re
from collections import Counter, defaultdict

from navspider.kinds.identity.aliases import Aliases
from navspider.navigate.frontier import Frontier
from navspider.navigate.places import BOILERPLATE, Places
from navspider.navigate.queueing import LinkQueuer, SourcePage
from navspider.navigate.referring_pages import Referrer, ReferringPages
from navspider.navigate.totals import SHORTFALL, WHOLE_SHARE, ListingPage, Totals, result_count
from navspider.navigate.yields import PAGINATION, LinkKind, Yields
from navspider.page import Page
from navspider.page.pagination.page_count import stated_pages
from navspider.page.pagination.pager import pager
from navspider.page.url_parts import address_of
from navspider.store.state import SiteState

# A listing goes on while this share of a page's targets are not on its earlier pages.
FRESH_SHARE = 0.7
# Fewer targets than this are mentions, unless the page looks like a list.
LEAST_LISTED = 3
# So many pages in a row may list nothing but links that turn out dead.
MAX_DEAD_PAGES = 3

_NAME = re.compile(r"^[^\d|–—·:»(-]*")


class Listings:
    def __init__(
        self,
        state: SiteState,
        frontier: Frontier,
        referrers: ReferringPages,
        yields: Yields,
        queuer: LinkQueuer,
        aliases: Aliases,
        totals: Totals,
    ) -> None:
        self._frontier, self._yields, self._queuer, self._aliases = frontier, yields, queuer, aliases
        self._referrers, self._totals = referrers, totals
        self._further: dict[str, list[str]] = {}
        self._listed_by: dict[str, str] = {}
        self._recaptured: Counter[str] = Counter()  # each listing's targets that had been found another way
        self._lengths: Counter[str] = Counter()
        self._facts = state.table("listings")

    def covered(self, targets: int) -> bool:
        """One listing, read to its end, showed the very targets that other ways had led to: the two agree."""
        return targets > 0 and bool(self._facts.get("longest", 0) >= WHOLE_SHARE * targets)

    def follow_pagination(
        self, source: SourcePage, referrer: Referrer, before: Referrer | None, gave_records: bool
    ) -> None:
        """Notes whether the page adds to its listing, and queues the next one."""
        listed, keys = self._listed(source)
        stated = self._note_total(source, referrer, keys) if source.role == "listing" and not referrer.variant else 0
        known = any(listed.values())
        fresh = [item for item in listed if self._listed_by.get(item) != referrer.chain]
        self._listed_by.update(dict.fromkeys(listed, referrer.chain))
        self._recaptured[referrer.chain] += sum(listed[item] for item in fresh)
        self._lengths[referrer.chain] += len(fresh)
        referrer.hollow = before.hollow + 1 if before and not known and not before.found else 0
        is_list = len(listed) >= (1 if source.role == "listing" else LEAST_LISTED)
        # A listing in changing order repeats itself long before its end.
        adds = len(fresh) >= FRESH_SHARE * len(listed) or (bool(fresh) and stated > self._lengths[referrer.chain])
        moves_on = gave_records or (is_list and adds and referrer.hollow < MAX_DEAD_PAGES)
        referrer.lists_targets = moves_on and bool(referrer.standing)
        pagination = pager(source.page)
        referrer.next = pagination.next
        previous = None if before and before.next == source.page.url else pagination.previous
        if before and not previous and pagination.current == 2:
            self._forget([pagination.previous or "", *(link.url for link in pagination.links if link.number == 1)])
        kind, recaptured = (
            LinkKind.REQUIRED_PAGE if referrer.lists_targets else LinkKind.OPTIONAL_PAGE,
            self._recaptured[referrer.chain],
        )
        following = self._first_unread(pagination.next)
        for url in filter(None, (following, previous)):
            if key := self._queuer.queue_next_page(
                url, kind, source.page.url, source.layout, referrer.standing, recaptured
            ):
                referrer.onward.append(key)
        if referrer.lists_targets:
            further = (link.url for link in pagination.links if (link.number or 0) > (pagination.current or 0))
            self._further[referrer.chain] = list(further)
        elif referrer.hollow == MAX_DEAD_PAGES:
            self.skip_gap(source.page.url, referrer, source.layout)
        if before and not following:
            self._end(source, referrer.chain, stated)

    def lists_nothing(self, page: Page) -> bool:
        """Its content links to nothing new and to no target: it is an empty category, or an error at its URL."""
        places, done, queue = Places(page.root), self._frontier.done, self._frontier.queue
        for link in page.links:
            if key := self._queuer.key_of(link.url):
                is_new = key not in done and key not in queue
                is_item = is_new or done.get(key) or self._aliases.looks_like_target(address_of(link.url))
                if is_item and not places.of(link.node).regions & BOILERPLATE:
                    return False
        return True

    def promote_next_page(self, url: str, referrer: Referrer) -> None:
        """The page has yielded, so the next is likely to."""
        for queued in filter(None, map(self._frontier.queue.get, referrer.onward)):
            self._queuer.queue_next_page(
                queued.url, LinkKind.NEXT_PAGE, url, self._yields.groups[queued.group].layout, referrer.standing
            )

    def skip_gap(self, url: str, referrer: Referrer, layout: int) -> None:
        """The next pages are missing or list only dead links: go on from the others that the pager named."""
        for further in self._further.pop(referrer.chain, []):
            self._queuer.queue_next_page(further, LinkKind.REQUIRED_PAGE, url, layout, referrer.standing)

    def _first_unread(self, url: str | None) -> str | None:
        """The audit may have sampled some of the pages ahead."""
        passed = set()
        while url and url not in passed and (sampled := self._referrers.pages.get(url)):
            passed.add(url)
            url = sampled.next
        return url

    def _end(self, source: SourcePage, chain: str, stated: int) -> None:
        self._facts["longest"] = max(self._recaptured[chain], self._facts.get("longest", 0))
        if stated > SHORTFALL * self._lengths[chain]:
            self._queuer.queue_filters(source)

    def _note_total(self, source: SourcePage, referrer: Referrer, keys: list[str]) -> int:
        """Gives the number of results that the listing's first page states."""
        page, pagination, key_of = source.page, pager(source.page), self._queuer.key_of
        # Until a target is known, or where they have a new form of URL, any link in the content may be one.
        keys = keys or [
            key
            for link in page.links
            if (key := key_of(link.url))
            and key in self._frontier.queue
            and link.node not in pagination.nodes
            and not source.places.of(link.node).regions & BOILERPLATE
        ]
        stated = stated_pages(page) if referrer.chain == page.url or not pagination.next else None
        number = stated.current if stated else pagination.current
        noted = ListingPage(page.url, list(dict.fromkeys(keys)), _NAME.findall(page.title)[0].strip())
        noted.source = referrer.source if referrer.source and self._yields.groups[referrer.group].level else ""
        noted.is_first = not pagination.previous and number in (None, 1) and referrer.chain == page.url
        noted.next = (key_of(pagination.next) or pagination.next) if pagination.next else ""
        noted.pages = stated.last if stated else 0
        noted.numbered = max((link.number or 0 for link in pagination.links), default=0)
        if noted.is_first and (
            pagination or address_of(page.url).pattern != "/"
        ):  # a home page boasts of the whole shop
            noted.results = result_count(page, len(noted.items))
        self._totals.pages[key_of(page.url) or page.url] = noted
        first = self._totals.pages.get(key_of(referrer.chain) or "")
        return first.results if first else 0

    def _forget(self, urls: list[str]) -> None:
        """Other spellings of the first page, which has been read."""
        for key in map(self._queuer.key_of, filter(None, urls)):
            queued = self._frontier.queue.get(key or "")
            if (
                key
                and queued
                and key not in self._frontier.in_flight
                and self._yields.groups[queued.group].kind in PAGINATION
            ):
                self._frontier.close(key)

    def _listed(self, source: SourcePage) -> tuple[dict[str, bool], list[str]]:
        """The targets at the place in the page's content that has the most, whether each is known, and their keys."""
        by_place: dict[tuple[str, ...], dict[str, str | None]] = defaultdict(dict)
        for link in source.page.links:
            key = self._queuer.key_of(link.url) or ""
            queued = self._frontier.queue.get(key)
            target = queued.alias_of if queued else self._frontier.done.get(key)
            if target or (key and self._aliases.looks_like_target(address_of(link.url))):
                place = source.places.of(link.node)
                if target or not place.regions & BOILERPLATE:
                    by_place[() if place.regions & BOILERPLATE else place.steps[-2:]][key] = target
        in_chrome = by_place.pop((), {})
        most = max(by_place.values(), key=_distinct, default=in_chrome if source.role == "listing" else {})
        return {target or key: bool(target) for key, target in most.items()}, list(most)


def _distinct(targets: dict[str, str | None]) -> int:
    return len({target or key for key, target in targets.items()})
