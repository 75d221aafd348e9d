"""Credits the link groups that led to a new target, or to a central listing."""

from navspider.navigate.frontier import Frontier, Lead, Standing
from navspider.navigate.listings import LEAST_LISTED, Listings
from navspider.navigate.trails import Trail, Trails
from navspider.navigate.yields import Kind, Yields

# A target behind a redirect costs two requests, so a listing that links to it directly is the better way.
DETOUR_SHARE = 0.25


class Rewards:
    def __init__(self, frontier: Frontier, yields: Yields, trails: Trails, listings: Listings) -> None:
        self._frontier, self._yields, self._trails, self._listings = frontier, yields, trails, listings
        self.outdate_ranking = False  # a credit also raises the groups that share its pattern or place

    def found(self, lead: Lead) -> None:
        share = DETOUR_SHARE if lead.via else 1.0
        self._credit(lead.group, share)
        for url, trail, gain in self._trails.share_credit(lead.source):
            self._credit(trail.group, gain)
            if trail.found == 1:
                trail.standing = max(trail.standing, Standing.SKELETON)
                self._listings.hurry(url, trail)
            if trail.found == LEAST_LISTED and url == lead.source == trail.chain and not trail.lists_targets:
                trail.lists_targets = True
                self.note_branches(trail)

    def note_branches(self, trail: Trail) -> None:
        groups = self._yields.groups
        for name in self._trails.branches(trail, trail.standing == Standing.MENU, lambda name: groups[name].level > 0):
            if groups[name].kind == Kind.LINK:
                self._yields.note_branch(name)
                self._frontier.rerank(name)
                self.outdate_ranking = True

    def _credit(self, group: str, gain: float) -> None:
        self._yields.credit(group, gain)
        self._frontier.rerank(group)
        self.outdate_ranking = True
