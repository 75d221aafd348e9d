"""Tells the navigator, the target and the trap rules what each reply was."""

from dataclasses import replace

from navspider.kinds.target import Finding, Verdict
from navspider.navigate.fresh_links import FreshLinks
from navspider.navigate.frontier import Lead, Purpose
from navspider.navigate.sitemaps import Sitemap, read_sitemap
from navspider.navigate.yields import Kind
from navspider.page import Link, Page
from navspider.page.walls import says_outage
from navspider.runs.site.bookkeeper import Bookkeeper
from navspider.runs.site.dispatcher import revisited_record
from navspider.runs.site.entries import PERMANENT
from navspider.runs.site.evidence import evidence_of, is_empty
from navspider.runs.site.messages import MAX_REDIRECTS, CrawlResponse, redirect_of
from navspider.runs.site.parts import Parts
from navspider.store.outcome import Unread


class Arrivals:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._bookkeeper = Bookkeeper(parts)
        self._fresh_links = FreshLinks()

    def redirected(self, key: str, response: CrawlResponse) -> bool:
        """Follows a redirect, if it is one that leads somewhere new."""
        parts = self._parts
        lead = parts.frontier.leads[key]
        if (location := redirect_of(lead.url, response)) is None:
            return False
        via = [*(lead.via or []), lead.url]
        # Coming back once is how sites set a cookie.
        if len(via) > MAX_REDIRECTS or via.count(location) > 1:
            return False
        parts.traps.redirected(lead.url, location)
        new_key = parts.gate.admit(location)
        may_leave_site = not parts.opened or lead.group.startswith(Kind.SITEMAP)
        same_errand = revisited_record(key) or parts.navigator.purpose(lead) == Purpose.WITNESS
        if may_leave_site or (new_key and (same_errand or new_key in map(parts.gate.key, via))):
            new_key = key
        elif new_key is None or new_key in parts.frontier.in_flight or self._is_settled(new_key, key):
            return False
        parts.traps.observe(lead.url, lead.source, response.status, None, None)
        parts.navigator.redirect(key, new_key, location, temporary=response.status not in PERMANENT)
        return True

    def arrive(self, key: str, response: CrawlResponse) -> list[Finding]:
        parts = self._parts
        lead = parts.frontier.leads[key]
        purpose, location = parts.navigator.purpose(lead), redirect_of(lead.url, response)
        page = (
            response.good_page if parts.gate.key(lead.url) and not location and not self._is_no_page(response) else None
        )
        layout = parts.layouts.cluster_of(page.layout) if page else -1
        verdict = self._judge(page, layout) if page else Verdict()
        is_shared, new_records = False, int(verdict.new)
        if page and (records := self._shared_records(key, lead, page, verdict)) is not None:
            is_shared, new_records = True, self._note_shared(key, lead, page, verdict, records)
            # A listing stays one, so that its pagination is followed.
            verdict = replace(verdict, shows=None if verdict.listing else verdict.shows or page.url)
            verdict = replace(verdict, new=new_records > 0)
        elif verdict.findings and all(finding.id in parts.revisits.emitted for finding in verdict.findings):
            verdict, new_records = replace(verdict, new=False, findings=[]), 0  # a 304 has vouched for it elsewhere
        sitemap = None if page else self._sitemap(lead, response)
        # The model takes an error page at a category's URL for a category.
        lists = bool(sitemap or (page and verdict.listing and not parts.navigator.listings.lists_nothing(page)))
        lists |= is_shared and verdict.listing
        evidence = None if verdict.shows or lists or location else evidence_of(lead.url, response)
        excused = self._bookkeeper.note(key, lead, response, replace(verdict, listing=lists), evidence, location)
        has_failed = evidence is not None and evidence.state == "failed"
        if response.status and not has_failed:
            bounded = verdict.listing and parts.navigator.yields.groups[lead.group].kind in (Kind.FLIP, Kind.OWED_FLIP)
            parts.traps.observe(lead.url, lead.source, response.status, page, verdict, bounded)
        self._close_twins(key, [*(lead.via or []), lead.url, *verdict.aliases], verdict.shows or "")
        if page and not _stands_in(evidence):
            parts.navigator.arrive(key, page, layout, verdict, self._links(page, layout, lead, verdict), new_records)
        elif response.refusal or response.status == 304:
            parts.navigator.drop(key)
        elif sitemap:
            parts.navigator.arrive_at_sitemap(key, sitemap)
        else:
            parts.navigator.arrive_nowhere(key, dead=has_failed or response.status in (404, 410), excused=excused)
        findings = [*verdict.findings, *self._fetch_needs(verdict, lead.url)]
        # What failed is tried again, so its record waits.
        may_mend = has_failed or (page and not (evidence or verdict.shows or lists))
        if purpose == Purpose.NEEDED and (not verdict.shows or lead.via) and not may_mend:
            findings += parts.target.missed(lead.asked)
        if purpose == Purpose.AGAIN and not _stands_in(evidence):
            findings += parts.revisits.answered(revisited_record(key) or lead.asked, response.status == 304, parts.name)
        return findings

    def _sitemap(self, lead: Lead, response: CrawlResponse) -> Sitemap | None:
        """Any blog links to its feed, so a feed counts only where it is named as a sitemap."""
        parts = self._parts
        sitemap = read_sitemap(response.body, lead.url) if response.status == 200 and not parts.section else None
        is_named = lead.group.startswith(Kind.SITEMAP) or parts.navigator.purpose(lead) in (
            Purpose.START,
            Purpose.AGAIN,
        )
        return sitemap if sitemap and (is_named or not sitemap.is_feed) else None

    def _is_settled(self, destination: str, key: str) -> bool:
        """A retry follows its redirect again, unless a target has been found there."""
        done = self._parts.frontier.done
        return destination in done and (bool(done[destination]) or key not in self._parts.account.entries)

    def _is_no_page(self, response: CrawlResponse) -> bool:
        """A product or a thread may have an error's words as its name. Other kinds of target cannot tell."""
        parts = self._parts
        takes_any_page = parts.kind.exhaustive or parts.seed.examples
        return is_empty(response) or bool(takes_any_page and response.page and says_outage(response.page))

    def _close_twins(self, key: str, urls: list[str], shows: str) -> None:
        for twin in map(self._parts.gate.key, urls):
            if twin and twin != key and twin not in self._parts.frontier.in_flight:
                self._parts.navigator.drop(twin, shows)

    def _judge(self, page: Page, layout: int) -> Verdict:
        verdict = self._parts.target.judge(page, layout)
        if verdict.listing:
            self._parts.facts["listings"] = self._parts.facts.get("listings", 0) + 1
        if verdict.listing or not self._parts.navigator.stop_rule.targets:
            self._parts.subdomains.note(page, verdict.listing)
        return verdict

    def _shared_records(self, key: str, lead: Lead, page: Page, verdict: Verdict) -> list[Finding] | None:
        """None unless several records share the page. A thread's page may also hand in other threads, now whole."""
        own = [one for one in verdict.findings if one.page is page or one.url.partition("#")[0] == page.url]
        if len({one.id for one in own}) > 1 or (own and not verdict.shows):
            return own
        was_shared = self._parts.revisits.is_shared(page.url, "" if lead.via else revisited_record(key))
        return own if was_shared and verdict.shows else None

    def _note_shared(self, key: str, lead: Lead, page: Page, verdict: Verdict, records: list[Finding]) -> int:
        """After a redirect, only the same content shows that it is the same page."""
        revisits, revisited = self._parts.revisits, revisited_record(key)
        is_in_place = not lead.via or revisits.shows(revisited) == verdict.shows
        return revisits.note_shared(page, verdict.shows or "", records, revisited if is_in_place else "")

    def _links(self, page: Page, layout: int, lead: Lead, verdict: Verdict) -> list[Link]:
        parts = self._parts
        if verdict.shows and not (parts.section or parts.kind.exhaustive or parts.news):
            return self._fresh_links.of(page, layout)
        links, is_start = page.links, parts.navigator.purpose(lead) == Purpose.START
        if parts.section:
            is_listing = verdict.listing or (parts.kind.exhaustive and not is_start)
            wanted_here = verdict.shows and not (is_start or verdict.listing or parts.kind.exhaustive)
            links = [] if wanted_here else parts.section.links(page, lead.asked, is_start, is_listing)
        if parts.news and links:
            changed, unknown = parts.news.read(page) if verdict.listing or is_start else ({}, set())
            if parts.news.compares:
                if verdict.listing:
                    parts.revisits.reconsider()
                for name in parts.revisits.names_of(set(changed), parts.news.subject_of, parts.gate.key):
                    parts.dispatcher.revisit(name)
                for key, url in changed.items():
                    if not parts.news.subject_of(key):
                        parts.dispatcher.again(key, url)
                links = [link for link in links if link.url in unknown]
        return links

    def _fetch_needs(self, verdict: Verdict, source: str) -> list[Finding]:
        parts = self._parts
        findings = []
        for url in verdict.needs:
            key = parts.gate.key(url)
            if key is None or key in parts.frontier.done or not parts.gate.permits(url):
                findings += parts.target.missed(url)
            else:
                parts.navigator.urge(key, url, Purpose.NEEDED, source)
        return findings


def _stands_in(evidence: Unread | None) -> bool:
    """A wall or an error, whose links lead nowhere. A "not found" page still has the site's menus."""
    return evidence is not None and evidence.state != "absent"
