"""`scope=web`: explorers leave the start sites, and exploiters sweep the rich sites that they find."""

from collections import Counter
from dataclasses import replace

from navspider.errors import UserError
from navspider.kinds.target import Finding
from navspider.navigate.places import BOILERPLATE, Places
from navspider.navigate.site_navigator import Strategy
from navspider.options.options import Options, Seed
from navspider.options.site_settings import Sites
from navspider.page import Page
from navspider.page.urls import site_of
from navspider.runs.site.base_crawl import BaseCrawl
from navspider.runs.site.domains import AUDIT, TRIAL_WORTH, Domains
from navspider.runs.site.messages import CrawlRequest, CrawlResponse
from navspider.runs.site.site import SiteCrawl
from navspider.runs.site.unread import MAX_UNREAD
from navspider.runs.site.url_filter import is_file
from navspider.store.outcome import Outcome, Progress, Status
from navspider.store.state import SiteState
from navspider.traps.url_rules import hard_refusal

# So many requests that are not to a rich site may be in flight; a slow site then holds up one explorer, not all.
EXPLORERS = 3
# The share of the budget that explorers may use while an exploiter is at work.
ASIDE_SHARE = 0.1
SITES_NAMED = 10


class WebCrawl(BaseCrawl):
    """Each host has a crawl of its own. This chooses between them, and holds the budget."""

    def __init__(self, seed: Seed, state: SiteState, options: Options, strategy: Strategy) -> None:
        if seed.examples:
            raise UserError("Examples describe one site's pages, so they cannot be combined with scope=web.")
        super().__init__(seed, state, options)
        self._strategy = strategy
        self._domains = Domains(state)
        self._opened = state.table("opened")  # each opened host's domain
        self._sites: dict[str, SiteCrawl] = {}
        self._claims: dict[str, str] = {}
        self._in_flight: dict[CrawlRequest, tuple[str, SiteCrawl, bool]] = {}
        self._exhausted = False
        for url in seed.start:
            self._domains.hear_of(url, None)
        for host, domain in self._opened.items():
            self._site(domain, host)

    @property
    def done(self) -> bool:
        return not self._in_flight and (self.out_of_budget or self._exhausted)

    def next_request(self) -> CrawlRequest | None:
        if self.out_of_budget:
            return None
        for name, worth in self._domains.take_best():
            exploits = bool(self._domains.known[name].records) and worth > AUDIT
            if not exploits and not self._may_explore(worth):
                self._domains.put_back(name, worth)
                return None
            if request := self._request_to(name, exploits):
                if exploits:
                    self._rerank(name)
                self.spend()
                return request
        self._exhausted = not self._in_flight
        return None

    def receive(self, request: CrawlRequest, response: CrawlResponse) -> list[Finding]:
        name, site, _ = self._in_flight.pop(request)
        if response.refusal:
            self.refund()
        listings, records = site.facts.listings, site.records
        try:
            findings = site.receive(request, response)
            self._domains.note(name, site.records - records, site.facts.listings > listings)
        finally:
            self._rerank(name)
        self.count("records", site.records - records)
        if response.good_page:
            self._note_links_out(response.good_page)
        return findings

    def close(self) -> list[Finding]:
        self.closed = True
        findings = [finding for site in self._sites.values() for finding in site.close()]
        self._counts["records"] = sum(site.records for site in self._sites.values())
        return findings

    def unrecorded(self, finding: Finding, cause: str) -> None:
        super().unrecorded(finding, cause)
        if site := next((site for site in self._sites.values() if site.name == finding.site), None):
            site.unrecorded(finding, cause)

    def progress(self) -> Progress:
        parts = [site.progress() for site in self._sites.values()]
        traps, queued = sum(part.traps for part in parts), sum(part.queued for part in parts)
        return Progress(self.name, self._ending()[0], self.requests, self.records, traps, queued)

    def outcome(self) -> Outcome:
        parts = sorted((site.outcome() for site in self._sites.values()), key=lambda part: -part.records)
        rich = [part for part in parts if part.records]
        notes = [f"Sites visited: {len(parts)}; with records: {len(rich)}."]
        notes += [f"{part.site}: {part.records} records from {part.requests} requests." for part in rich[:SITES_NAMED]]
        return Outcome(
            self.name,
            *self._ending(),
            self.requests,
            self.records,
            refusals=dict(sum((Counter(part.refusals) for part in parts), Counter())),
            notes=notes,
            traps=[trap for part in parts for trap in part.traps],
            missing=sum(part.missing for part in rich),
            unread=[unread for part in rich for unread in part.unread][:MAX_UNREAD],
        )

    def _may_explore(self, worth: float) -> bool:
        """While a rich site is being swept at its own pace, fast barren sites must not eat the budget."""
        exploiting = sum(exploits for _, _, exploits in self._in_flight.values())
        if len(self._in_flight) - exploiting >= EXPLORERS:
            return False
        if not exploiting:
            return True
        allowed = worth > AUDIT and self._counts.get("asides", 0) < ASIDE_SHARE * self.requests
        self.count("asides", allowed)
        return bool(allowed)

    def _note_links_out(self, page: Page) -> None:
        places, here = Places(page.root), site_of(page.url)
        for link in page.links:
            host = site_of(link.url)
            if host != here and host not in self._opened and not is_file(link.url) and not hard_refusal(link.url):
                place = places.of(link.node)
                self._domains.hear_of(
                    link.url, page.url, f"{place.name} {link.text[:40]}", bool(place.regions & BOILERPLATE)
                )

    def _ending(self) -> tuple[Status, str]:
        if not self.closed:
            return "running", ""
        verdicts = [site.health.verdict for site in self._sites.values()]
        if verdicts and verdicts[0] and all(verdicts) and not self.records:
            return verdicts[0]
        if not self._exhausted:
            return "partial", self.why_cut_short
        rich = (site.outcome() for site in self._sites.values() if site.records)
        if short := next((outcome for outcome in rich if outcome.status != "complete"), None):
            return "partial", f"{short.site}: {short.reason}"
        return "complete", "Every site within reach was crawled or found barren."

    def _request_to(self, name: str, exploits: bool) -> CrawlRequest | None:
        domain = self._domains.known[name]
        # A host that has been looked at goes on while it gives records; otherwise the least known comes first.
        for host in sorted(domain.hosts, key=self._precedence):
            site, source = self._site(name, host), domain.hosts[host][1]
            if request := site.next_request():
                if request.chosen_by_user and source:
                    request.chosen_by_user, request.referer = False, source
                request.site = self.seed.key
                self._in_flight[request] = name, site, exploits
                return request
            if not site.done:
                break
        return None

    def _precedence(self, host: str) -> float:
        site = self._sites.get(host)
        if site is None:
            return -TRIAL_WORTH / 4
        return -site.next_gain() if site.records else -TRIAL_WORTH / (site.requests or 1)

    def _rerank(self, name: str) -> None:
        self._domains.rank(name, -min(map(self._precedence, self._domains.known[name].hosts)))

    def _site(self, domain: str, host: str) -> SiteCrawl:
        if host not in self._sites:
            url = self._domains.known[domain].hosts[host][0]
            seed = Seed(host, (url,), settings=Sites(self.options.sites).of(url))
            options = replace(self.options, max_pages=None)
            self._sites[host] = SiteCrawl(
                seed, self.state.part(host), options, self._strategy, self._claims, self._opened
            )
            if host not in self._opened:
                self._opened[host] = domain
        return self._sites[host]
