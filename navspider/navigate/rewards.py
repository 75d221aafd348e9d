"""Credits the link groups that led to a new target, or to a central listing."""

from navspider.navigate.estimates import DETOUR_SHARE
from navspider.navigate.frontier import Centrality, Frontier, QueuedLink
from navspider.navigate.listings import LEAST_LISTED, Listings
from navspider.navigate.referring_pages import Referrer, ReferringPages
from navspider.navigate.yields import LinkKind, Yields


class Rewards:
    def __init__(self, frontier: Frontier, yields: Yields, referrers: ReferringPages, listings: Listings) -> None:
        self._frontier, self._yields, self._referrers, self._listings = frontier, yields, referrers, listings
        self.outdate_ranking = False  # a credit also raises the groups that share its pattern or place

    def found(self, queued: QueuedLink) -> None:
        share = DETOUR_SHARE if queued.via and not queued.is_guessed else 1.0
        self._credit(queued.group, share)
        for url, referrer, gain in self._referrers.share_credit(queued.source):
            self._credit(referrer.group, gain)
            if referrer.found == 1:
                referrer.standing = max(referrer.standing, Centrality.MAIN)
                self._listings.promote_next_page(url, referrer)
            if referrer.found == LEAST_LISTED and url == queued.source == referrer.chain and not referrer.lists_targets:
                referrer.lists_targets = True
                self.note_branches(referrer)

    def note_branches(self, referrer: Referrer) -> None:
        groups = self._yields.groups
        for name in self._referrers.branches(
            referrer, referrer.standing == Centrality.MENU, lambda name: groups[name].level > 0
        ):
            if groups[name].kind == LinkKind.LINK:
                self._yields.note_branch(name)
                self._frontier.rerank(name)
                self.outdate_ranking = True

    def _credit(self, group: str, gain: float) -> None:
        self._yields.credit(group, gain)
        self._frontier.rerank(group)
        self.outdate_ranking = True
