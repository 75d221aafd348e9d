"""The domains that a crawl across the web has heard of, ranked by what another request to each may bring."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import prod

from navspider.page.urls import origin_of, registered_domain, site_of
from navspider.store.state import SiteState
from navspider.words import words

# What a request to an unknown domain is worth.
UNKNOWN_WORTH = 0.2
# A link in a page's frame, or to one inner page, is less of a recommendation than one to a site's front door.
FRAME_SHARE, DEEP_SHARE, PLATFORM_SHARE = 0.02, 0.05, 0.001
# An explorer makes this many requests before it judges a domain, and one more for each listing that it meets.
TRIAL_REQUESTS = 4
MAX_TRIAL_REQUESTS = 12
TRIAL_WORTH = 0.25
# A barren domain is still worth something as a source of links to domains that give targets.
RICH_LINK_GAIN = 1.0
# Where a rich site expects no more than this, it is only auditing, which a budget is better spent without.
AUDIT, AUDIT_SHARE = 0.15, 0.1
MAX_HOSTS_PER_DOMAIN = 20
MAX_DOMAINS = 100_000


@dataclass(slots=True)
class Domain:
    """A registered domain. Its hosts share one record, so endless subdomains are one barren site."""

    hosts: dict[str, list[str]]  # the first URL seen of each, and the page that linked to it, if any
    found_by: str = ""
    prior: float = 0.0
    invitation: str = ""  # the place and wording of the best link to it
    requests: int = 0
    records: int = 0
    listings: int = 0
    gain: float = 0.0


class Domains:
    def __init__(self, state: SiteState) -> None:
        self.known = state.table("domains", Domain)
        self._invitations = state.table("invitations")  # for each: the domains tried, and the rich ones among them
        self._ranking: list[tuple[float, int, str]] = []
        self._ranked: dict[str, int] = {}
        self._order = count()
        for name in self.known:
            self.rank(name, 1.0)

    def hear_of(self, url: str, source: str | None, invitation: str = "", in_frame: bool = False) -> None:
        host = site_of(url)
        name = registered_domain(host)
        if name not in self.known and len(self.known) < MAX_DOMAINS:
            self.known[name] = Domain({}, registered_domain(site_of(source)) if source else "")
        domain = self.known.get(name)
        if domain is None:
            return
        prior = _prior(url, name, in_frame) if source else 1.0
        new_host = host not in domain.hosts and (len(domain.hosts) < MAX_HOSTS_PER_DOMAIN or not source)
        if new_host or (prior > domain.prior and not domain.requests):
            if prior > domain.prior and not domain.requests:
                domain.prior, domain.invitation = prior, invitation
            if new_host:
                domain.hosts[host] = [url, source or ""]
            self.known.touch(name)
            if name not in self._ranked or not domain.requests:
                self.rank(name, 0.0)

    def note(self, name: str, records: int, listing: bool) -> None:
        domain = self.known[name]
        if records and not domain.records and (finder := self.known.get(domain.found_by)):
            finder.gain += RICH_LINK_GAIN
            self.known.touch(domain.found_by)
        tried, rich = self._invitations.get(domain.invitation, (0, 0))
        self._invitations[domain.invitation] = [
            tried + (not domain.requests),
            rich + bool(records and not domain.records),
        ]
        domain.requests += 1
        domain.records += records
        domain.listings += listing
        self.known.touch(name)

    def rank(self, name: str, next_gain: float) -> None:
        """`next_gain` is what the domain's own navigators expect of their next request."""
        self.put_back(name, self.worth(name, next_gain))

    def put_back(self, name: str, worth: float) -> None:
        self._ranked[name] = order = next(self._order)
        heapq.heappush(self._ranking, (-worth, order, name))

    def worth(self, name: str, next_gain: float) -> float:
        domain = self.known[name]
        if not domain.requests:
            tried, rich = self._invitations.get(domain.invitation, (0, 0))
            return float(domain.prior * (rich + 1) / (tried + 1)) if domain.found_by else 1.0
        if domain.records:
            return next_gain if next_gain > AUDIT else next_gain * AUDIT_SHARE
        if domain.requests < min(TRIAL_REQUESTS + domain.listings, MAX_TRIAL_REQUESTS):
            return TRIAL_WORTH
        return min((domain.gain + UNKNOWN_WORTH) / domain.requests, UNKNOWN_WORTH / 2)

    def take_best(self) -> Iterator[tuple[str, float]]:
        """Each domain that is given leaves the ranking until it is ranked again."""
        while self._ranking:
            negated, order, name = heapq.heappop(self._ranking)
            if self._ranked.get(name) == order:
                del self._ranked[name]
                if not self.known[name].requests and self.worth(name, 0.0) < -negated:
                    self.rank(name, 0.0)  # links like the one to it have disappointed since
                else:
                    yield name, -negated


def _prior(url: str, domain: str, in_frame: bool) -> float:
    shares = (
        PLATFORM_SHARE if domain in words("platforms") else 1,
        FRAME_SHARE if in_frame else 1,
        DEEP_SHARE if url != f"{origin_of(url)}/" else 1,
    )
    return UNKNOWN_WORTH * prod(shares)
