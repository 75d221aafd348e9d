"""What a link is expected to lead to, by what the links like it have turned out to be."""

from enum import StrEnum
from typing import NamedTuple

from navspider.kinds.identity.aliases import Aliases
from navspider.kinds.registry import kind_named
from navspider.navigate.frontier import Centrality, Purpose, QueuedLink
from navspider.navigate.places import words_in
from navspider.navigate.queueing import NAMED_SITEMAP_PRIOR
from navspider.navigate.stopping import PROMISING
from navspider.navigate.yields import PURITY, LinkGroup, LinkKind, Tally, Yields
from navspider.page.url_parts import address_of
from navspider.store.state import SiteState
from navspider.words import words

# With no page of its group to go by, a link needs this prior: two thirds of what a sure listing has.
LIKELY_WANTED = 0.3
# Fewer pages than this say little about their group.
ENOUGH_PAGES = 3
_OTHER_WAYS = (LinkKind.ALIAS, LinkKind.FOREIGN, LinkKind.OPTIONAL_PAGE, LinkKind.VARIANT)


class Expected(StrEnum):
    TARGET = "target"
    LISTING = "listing"


class GroupFailures(NamedTuple):
    """Of one group's links."""

    failures: int = 0
    error_pages: int = 0  # those of them that seemed to answer, and were tallied as pages without targets


NO_FAILURES = GroupFailures()


class Expectations:
    """Ask as late as possible: the first categories of a menu may fail before any has shown what the menu is."""

    def __init__(self, state: SiteState, yields: Yields, aliases: Aliases, target: str) -> None:
        self._yields, self._aliases = yields, aliases
        self._listings = state.table("listings-by-group")
        self._is_shop = kind_named(target).listed_with_price

    def note_listing(self, group: str) -> None:
        self._listings[group] = self._listings.get(group, 0) + 1

    def of(self, queued: QueuedLink, failed: GroupFailures = NO_FAILURES) -> Expected | None:
        group, tally = self._yields.groups[queued.group], self._yields.of(queued.group)
        if group.kind in (LinkKind.NEXT_PAGE, LinkKind.REQUIRED_PAGE):
            return Expected.LISTING
        if group.kind == LinkKind.SITEMAP:
            return Expected.LISTING if tally.total or queued.prior >= NAMED_SITEMAP_PRIOR else None
        if group.kind in _OTHER_WAYS:
            return None
        if (live := tally.live - failed.error_pages) <= 0:
            return self._by_its_look(queued, group, failed.failures)
        if 2 * tally.new >= live or (
            self._is_offer(group) and not tally.repeats and queued.group not in self._listings
        ):
            return Expected.TARGET
        return Expected.LISTING if self._lists_targets(queued, group, tally, live) else None

    def is_sure_target(self, queued: QueuedLink, failed: GroupFailures = NO_FAILURES) -> bool:
        """Sure enough to doubt a page that answers well and shows no target."""
        group, tally = self._yields.groups[queued.group], self._yields.of(queued.group)
        is_pure = tally.targets >= max(ENOUGH_PAGES, PURITY * (tally.live - failed.error_pages))
        # A sitemap also names the terms of sale, under the same form of URL.
        is_from_a_page = group.layout >= 0 or failed.error_pages > 0
        return self.of(queued, failed) == Expected.TARGET and ((is_pure and is_from_a_page) or self._is_offer(group))

    def of_forbidden(self, queued: QueuedLink) -> Expected | None:
        """Where robots.txt forbids all links of a kind, such as members' pages, the prior alone is too little."""
        group, promise = self._yields.groups[queued.group], self.of(queued)
        is_a_guess = (
            promise == Expected.LISTING and group.kind == LinkKind.LINK and not self._yields.of(queued.group).live
        )
        return None if is_a_guess and queued.standing != Centrality.MENU else promise

    def is_a_main_menu_item(self, queued: QueuedLink) -> bool:
        in_footer = self._yields.groups[queued.group].in_footer
        return queued.standing == Centrality.MENU and not (in_footer or _is_about_the_site(queued))

    def _has_read_a_listing(self) -> bool:
        """Other than the start page. One that an earlier run found useful need not bring anything new."""
        places = {name: self._yields.groups[name].place for name in self._listings}
        return any(
            place == Purpose.REVISIT or (place != Purpose.START and self._yields.of(name).total)
            for name, place in places.items()
        )

    def _is_offer(self, group: LinkGroup) -> bool:
        return self._is_shop and group.priced

    def _lists_targets(self, queued: QueuedLink, group: LinkGroup, tally: Tally, live: int) -> bool:
        # One menu is split over the groups of all layouts that show it.
        by_pattern, by_place = map(self._yields.of, group.tally_keys)
        has_paid = tally.total or tally.branches or (by_place.total and by_pattern.branches)
        if group.kind not in (LinkKind.LINK, LinkKind.FILTER) or not has_paid:
            return False
        # A menu mixes categories with pages about the shop.
        return bool(2 * self._listings.get(queued.group, 0) > live) or not (
            group.in_footer or _is_about_the_site(queued)
        )

    def _by_its_look(self, queued: QueuedLink, group: LinkGroup, failures: int) -> Expected | None:
        if self._is_offer(group):
            return Expected.TARGET
        if group.in_footer or _is_about_the_site(queued):
            return None
        is_likely = queued.prior >= LIKELY_WANTED
        if is_likely and self._aliases.looks_like_target(address_of(queued.url)):
            return Expected.TARGET
        # A menu that fails as a whole, or before any other has listed something, may well be the catalogue.
        if queued.standing == Centrality.MENU and (failures >= ENOUGH_PAGES or not self._has_read_a_listing()):
            is_likely = queued.prior >= PROMISING
        is_like_a_category = self._yields.of(group.tally_keys[0]).branches > 0
        return Expected.LISTING if group.kind == LinkKind.LINK and (is_likely or is_like_a_category) else None


def _is_about_the_site(queued: QueuedLink) -> bool:
    last = "".join(address_of(queued.url).segments[-1:])
    return not words("link_service").isdisjoint(words_in(f"{last} {queued.text}"))
