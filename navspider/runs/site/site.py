"""One site's crawl, from its first request to its outcome."""

import logging
from collections.abc import Container
from dataclasses import replace
from functools import cached_property

from navspider.kinds.registry import kind_named, target_class
from navspider.kinds.target import Finding, Target
from navspider.navigate.expectations import Expected
from navspider.navigate.frontier import Purpose
from navspider.navigate.layouts import Layouts
from navspider.navigate.queueing import FreshLinks
from navspider.navigate.site_graph import skipped_links
from navspider.navigate.site_navigator import SiteNavigator, Strategy
from navspider.options.options import Options, Seed
from navspider.page import Link
from navspider.page.urls import origin_of, site_of
from navspider.runs.site.account import Account, AccountEntry, Received
from navspider.runs.site.base_crawl import BaseCrawl
from navspider.runs.site.bookkeeper import Bookkeeper
from navspider.runs.site.dispatcher import Dispatcher
from navspider.runs.site.ending import ClosedRun, Ending
from navspider.runs.site.facts import RunFacts
from navspider.runs.site.follower import Follower
from navspider.runs.site.forum_updates import ForumUpdates
from navspider.runs.site.messages import CrawlRequest, CrawlResponse, redirect_of
from navspider.runs.site.opening import Opening
from navspider.runs.site.outages import OutageWatch, status_if_everywhere
from navspider.runs.site.reader import Download, Reading, ResponseReader
from navspider.runs.site.retries import Retries
from navspider.runs.site.revisits import Revisits, revisit_key
from navspider.runs.site.section import Section
from navspider.runs.site.subdomains import Subdomains
from navspider.runs.site.unread import described
from navspider.runs.site.unrendered import Unrendered
from navspider.runs.site.url_filter import UrlFilter
from navspider.runs.site.usual_redirects import UsualRedirects
from navspider.store.outcome import Outcome, Progress
from navspider.store.state import SiteState
from navspider.traps.traps import Traps

logger = logging.getLogger(__name__)


class SiteCrawl(BaseCrawl):
    """A response goes one way: the reader says what it is, the bookkeeper enters it in the account, the follower
    queues what it leads to, and its records go out. Each component keeps its own tables of the site's state.
    """

    def __init__(
        self,
        seed: Seed,
        state: SiteState,
        options: Options,
        strategy: Strategy,
        claims: dict[str, str],
        crawled: Container[str],
    ) -> None:
        """`claims` tells which seed crawls each site: two start URLs may redirect to one."""
        super().__init__(seed, state, options)
        self._kind = kind = target_class(options.target if seed.examples else seed.settings.target or options.target)
        exhaustive = options.thorough or kind.exhaustive
        self.facts, self.health = RunFacts(state), OutageWatch(state)
        self._identity, self._claims = state.table("site", lasting=True), claims
        self._traps = traps = Traps(state, exhaustive, options.models)
        self._url_filter = url_filter = UrlFilter(state, seed.settings, traps, kind.shuns)
        self._revisits = revisits = Revisits(state)
        own = seed.settings
        reading = [list(kind_named(kind.name).declared), dict(own.fields), own.locale, options.reading]
        if self._identity.get("reading") != reading:  # a 304 would vouch for fields that were read in another way
            self._identity["reading"] = reading
            revisits.forget_validators()
        self._section = Section(state) if options.scope == "section" else None
        self._news: ForumUpdates | None = None
        if kind.dated_rows and not exhaustive:
            self._news = ForumUpdates(state, url_filter.key, any(known.shows for known in revisits.known.values()))
        self._navigator = navigator = SiteNavigator(
            state, kind.name, options.models, url_filter.admit, exhaustive, strategy
        )
        self._frontier, self._stop_rule = navigator.frontier, navigator.stop_rule
        self._account = account = Account(state, navigator)
        self._retries = Retries(state, account, navigator)
        self._subdomains = Subdomains(state, navigator.aliases, crawled)
        is_a_shop = kind_named(kind.name).listed_with_price and not exhaustive
        self._unrendered = Unrendered(state, navigator, account, applies=is_a_shop)
        usual = UsualRedirects(state)
        self._dispatcher = Dispatcher(
            seed.key,
            navigator,
            url_filter,
            traps,
            revisits,
            self._news,
            account,
            self._retries,
            self.health,
            self._unrendered,
            usual,
        )
        self._follower = Follower(navigator, url_filter, traps, account, usual)
        self._fresh_links = FreshLinks()
        self._first_downloads: dict[str, Download] = {}
        if not self._frontier.done and not self._frontier.queue:
            navigator.prioritize(Purpose.START, seed.start[0], Purpose.START)
            for url in seed.examples:
                navigator.prioritize(f"{Purpose.EXAMPLE} {url}", url, Purpose.EXAMPLE)

    @cached_property
    def _target(self) -> Target:
        """Not before the start page has named the site."""
        return self._kind(self.name, self.seed, self.state, self.options.models)

    @cached_property
    def _reader(self) -> ResponseReader:
        layouts, listings = Layouts(self.state), self._navigator.listings
        return ResponseReader(self._target, self._url_filter, layouts, listings, self._revisits, not self._section)

    @cached_property
    def _bookkeeper(self) -> Bookkeeper:
        return Bookkeeper(
            self._target, self._account, self.health, self._navigator, self._url_filter, self._revisits, self.facts
        )

    @property
    def name(self) -> str:
        return str(self._identity.get("name", self.seed.key))

    @property
    def done(self) -> bool:
        return not self._dispatcher.in_flight and (self.out_of_budget or not self._has_next())

    def next_gain(self) -> float:
        """The expected gain of the next request."""
        if self.health.verdict:
            return 0.0
        return 1.0 if self._revisits else self._navigator.next_gain()

    def next_request(self) -> CrawlRequest | None:
        if len(self._dispatcher.in_flight) < self.concurrency and not self.out_of_budget and self._has_next():
            self.spend()
            return self._dispatcher.send()
        return None

    def receive(self, request: CrawlRequest, response: CrawlResponse) -> list[Finding]:
        key = self._dispatcher.in_flight.pop(request)
        if response.robots:
            self._url_filter.robots[origin_of(request.url)] = response.robots
        if response.refusal:
            self.refund()
            self._url_filter.count_refusal(response.refusal)
        findings: list[Finding] = []
        try:
            if key is None:
                self._traps.probed(request.url, response.status, response.page)
            elif link := self._frontier.queue.get(key):  # else a redirect has shown the same page in the meantime
                purpose, location = self._navigator.purpose(link), redirect_of(link.url, response)
                download = Download(key, link, purpose, response, location)
                if not self._follower.redirect(download, self.facts.opened):
                    downloads = [download] if self.facts.opened else self._open(download)
                    findings = [finding for one in downloads for finding in self._process(one)]
        except Exception as error:
            if key and (queued := self._frontier.queue.get(key)):
                cause = f"an error in reading it ({type(error).__name__})"
                expected = self._navigator.expectations.of(queued) or Expected.LISTING
                self._account.enter(key, None, AccountEntry(queued.asked, Received.FAILED, cause, promise=expected))
                self._navigator.drop(key)
            raise
        emitted = self._reviewed(self._emit(self._traps.admit(findings)))
        self._navigator.graph.mark(self.requests, self._stop_rule.targets)
        return emitted

    def follow(self, url: str, source: str | None) -> bool:
        key = self._url_filter.admit(url) if self.facts.opened else None
        if key:
            self._navigator.follow(key, url, source)
        return key is not None or not self._url_filter.permits(url)

    def close(self) -> list[Finding]:
        findings = self._reviewed(self._close(), is_last=True)
        if logger.isEnabledFor(logging.DEBUG):
            outcome = self.outcome()
            for left in outcome.skipped:
                logger.debug("The stop rule left %d links such as %r: %s.", left.links, left.example, left.reason)
            logger.debug("Stopped %r as %s: %r", self.name, outcome.status, outcome.reason)
        return findings

    def _close(self) -> list[Finding]:
        self.closed = True
        self.facts.unfinished = unfinished = bool(self._dispatcher.in_flight) or self._has_next()
        if not self.facts.opened:
            return []
        findings = self._emit([*self._traps.admit(self._target.finish()), *self._traps.finish()])
        if self.health.verdict:
            return findings
        self._unrendered.close(is_finished=not unfinished)
        owed = self._account.statement(self.records).outstanding
        if self._news:
            unread = {miss.entry.record for miss in owed}
            quiet = self._revisits.unchanged(self._news.is_quiet, self.name)
            findings += self._emit([finding for finding in quiet if finding.id not in unread])
            if not unfinished and not any(miss.state == "failed" for miss in owed):
                self._news.commit(self._navigator.shown_by, self._navigator.useful_pages())
            self._revisits.keep(self._news.listings(), fetched=True)
        self._revisits.keep(self._navigator.useful_pages(), fetched=True)
        failed = (miss.entry for miss in owed if miss.state == "failed" and miss.promise == Expected.LISTING)
        self._revisits.keep((entry.url for entry in failed), fetched=False)
        if unfinished:
            self._revisits.keep(self._navigator.promising_links(), fetched=False)
        return [*findings, *self._gone(unfinished)]

    def unrecorded(self, finding: Finding, cause: str) -> None:
        if finding.kind != "gone":
            super().unrecorded(finding, cause)
            self._revisits.forget_reading(finding.id)
        self._account.enter(
            finding.id, None, AccountEntry(finding.url, Received.FAILED, cause, promise=Expected.TARGET)
        )

    def progress(self) -> Progress:
        queued = len(self._frontier.queue) + len(self._revisits)
        return Progress(
            self.name, self._ending().status, self.requests, self.records, len(self._traps.reports()), queued
        )

    def outcome(self) -> Outcome:
        graph, ending = self._navigator.graph, self._ending()
        cut_short = self.health.verdict or self.facts.unfinished
        unrendered = self._unrendered.notes() if ending.status == "complete" else []
        return Outcome(
            self.name,
            ending.status,
            ending.reason,
            self.requests,
            self.records - (self._target.joined() if self.facts.opened else 0),
            refusals=dict(self._url_filter.refusals),
            notes=[*ending.notes, *(self._target.notes() if self.facts.opened else []), *unrendered],
            traps=self._traps.reports(),
            skipped=[] if cut_short else skipped_links(self._frontier, self._navigator.yields),
            clusters=graph.clusters(),
            routes=graph.routes(),
            curve=sorted({*graph.curve(), (self.requests, self._stop_rule.targets)}),
            missing=ending.missing,
            unread=ending.unread,
        )

    def _has_next(self) -> bool:
        return not self.health.verdict and self._dispatcher.has_next(self.facts.opened)

    def _open(self, download: Download) -> list[Download]:
        """Nothing is judged before the start page and all examples are in. Then gives them, if the crawl can go on."""
        self._first_downloads[download.key] = download
        if len(self._first_downloads) < len(self._frontier.queue):
            return []
        arrived, self._first_downloads = dict(sorted(self._first_downloads.items(), reverse=True)), {}
        opening = Opening(arrived[Purpose.START], [one for key, one in arrived.items() if key != Purpose.START])
        if opening.alive or "name" not in self._identity:
            self._identity["name"] = site_of(opening.home)
        if not self._section and self._claims.setdefault(self.name, self.seed.key) != self.seed.key:
            self.health.stop("complete", f"It is the same site as {self._claims[self.name]}, and is crawled there.")
            return []
        if self.seed.examples and (opening.alive or len(opening.dead_examples) < len(opening.examples)):
            self._target.learn_examples(opening.example_pages())
            self.facts.dead_examples = opening.dead_examples
        elif len(self.seed.start) == 1 and (unread := opening.failure):
            reason = f"The start URL {opening.home} could not be read: {described(unread)}."
            self.health.stop(status_if_everywhere(unread), reason)
            return []
        self.facts.has_menus, self.facts.dead_end = not opening.is_bare, opening.dead_end or ""
        self.facts.opened = True
        self._plan(opening)
        return list(arrived.values())

    def _plan(self, opening: Opening) -> None:
        navigator, key_of = self._navigator, self._url_filter.key
        for url in (opening.home, *self.seed.start):
            self._url_filter.include(url)
        if opening.alive and self.name == self.seed.key:
            self._revisits.move_to_origin(origin_of(opening.home), key_of)
        navigator.set_languages(opening.languages)
        for known in self._revisits.known.values():
            if known.type and not known.page and (key := key_of(known.url)):
                navigator.know(key, known.url, known.shows)
        for url in self.seed.start[1:]:
            navigator.prioritize(key_of(url) or url, url, Purpose.START)
        if not self._section and not (self._news and self._news.compares):
            if opening.home != opening.root:
                navigator.suggest(opening.root)
            navigator.queuer.queue_sitemap_urls(opening.sitemaps, None)

    def _process(self, download: Download) -> list[Finding]:
        reading = self._reader.read(download)
        verdict = reading.verdict
        if verdict.listing:
            self.facts.listings += 1
        if reading.page and (verdict.listing or not self._stop_rule.targets):
            self._subdomains.note(reading.page, verdict.listing)
        booking = self._bookkeeper.note(reading)
        if booking.recovered:
            self._retries.note_recovery()
        if booking.check_health:
            self._dispatcher.check_health()
        self._follower.learn(reading)
        self._follower.follow(reading, self._links_in_scope(reading), booking.excused)
        self._unrendered.note(download)
        findings = [*verdict.findings, *self._follower.request_needs(reading, self._target)]
        if download.purpose == Purpose.REVISIT and not reading.is_wall_or_error:
            name = download.revisited or download.link.asked
            findings += self._revisits.answered(name, download.response.status == 304, self.name)
        return findings

    def _links_in_scope(self, reading: Reading) -> list[Link]:
        page, verdict, takes_any_page = reading.page, reading.verdict, self._kind.exhaustive
        if not page or reading.is_wall_or_error:
            return []
        if verdict.shows and not (self._section or takes_any_page or self._news):
            return self._fresh_links.of(page, reading.layout)
        links, is_start = page.links, reading.download.purpose == Purpose.START
        if self._section:
            if verdict.shows and not (is_start or verdict.listing or takes_any_page):
                return []
            is_listing = verdict.listing or (takes_any_page and not is_start)
            links = self._section.links(page, reading.download.link.asked, is_start, is_listing)
        return self._dispatcher.queue_forum_updates(page, links, verdict.listing, is_start)

    def _ending(self) -> Ending:
        if not self.closed:
            return Ending(*self.health.verdict or ("running", ""))
        return ClosedRun(
            self,
            self._kind,
            self.facts,
            self.health,
            self._account,
            self._navigator,
            self._frontier,
            self._revisits,
            self._subdomains,
            self._url_filter.refusals,
            is_section=self._section is not None,
            fetched_updates_only=bool(self._news and self._news.compares),
        ).ending()

    def _gone(self, unfinished: bool) -> list[Finding]:
        """Only at the end of a run, because a record may turn up under a new URL."""
        misses = self._account.misses()
        lost = [miss for miss in misses if miss.entry.record in self._revisits.known]
        # A page must have worked since, or the whole site may have begun to answer so.
        absent = [d.entry.record for d in lost if d.state == "absent" and d.entry.answers_before < self.health.answers]
        listings_were_read = not unfinished and not any(
            d.promise == Expected.LISTING and d.state != "absent" for d in misses
        )
        listed = self._navigator.totals.listed() if lost and listings_were_read else set()
        unsure = (miss.entry for miss in lost if miss.state == "failed" and not miss.entry.has_failed)
        delisted = [
            entry.record
            for entry in unsure
            if listed and listed.isdisjoint((self._revisits.shows(entry.record), self._url_filter.key(entry.url)))
        ]
        # A page that gave several records may go on being linked to when it has none left.
        emptied = (miss for miss in lost if miss.entry.came in (Received.OTHER_PAGE, Received.SHORT_PAGE))
        emptied = (miss for miss in emptied if not (miss.is_error_page or miss.entry.moved))
        delisted += [one.entry.record for one in emptied if self._revisits.is_shared("", one.entry.record)]
        gone = self._revisits.gone(absent, delisted, self.name)
        for name in (*(finding.id for finding in gone), *self._revisits.forget_emptied_pages()):
            self._account.settle(revisit_key(name))
        return gone

    def _reviewed(self, findings: list[Finding], is_last: bool = False) -> list[Finding]:
        """While the target holds a record back it is not stored, so no 304 may vouch for it in a later run."""
        if not self.facts.opened or not (findings or is_last):
            return findings
        ready = self._target.review(findings, is_last)
        given, passed = {finding.id for finding in findings}, {finding.id for finding in ready}
        for name in given - passed:
            self._revisits.set_validators(name, None)
        for finding in ready:
            if finding.id not in given:
                self._revisits.set_validators(finding.id, finding.page)
        return [replace(each, has_moved=True) if each.id in self._revisits.moved else each for each in ready]

    def _emit(self, findings: list[Finding]) -> list[Finding]:
        fresh = []
        for finding in findings:
            if finding.id not in self._revisits.emitted:
                self._revisits.remember(finding, self._frontier.done.get(self._url_filter.key(finding.url) or "", ""))
                self._account.settle(revisit_key(finding.id))
                self.count("records")
                fresh.append(finding)
        return fresh
