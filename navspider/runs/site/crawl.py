"""All the sites that are being crawled at once."""

from collections import deque

from navspider.kinds.target import Finding
from navspider.navigate.navigator import Steering
from navspider.navigate.prior import Prior
from navspider.options.options import Options, Seed
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.runs.site.site import SiteCrawl
from navspider.runs.site.unit import Unit
from navspider.runs.site.visit import Reply, Visit
from navspider.store.state import SiteState


class Crawl:
    """Takes the sites in turn, so that a slow or huge one never starves the rest."""

    def __init__(self, options: Options, steering: Steering = Steering()) -> None:  # noqa: B008
        # An unusable model is reported before any request.
        Prior(options.target, options.models)
        page_type(Page("", "http://example.com/"), options.models)
        self.options = options
        self.sites: dict[str, Unit] = {}
        self._steering = steering
        # Only these may have something to send: the others are waiting for a reply.
        self._turns: deque[str] = deque()
        self._waiting: set[str] = set()
        self._site_keys = {seed.key for seed in options.seeds}
        self._claims: dict[str, str] = {}

    def open_site(self, seed: Seed, state: SiteState) -> Unit:
        site: Unit
        if self.options.scope == "urls":
            from navspider.runs.site.listed import ListedCrawl

            site = ListedCrawl(seed, state, self.options)
        elif self.options.scope == "web":
            from navspider.runs.site.web import WebCrawl

            site = WebCrawl(seed, state, self.options, self._steering)
        else:
            site = SiteCrawl(seed, state, self.options, self._steering, self._claims, self._site_keys)
        self.sites[seed.key] = site
        self._waiting.discard(seed.key)
        if seed.key not in self._turns:
            self._turns.append(seed.key)
        return site

    def next_visit(self) -> Visit | None:
        while self._turns:
            key = self._turns.popleft()
            if key in self.sites and (visit := self.sites[key].next_visit()):
                self._turns.append(key)
                return visit
            self._waiting.add(key)
        return None

    def digest(self, visit: Visit, reply: Reply) -> list[Finding]:
        if visit.site in self._waiting:
            self._waiting.remove(visit.site)
            self._turns.append(visit.site)
        site = self.sites.get(visit.site)
        return site.digest(visit, reply) if site else []

    def spend(self, visit: Visit) -> bool:
        """Charges one more request, a retry, to the budget. False: there is none left."""
        site = self.sites.get(visit.site)
        return site is not None and site.spend()

    def close_site(self, site: Unit) -> list[Finding]:
        self.sites.pop(site.seed.key, None)
        return site.close()
