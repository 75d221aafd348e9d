"""Links to a site's other hosts, which the crawl does not follow, but which may hold what it seeks."""

from collections.abc import Container

from navspider.kinds.identity.aliases import Aliases
from navspider.navigate.cards import Cards
from navspider.navigate.places import BOILERPLATE, Places
from navspider.page import Page
from navspider.page.url_parts import address_of
from navspider.page.urls import registered_domain, site_of
from navspider.runs.site.url_filter import is_file
from navspider.store.state import SiteState

# Some platforms give each of their customers a subdomain.
MAX_HOSTS = 20


def are_related(host: str, own: str) -> bool:
    """One is below the other, or both are below one registered domain. The list of suffixes is slow to load."""
    if host == own or host.split(".")[-2:] != own.split(".")[-2:]:
        return False
    return host.endswith(f".{own}") or registered_domain(host) == registered_domain(own)


class Subdomains:
    def __init__(self, state: SiteState, aliases: Aliases, crawled: Container[str]) -> None:
        """`crawled` are the job's own sites, for which their own runs answer."""
        self._links = state.table("subdomain-links")  # by host
        self._targets = state.table("subdomain-targets")  # the host of each URL
        self._aliases, self._crawled = aliases, crawled

    @property
    def most_linked(self) -> str | None:
        return max(
            (host for host in self._links if host not in self._crawled), key=self._links.__getitem__, default=None
        )

    @property
    def targets(self) -> dict[str, str]:
        """What listings show as their own, by URL, with its host."""
        return {url: host for url, host in self._targets.items() if host not in self._crawled}

    def note(self, page: Page, is_listing: bool) -> None:
        own = site_of(page.url)
        places, cards = Places(page.root), Cards()
        for link in page.links:
            host = site_of(link.url)
            if host == own or not are_related(host, own) or is_file(link.url):
                continue
            if host in self._links or len(self._links) < MAX_HOSTS:
                self._links[host] = self._links.get(host, 0) + 1
            if is_listing and not places.of(link.node).regions & BOILERPLATE:
                address = address_of(link.url)
                # At the root, any page has a target's pattern.
                looks_so = len(address.segments) + len(address.query) > 1 and self._aliases.looks_like_target(address)
                if looks_so or cards.is_offer(link.node):
                    self._targets[link.url] = host
