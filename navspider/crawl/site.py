"""One site's crawl: tells the navigator, the target and the trap rules what each reply was."""

from dataclasses import replace
from functools import cached_property

from navspider.crawl.dispatcher import Dispatcher, revisited_record
from navspider.crawl.ending import Tale, ending
from navspider.crawl.gate import Gate
from navspider.crawl.health import SITE_WIDE_REFUSALS, Health, Trouble, trouble_of, what_came
from navspider.crawl.news import News
from navspider.crawl.opening import Opening
from navspider.crawl.outcome import Outcome, Progress, Status
from navspider.crawl.redirects import MAX_REDIRECTS, redirect_of
from navspider.crawl.revisits import Revisits
from navspider.crawl.section import Section
from navspider.crawl.unit import Unit
from navspider.crawl.visit import Reply, Visit
from navspider.navigate.frontier import Lead, Purpose
from navspider.navigate.layouts import Layouts
from navspider.navigate.navigator import Navigator, Steering
from navspider.navigate.sitemaps import read_sitemap
from navspider.navigate.skipped import skipped_links
from navspider.navigate.yields import Kind
from navspider.options.options import Options, Seed
from navspider.page import Link, Page
from navspider.page.urls import origin_of, site_of
from navspider.state import SiteState
from navspider.targets.kinds import target_class
from navspider.targets.target import Finding, Target, Verdict
from navspider.traps.traps import Traps
from navspider.traps.walls import wall_of


class SiteCrawl(Unit):
    def __init__(
        self, seed: Seed, state: SiteState, options: Options, steering: Steering, claims: dict[str, str]
    ) -> None:
        """`claims` tells which seed crawls each site: two start URLs may redirect to one."""
        super().__init__(seed, state, options)
        self._kind = target_class(options.target if seed.examples else seed.settings.target or options.target)
        exhaustive = options.thorough or self._kind.exhaustive
        self._claims = claims
        self._identity = state.table("site", lasting=True)
        self._facts = state.table("run")
        self.health = Health(state)
        self._traps = Traps(state, exhaustive)
        self._gate = Gate(state, seed.settings, self._traps, self._kind.shuns)
        self._revisits = Revisits(state)
        self._layouts = Layouts(state)
        self._section = Section(state) if options.scope == "section" else None
        self._news = News(state, self._gate.key) if self._kind.dated_rows and not exhaustive else None
        self.navigator = Navigator(state, self._kind.name, options.models, self._gate.admit, exhaustive, steering)
        self._frontier = self.navigator.frontier
        self._dispatcher = Dispatcher(seed.key, self.navigator, self._gate, self._traps, self._revisits, self._news)
        self._first_replies: dict[str, Reply] = {}
        if not self._frontier.done and not self._frontier.leads:
            self.navigator.urge(Purpose.START, seed.start[0], Purpose.START)
            for url in seed.examples:
                self.navigator.urge(f"{Purpose.EXAMPLE} {url}", url, Purpose.EXAMPLE)

    @property
    def name(self) -> str:
        return str(self._identity.get("name", self.seed.key))

    @property
    def listings(self) -> int:
        return int(self._counts.get("listings", 0))

    @property
    def done(self) -> bool:
        return not self._dispatcher.flying and (self.out_of_budget or not self._has_next())

    def promise(self) -> float:
        """The expected gain of the next request."""
        if self.health.verdict:
            return 0.0
        return 1.0 if self._revisits else self.navigator.promise()

    def next_visit(self) -> Visit | None:
        if len(self._dispatcher.flying) < self.concurrency and not self.out_of_budget and self._has_next():
            self.spend()
            return self._dispatcher.send()
        return None

    def digest(self, visit: Visit, reply: Reply) -> list[Finding]:
        key = self._dispatcher.flying.pop(visit)
        if reply.robots:
            self._gate.robots[origin_of(visit.url)] = reply.robots
        if reply.refusal:
            self.refund()
            self._gate.count_refusal(reply.refusal)
        findings: list[Finding] = []
        try:
            if key is None:
                self._traps.probed(visit.url, reply.status, reply.page)
            elif key not in self._frontier.leads:
                pass  # a redirect has shown the same page in the meantime
            elif not self._redirected(key, reply):
                findings = self._arrive(key, reply) if self._opened else self._open(key, reply)
        except Exception:
            if key and key in self._frontier.leads:
                self.health.lose(visit.url, "an error in reading it")
                self.navigator.drop(key)
            raise
        emitted = self._emit(self._traps.admit(findings))
        self.navigator.chart.mark(self.requests, self.navigator.stop_rule.targets)
        return emitted

    def close(self) -> list[Finding]:
        self.closed = True
        self._facts["unfinished"] = unfinished = bool(self._dispatcher.flying) or self._has_next()
        if not self._opened:
            return []
        findings = self._emit([*self._traps.admit(self._target.finish()), *self._traps.finish()])
        if self.health.verdict:
            return findings
        if self._news:
            findings += self._emit(self._revisits.unchanged(self._news.is_quiet, self.name))
            if not unfinished and not self.health.count("lost")[0]:
                self._news.commit(self.navigator.shown_by, self.navigator.useful_pages())
            self._revisits.keep(self._news.listings(), fetched=True)
        self._revisits.keep(self.navigator.useful_pages(), fetched=True)
        if unfinished:
            self._revisits.keep(self.navigator.promising_links(), fetched=False)
        return [*findings, *self._revisits.gone(self.name)]

    def progress(self) -> Progress:
        queued = len(self._frontier.leads) + len(self._revisits)
        return Progress(self.name, self._ending()[0], self.requests, self.records, len(self._traps.reports()), queued)

    def outcome(self) -> Outcome:
        chart, (walls, wall) = self.navigator.chart, self.health.count("blocked")
        notes = [f"The example {dead} could not be read, and was left out." for dead in self._facts.get("dead", [])]
        if walls and not self.health.verdict:
            notes.append(f"{walls} of the pages asked for were closed to us, such as {wall}.")
        cut_short = self.health.verdict or self._facts.get("unfinished", True)
        return Outcome(
            self.name,
            *self._ending(),
            self.requests,
            self.records,
            refusals=dict(self._gate.refusals),
            notes=[*notes, *(self._target.notes() if self._opened else [])],
            traps=self._traps.reports(),
            skipped=[] if cut_short else skipped_links(self._frontier, self.navigator.yields),
            clusters=chart.clusters(),
            routes=chart.routes(),
            curve=sorted({*chart.curve(), (self.requests, self.navigator.stop_rule.targets)}),
        )

    @property
    def _opened(self) -> bool:
        return "opened" in self._facts

    @cached_property
    def _target(self) -> Target:
        return self._kind(self.name, self.seed, self.state, self.options.models)

    def _has_next(self) -> bool:
        return not self.health.verdict and self._dispatcher.has_next(self._opened)

    def _ending(self) -> tuple[Status, str]:
        if self.health.verdict or not self.closed:
            return self.health.verdict or ("running", "")
        tale = Tale(
            self._kind.name,
            self.requests,
            self.records,
            self.why_cut_short if self._facts["unfinished"] else "",
            self._revisits.held_back,
            bool(self._frontier.leads),
            self._gate.refusals.get("robots", 0),
            self.navigator.listings.promised,
            self._remark(),
        )
        return ending(tale, self.health)

    def _remark(self) -> str:
        if self._section and self.records and not self.listings and not self._kind.exhaustive:
            return "The start URL lists nothing, so the section is that one page. Start from a category or a board."
        if not self.records and (neighbour := self._gate.neighbour):
            return f"No page was of the wanted kind ({self._kind.name}). It links to {neighbour}: try starting there."
        return "Only boards and threads with news were read again." if self._news and self._news.compares else ""

    def _redirected(self, key: str, reply: Reply) -> bool:
        """Follows a redirect, if it is one that leads somewhere new."""
        lead = self._frontier.leads[key]
        location, via = redirect_of(lead.url, reply), [*(lead.via or []), lead.url]
        # Coming back once is how sites set a cookie.
        if location is None or len(via) > MAX_REDIRECTS or via.count(location) > 1:
            return False
        self._traps.redirected(lead.url, location)
        new_key = self._gate.admit(location)
        may_leave_site = not self._opened or lead.group.startswith(Kind.SITEMAP)
        same_errand = revisited_record(key) or self.navigator.purpose(lead) == Purpose.WITNESS
        if may_leave_site or (new_key and (same_errand or new_key in map(self._gate.key, via))):
            new_key = key
        elif new_key is None or new_key in self._frontier.done or new_key in self._frontier.in_flight:
            return False
        self._traps.observe(lead.url, lead.source, reply.status, None, None)
        self.navigator.redirect(key, new_key, location)
        return True

    def _open(self, key: str, reply: Reply) -> list[Finding]:
        """Nothing is judged before the start page and all examples are in."""
        self._first_replies[key] = reply
        if len(self._first_replies) < len(self._frontier.leads):
            return []
        replies, self._first_replies = self._first_replies, {}
        arrived = {key: (self._frontier.leads[key], replies[key]) for key in sorted(replies, reverse=True)}
        opening = Opening(arrived[Purpose.START], [pair for key, pair in arrived.items() if key != Purpose.START])
        if opening.alive or "name" not in self._identity:
            self._identity["name"] = site_of(opening.home)
        if not self._section and self._claims.setdefault(self.name, self.seed.key) != self.seed.key:
            self.health.stop("complete", f"It is the same site as {self._claims[self.name]}, and is crawled there.")
            return []
        if self.seed.examples and (opening.alive or len(opening.dead_examples) < len(opening.examples)):
            self._target.learn_examples(opening.example_pages())
            self._facts["dead"] = opening.dead_examples
        elif not opening.alive and len(self.seed.start) == 1 and not read_sitemap(opening.start[1].body, opening.home):
            status, _ = trouble_of(opening.start[1]) or ("failed", "")
            self.health.stop(status, f"The start URL {opening.home} could not be read: {what_came(opening.start[1])}.")
            return []
        self._facts["opened"] = True
        self._plan(opening)
        return [finding for key, (_, reply) in arrived.items() for finding in self._arrive(key, reply)]

    def _plan(self, opening: Opening) -> None:
        for url in (opening.home, *self.seed.start):
            self._gate.include(url)
        if opening.alive and self.name == self.seed.key:
            self._revisits.bring_home(origin_of(opening.home), self._gate.key)
        self.navigator.filer.kinds.speak(opening.languages)
        for known in self._revisits.known.values():
            if known.type and (key := self._gate.key(known.url)):
                self.navigator.know(key, known.url, known.shows)
        for url in self.seed.start[1:]:
            self.navigator.urge(self._gate.key(url) or url, url, Purpose.START)
        if not self._section and not (self._news and self._news.compares):
            if opening.home != opening.root:
                self.navigator.suggest(opening.root)
            self.navigator.filer.file_sitemap_urls(opening.sitemaps, None)

    def _arrive(self, key: str, reply: Reply) -> list[Finding]:
        lead = self._frontier.leads[key]
        purpose, own_key = self.navigator.purpose(lead), self._gate.key(lead.url)
        redirects = redirect_of(lead.url, reply) is not None
        page = reply.good_page if own_key and not redirects else None
        layout = self._layouts.cluster_of(page.layout) if page else -1
        verdict = self._judge(page, layout) if page else Verdict()
        wall = wall_of(reply.page) if reply.page and not verdict.shows and not verdict.listing else None
        trouble = trouble_of(reply, wall)
        again = reply.status >= 500 and not wall and self.navigator.may_try_later(key)
        self._mind_health(key, lead, reply, trouble, verdict, lost=not again)
        if again:
            self.navigator.try_later(key)
            return []
        if reply.status:
            self._traps.observe(lead.url, lead.source, reply.status, page, verdict)
        self._close_twins(key, [*(lead.via or []), lead.url, *verdict.aliases], verdict.shows or "")
        if page and not wall:
            self.navigator.arrive(key, page, layout, verdict, self._links(page, lead, verdict))
        elif reply.refusal or reply.status == 304:
            self.navigator.drop(key)
        elif reply.status == 200 and not self._section and (sitemap := read_sitemap(reply.body, lead.url)):
            self.navigator.arrive_at_sitemap(key, sitemap)
        else:
            self.navigator.arrive_nowhere(key, dead=reply.status in (404, 410) or reply.status >= 500)
        findings = [*verdict.findings, *self._fetch_needs(verdict, lead.url)]
        if purpose == Purpose.NEEDED and (not page or lead.via):
            findings += self._target.missed(lead.asked)
        if purpose == Purpose.AGAIN and not trouble:
            name, moved = revisited_record(key) or lead.asked, bool(lead.via) or redirects
            findings += self._revisits.answered(name, reply, moved or bool(verdict.findings), self.name)
        return findings

    def _close_twins(self, key: str, urls: list[str], shows: str) -> None:
        for twin in map(self._gate.key, urls):
            if twin and twin != key and twin not in self._frontier.in_flight:
                self.navigator.drop(twin, shows)

    def _judge(self, page: Page, layout: int) -> Verdict:
        verdict = self._target.judge(page, layout)
        if verdict.listing:
            self._count("listings")
        if verdict.findings and all(finding.id in self._revisits.emitted for finding in verdict.findings):
            return replace(verdict, new=False, findings=[])  # a 304 has vouched for it under another URL
        return verdict

    def _links(self, page: Page, lead: Lead, verdict: Verdict) -> list[Link]:
        links, is_start = page.links, self.navigator.purpose(lead) == Purpose.START
        if self._section:
            is_listing = verdict.listing or (self._kind.exhaustive and not is_start)
            wanted_here = verdict.shows and not is_start and not self._kind.exhaustive
            links = [] if wanted_here else self._section.links(page, lead.asked, is_start, is_listing)
        if self._news and links:
            changed, unknown = self._news.read(page) if verdict.listing or is_start else ({}, set())
            if self._news.compares:
                if verdict.listing:
                    self._revisits.reconsider()
                for name in self._revisits.names_of(set(changed), self._news.subject_of, self._gate.key):
                    self._dispatcher.revisit(name)
                for key, url in changed.items():
                    if not self._news.subject_of(key):
                        self._dispatcher.again(key, url)
                links = [link for link in links if link.url in unknown]
        return links

    def _mind_health(
        self, key: str, lead: Lead, reply: Reply, trouble: Trouble | None, verdict: Verdict, lost: bool
    ) -> None:
        purpose = self.navigator.purpose(lead)
        if trouble is None:
            if reply.status in (200, 304):
                self.health.worked(lead.url, wanted=verdict.shows is not None or reply.status == 304)
        elif key == Purpose.START and len(self.seed.start) == 1 and not self.seed.examples:
            self.health.stop(trouble[0], f"The start URL {lead.url} could not be read: {trouble[1]}.")
        elif purpose == Purpose.WITNESS or (reply.refusal in SITE_WIDE_REFUSALS and self._gate.key(lead.url)):
            self.health.stop(trouble[0], f"The site stopped answering in mid-crawl: {trouble[1]}.")
        elif not reply.refusal:
            if trouble[0] == "blocked":
                self._target.walled(lead.asked)
                lost = not self._kind.exhaustive  # where every page is wanted, some are always members-only
            if witness := self.health.troubled(lead.url, trouble, lost and self.navigator.counted_on(key)):
                self.navigator.urge(f"{Purpose.WITNESS} {self.requests}", witness, Purpose.WITNESS)

    def _fetch_needs(self, verdict: Verdict, source: str) -> list[Finding]:
        findings = []
        for url in verdict.needs:
            key = self._gate.key(url)
            if key is None or key in self._frontier.done or not self._gate.permits(url):
                findings += self._target.missed(url)
            else:
                self.navigator.urge(key, url, Purpose.NEEDED, source)
        return findings

    def _emit(self, findings: list[Finding]) -> list[Finding]:
        fresh = []
        for finding in findings:
            if finding.id not in self._revisits.emitted:
                self._revisits.remember(finding, self._frontier.done.get(self._gate.key(finding.url) or "", ""))
                self._count("records")
                fresh.append(finding)
        return fresh
