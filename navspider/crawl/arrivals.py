"""Tells the navigator, the target and the trap rules what each reply was."""

from dataclasses import replace

from navspider.crawl.dispatcher import revisited_record
from navspider.crawl.health import SITE_WIDE_REFUSALS, Trouble, trouble_of
from navspider.crawl.parts import Parts
from navspider.crawl.redirects import MAX_REDIRECTS, redirect_of
from navspider.crawl.unit import Unit
from navspider.crawl.visit import Reply
from navspider.navigate.fresh_links import FreshLinks
from navspider.navigate.frontier import Lead, Purpose
from navspider.navigate.sitemaps import read_sitemap
from navspider.navigate.yields import Kind
from navspider.page import Link, Page
from navspider.targets.target import Finding, Verdict
from navspider.traps.walls import wall_of


class Arrivals:
    def __init__(self, unit: Unit, parts: Parts) -> None:
        self._unit, self._parts = unit, parts
        self._fresh_links = FreshLinks()

    def redirected(self, key: str, reply: Reply) -> bool:
        """Follows a redirect, if it is one that leads somewhere new."""
        parts = self._parts
        lead = parts.frontier.leads[key]
        if (location := redirect_of(lead.url, reply)) is None:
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
        elif new_key is None or new_key in parts.frontier.done or new_key in parts.frontier.in_flight:
            return False
        parts.traps.observe(lead.url, lead.source, reply.status, None, None)
        parts.navigator.redirect(key, new_key, location)
        return True

    def arrive(self, key: str, reply: Reply) -> list[Finding]:
        parts = self._parts
        lead = parts.frontier.leads[key]
        purpose, own_key = parts.navigator.purpose(lead), parts.gate.key(lead.url)
        redirects = redirect_of(lead.url, reply) is not None
        page = reply.good_page if own_key and not redirects else None
        layout = parts.layouts.cluster_of(page.layout) if page else -1
        verdict = self._judge(page, layout) if page else Verdict()
        wall = wall_of(reply.page) if reply.page and not verdict.shows and not verdict.listing else None
        trouble = trouble_of(reply, wall)
        again = reply.status >= 500 and not wall and parts.navigator.may_try_later(key)
        self._mind_health(key, lead, reply, trouble, verdict, lost=not again)
        if again:
            parts.navigator.try_later(key)
            return []
        if reply.status:
            bounded = verdict.listing and parts.navigator.yields.groups[lead.group].kind in (Kind.FLIP, Kind.OWED_FLIP)
            parts.traps.observe(lead.url, lead.source, reply.status, page, verdict, bounded)
        self._close_twins(key, [*(lead.via or []), lead.url, *verdict.aliases], verdict.shows or "")
        if page and not wall:
            parts.navigator.arrive(key, page, layout, verdict, self._links(page, layout, lead, verdict))
        elif reply.refusal or reply.status == 304:
            parts.navigator.drop(key)
        elif reply.status == 200 and not parts.section and (sitemap := read_sitemap(reply.body, lead.url)):
            parts.navigator.arrive_at_sitemap(key, sitemap)
        else:
            parts.navigator.arrive_nowhere(key, dead=reply.status in (404, 410) or reply.status >= 500)
        findings = [*verdict.findings, *self._fetch_needs(verdict, lead.url)]
        if purpose == Purpose.NEEDED and (not page or lead.via):
            findings += parts.target.missed(lead.asked)
        if purpose == Purpose.AGAIN and not trouble:
            name, moved = revisited_record(key) or lead.asked, bool(lead.via) or redirects
            findings += parts.revisits.answered(name, reply, moved or bool(verdict.findings), parts.name)
        return findings

    def _close_twins(self, key: str, urls: list[str], shows: str) -> None:
        for twin in map(self._parts.gate.key, urls):
            if twin and twin != key and twin not in self._parts.frontier.in_flight:
                self._parts.navigator.drop(twin, shows)

    def _judge(self, page: Page, layout: int) -> Verdict:
        verdict = self._parts.target.judge(page, layout)
        if verdict.listing:
            self._unit.count("listings")
        if verdict.findings and all(finding.id in self._parts.revisits.emitted for finding in verdict.findings):
            return replace(verdict, new=False, findings=[])  # a 304 has vouched for it under another URL
        return verdict

    def _links(self, page: Page, layout: int, lead: Lead, verdict: Verdict) -> list[Link]:
        parts = self._parts
        if verdict.shows and not (parts.section or parts.kind.exhaustive or parts.news):
            return self._fresh_links.of(page, layout)
        links, is_start = page.links, parts.navigator.purpose(lead) == Purpose.START
        if parts.section:
            is_listing = verdict.listing or (parts.kind.exhaustive and not is_start)
            wanted_here = verdict.shows and not is_start and not parts.kind.exhaustive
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

    def _mind_health(
        self, key: str, lead: Lead, reply: Reply, trouble: Trouble | None, verdict: Verdict, lost: bool
    ) -> None:
        parts = self._parts
        purpose = parts.navigator.purpose(lead)
        if trouble is None:
            if reply.status in (200, 304):
                parts.health.worked(lead.url, wanted=verdict.shows is not None or reply.status == 304)
        elif key == Purpose.START and len(parts.seed.start) == 1 and not parts.seed.examples:
            parts.health.stop(trouble[0], f"The start URL {lead.url} could not be read: {trouble[1]}.")
        elif purpose == Purpose.WITNESS or (reply.refusal in SITE_WIDE_REFUSALS and parts.gate.key(lead.url)):
            parts.health.stop(trouble[0], f"The site stopped answering in mid-crawl: {trouble[1]}.")
        elif not reply.refusal:
            if trouble[0] == "blocked":
                parts.target.walled(lead.asked)
                lost = not parts.kind.exhaustive  # where every page is wanted, some are always members-only
            if witness := parts.health.troubled(lead.url, trouble, lost and parts.navigator.counted_on(key)):
                parts.navigator.urge(f"{Purpose.WITNESS} {self._unit.requests}", witness, Purpose.WITNESS)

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
