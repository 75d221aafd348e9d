"""All the sites that are being crawled at once."""

from collections import deque

from navspider.kinds.target import Finding
from navspider.navigate.prior import Prior
from navspider.navigate.site_navigator import Strategy
from navspider.options.options import Options, Seed
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.runs.site.base_crawl import BaseCrawl
from navspider.runs.site.messages import CrawlRequest, CrawlResponse
from navspider.runs.site.site import SiteCrawl
from navspider.store.state import SiteState


class Crawl:
    """Takes the sites in turn, so that a slow or huge one never starves the rest."""

    def __init__(self, options: Options, strategy: Strategy = Strategy()) -> None:  # noqa: B008
        # An unusable model is reported before any request.
        Prior(options.target, options.models)
        page_type(Page("", "http://example.com/"), options.models)
        self.options = options
        self.sites: dict[str, BaseCrawl] = {}
        self._strategy = strategy
        # Only these may have something to send: the others are waiting for a response.
        self._turns: deque[str] = deque()
        self._waiting: set[str] = set()
        self._site_keys = {seed.key for seed in options.seeds}
        self._claims: dict[str, str] = {}

    def open_site(self, seed: Seed, state: SiteState) -> BaseCrawl:
        site: BaseCrawl
        if self.options.scope == "urls":
            from navspider.runs.site.listed import ListedCrawl

            site = ListedCrawl(seed, state, self.options)
        elif self.options.scope == "web":
            from navspider.runs.site.web import WebCrawl

            site = WebCrawl(seed, state, self.options, self._strategy)
        else:
            site = SiteCrawl(seed, state, self.options, self._strategy, self._claims, self._site_keys)
        self.sites[seed.key] = site
        self._waiting.discard(seed.key)
        if seed.key not in self._turns:
            self._turns.append(seed.key)
        return site

    def next_request(self) -> CrawlRequest | None:
        while self._turns:
            key = self._turns.popleft()
            if key in self.sites and (request := self.sites[key].next_request()):
                self._turns.append(key)
                return request
            self._waiting.add(key)
        return None

    def receive(self, request: CrawlRequest, response: CrawlResponse) -> list[Finding]:
        self._give_turn(request.site)
        site = self.sites.get(request.site)
        return site.receive(request, response) if site else []

    def follow(self, key: str, url: str, source: str | None) -> bool:
        """Adds a link of the user's own to that site's crawl. False if it cannot take it."""
        self._give_turn(key)
        return key in self.sites and self.sites[key].follow(url, source)

    def spend(self, request: CrawlRequest) -> bool:
        """Charges one more request, a retry, to the budget. False: there is none left."""
        site = self.sites.get(request.site)
        return site is not None and site.spend()

    def close_site(self, site: BaseCrawl) -> list[Finding]:
        self.sites.pop(site.seed.key, None)
        return site.close()

    def _give_turn(self, key: str) -> None:
        if key in self._waiting:
            self._waiting.remove(key)
            self._turns.append(key)
