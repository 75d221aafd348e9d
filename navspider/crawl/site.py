"""One site's crawl: asks the navigator where to go, and the target and the trap rules what it found there."""

from collections import deque
from dataclasses import replace
from functools import cached_property

from navspider.crawl.bounds import Bounds, is_file
from navspider.crawl.health import SITE_WIDE_REFUSALS, Health, trouble_of
from navspider.crawl.outcome import Outcome, Progress, Status
from navspider.crawl.redirects import MAX_REDIRECTS, redirect_of
from navspider.crawl.revisits import Revisits
from navspider.crawl.unit import Unit
from navspider.crawl.visit import Reply, RobotRules, Visit
from navspider.errors import UserError
from navspider.navigate.address import address_of
from navspider.navigate.frontier import Lead
from navspider.navigate.layouts import Layouts
from navspider.navigate.navigator import RICH, Navigator, Steering
from navspider.navigate.sitemaps import read_sitemap
from navspider.navigate.skipped import skipped_links
from navspider.options.options import Options, Seed
from navspider.page import Link, Page
from navspider.page.urls import origin_of, resolve, site_of
from navspider.state import SiteState
from navspider.targets.kinds import target_class
from navspider.targets.target import Finding, Target, Verdict
from navspider.traps.traps import Traps
from navspider.traps.url_rules import hard_refusal
from navspider.traps.walls import says_not_found, wall_of

# Why a URL goes before the navigator's own choices.
START, EXAMPLE, NEEDED, AGAIN, WITNESS = "start", "example", "needed", "again", "witness"


class SiteCrawl(Unit):
    def __init__(
        self,
        seed: Seed,
        state: SiteState,
        options: Options,
        steering: Steering,
        claims: dict[str, str],
    ) -> None:
        """`claims` tells which seed crawls each site: two start URLs may redirect to one."""
        super().__init__(seed, state, options)
        self._kind = steering.target or target_class(seed.settings.target or options.target)
        self._exhaustive = options.thorough or self._kind.exhaustive
        self._claims = claims
        self._identity = state.table("site", lasting=True)
        self._opening = state.table("opening")
        self.traps = Traps(state, self._exhaustive)
        self.health = Health(state)
        self.revisits = Revisits(state)
        self.layouts = Layouts(state)
        self.navigator = Navigator(state, self._kind.name, options.models, self._admit, self._exhaustive, steering)
        self._frontier = self.navigator.frontier
        self._flying: dict[Visit, str | None] = {}  # each visit's key; a probe has none
        self._postponed: deque[str] = deque()
        self._first_replies: dict[str, Reply] = {}
        self._robots: dict[str, RobotRules] = {}
        self._ready: Visit | None = None
        self._ready_key: str | None = None
        self._set_bounds()
        if not self._frontier.done and not self._frontier.leads:
            for purpose, urls in ((START, seed.start[:1]), (EXAMPLE, seed.examples)):
                for url in urls:
                    self.navigator.urge(f"{purpose} {url}", url, purpose)

    @property
    def name(self) -> str:
        return str(self._identity.get("name", self.seed.key))

    @cached_property
    def target(self) -> Target:
        return self._kind(self.name, self.seed, self.state, self.options.models)

    @property
    def done(self) -> bool:
        return not self._flying and (self.out_of_budget or not self._has_more())

    @property
    def listings(self) -> int:
        return int(self._counts.get("listings", 0))

    def promise(self) -> float:
        """The expected gain of the next request."""
        if self.health.verdict:
            return 0.0
        best = self.navigator.peek()
        return 1.0 if self.revisits else best[1] if best else 0.0

    def next_visit(self) -> Visit | None:
        if len(self._flying) >= self.concurrency or self.out_of_budget or not self._has_more():
            return None
        visit, self._ready = self._ready, None
        assert visit
        self._flying[visit] = self._ready_key
        self.spend()
        return visit

    def digest(self, visit: Visit, reply: Reply) -> list[Finding]:
        key = self._flying.pop(visit)
        if reply.robots:
            self._robots[origin_of(visit.url)] = reply.robots
        if reply.refusal:
            self.refund()
            self.health.refused(reply.refusal)
        findings: list[Finding] = []
        try:
            if key is None:
                self.traps.probed(visit.url, reply.status, reply.page)
            elif not self._redirected(key, reply):
                findings = self._arrive(key, reply) if "origins" in self._opening else self._open(key, reply)
        except Exception:
            if key is not None:
                self.navigator.drop(key)
            raise
        emitted = self._emit(self.traps.admit(findings))
        self.navigator.chart.mark(self.requests, self.navigator.stop_rule.targets)
        return emitted

    def close(self) -> list[Finding]:
        self._counts["unfinished"] = bool(self._flying) or self._has_more()
        self.closed = True
        if "origins" not in self._opening:
            return []
        findings = self._emit([*self.traps.admit(self.target.finish()), *self.traps.finish()])
        if self.health.verdict:
            return findings
        self.revisits.keep(self.navigator.useful_pages(), fetched=True)
        if self._counts["unfinished"]:
            self.revisits.keep(self.navigator.promising_links(), fetched=False)
        return [*findings, *self.revisits.gone(self.name)]

    def progress(self) -> Progress:
        queued = len(self._frontier.leads) + len(self.revisits)
        return Progress(self.name, self._ending()[0], self.requests, self.records, len(self.traps.reports()), queued)

    def outcome(self) -> Outcome:
        chart, (walls, wall) = self.navigator.chart, self.health.walls
        notes = [*self._opening.get("notes", []), *(self.target.notes() if "origins" in self._opening else [])]
        if walls and not self.health.verdict:
            notes.append(f"{walls} pages were closed to us and left, such as {wall}.")
        return Outcome(
            self.name,
            *self._ending(),
            self.requests,
            self.records,
            refusals=dict(self.health.refusals),
            notes=notes,
            traps=self.traps.reports(),
            skipped=skipped_links(self._frontier, self.navigator.yields),
            clusters=chart.clusters(),
            routes=chart.routes(),
            curve=sorted({*chart.curve(), (self.requests, self.navigator.stop_rule.targets)}),
        )

    def _ending(self) -> tuple[Status, str]:
        if verdict := self.health.verdict:
            return verdict
        if not self.closed:
            return "running", ""
        losses, loss = self.health.losses
        if self._counts["unfinished"]:
            spent = self.out_of_budget
            return (
                "partial",
                f"The budget of {self.budget} requests was spent." if spent else "The run was ended early.",
            )
        if held := self.revisits.held_back:
            return "partial", f"{held} known pages vanished at once; they are marked gone if the next run agrees."
        if losses:
            return "partial", f"{losses} wanted pages could not be fetched, such as {loss}."
        if self.records:
            if self._frontier.leads:
                return "complete", "Its productive links are exhausted, and a sample of the rest found nothing new."
            return "complete", "Every link was followed."
        if self.health.refusals.get("robots", 0) > self.requests:
            return "blocked", "Nothing was found, and robots.txt forbids most of the site's links."
        if 2 * self.health.walls[0] > self.requests:
            return "blocked", f"Nothing was found, and most pages were closed to us, such as {self.health.walls[1]}."
        return "complete", (
            f"None of the pages fetched was of the wanted kind ({self._kind.name}). Try a start URL nearer to them, "
            "another target, examples=URL,URL, thorough=1, or NAVSPIDER_RENDER=always if scripts build the site."
        )

    def _has_more(self) -> bool:
        if self._ready is None and not self.health.verdict:
            if probe := self.traps.probe():
                self._ready, self._ready_key = Visit(probe, self.seed.key, "probe"), None
            elif key := self._choose():
                lead, known = self._frontier.leads[key], self.revisits.known.get(self._revisited(key))
                self._ready_key = key
                self._ready = Visit(
                    lead.url,
                    self.seed.key,
                    lead.group,
                    lead.via[-1] if lead.via else lead.source,
                    known.conditions if known and not lead.via else {},
                    chosen_by_user=not lead.via and self.navigator.purpose(lead) in (START, EXAMPLE),
                )
        return self._ready is not None

    def _choose(self) -> str | None:
        navigator = self.navigator
        while True:
            if "origins" in self._opening and not self._frontier.urgent():
                self._queue_revisit()
            if not (best := navigator.peek()):
                return self._unpostpone()
            if not navigator.has_room(*best):
                return None
            key, lead = best[0], navigator.launch(*best)
            if navigator.purpose(lead):
                return key
            if self._turned_down(key, lead):
                continue
            if not (self._exhaustive and self.traps.postpones(lead.url)):
                return key
            navigator.park(key)
            self._postponed.append(key)

    def _unpostpone(self) -> str | None:
        while self._postponed:
            lead = self._frontier.leads.get(self._postponed[0])
            if lead and self._flying and self.traps.postpones(lead.url):
                break
            key = self._postponed.popleft()
            if lead and not self._turned_down(key, self.navigator.launch(key, 0.0)):
                return key
        return None

    def _queue_revisit(self) -> None:
        while due := self.revisits.take():
            name, known = due
            key = f"{AGAIN} {name}" if known.type else self._key(known.url)
            if key and key not in self._frontier.done and key not in self._frontier.in_flight:
                self.navigator.urge(key, known.url, AGAIN)
                return
            self.revisits.answered(name, missing=False)

    def _revisited(self, key: str) -> str:
        return key.removeprefix(f"{AGAIN} ") if key.startswith(f"{AGAIN} ") else ""

    def _turned_down(self, key: str, lead: Lead) -> bool:
        """What has been learned since the link was filed may make it needless."""
        robots = self._robots.get(origin_of(lead.url))
        reason = "robots" if robots and not robots.allows(lead.url) else self.traps.refusal(lead.url)
        if reason:
            self.health.refused(reason)
        now = self._key(lead.url) or key
        if reason or (now != key and not lead.via and (now in self._frontier.done or now in self._frontier.in_flight)):
            self.navigator.drop(key)
            return True
        return False

    def _key(self, url: str) -> str | None:
        usual = self.bounds.spelled_as_usual(url)
        return usual and self.traps.key(usual)

    def _admit(self, url: str) -> str | None:
        usual = self.bounds.spelled_as_usual(url)
        if usual is None or is_file(url):
            return None
        if reason := hard_refusal(url) or (None if self.bounds.permits(url) else "site-settings"):
            self.health.refused(reason)
            return None
        return self.traps.key(usual)

    def _redirected(self, key: str, reply: Reply) -> bool:
        """Follows a redirect, if it is one that leads somewhere new."""
        lead = self._frontier.leads[key]
        location, via = redirect_of(lead.url, reply), [*(lead.via or []), lead.url]
        # Coming back once is how sites set a cookie.
        if location is None or len(via) > MAX_REDIRECTS or via.count(location) > 1:
            return False
        self.traps.redirected(lead.url, location)
        purpose, new_key = self.navigator.purpose(lead), self._admit(location)
        anywhere = purpose in (START, EXAMPLE, WITNESS) or lead.group.startswith("sitemap")
        if anywhere or (new_key and (self._revisited(key) or new_key in map(self._key, via))):
            new_key = key
        elif new_key is None or new_key in self._frontier.done or new_key in self._frontier.in_flight:
            return False
        self.traps.observe(lead.url, lead.source, reply.status, None, None)
        self.navigator.redirect(key, new_key, location)
        return True

    def _set_bounds(self) -> None:
        self.bounds = Bounds(self._opening.get("origins", []), self.seed.settings)
        self.navigator.filer.languages = set(self._opening.get("languages", []))

    def _open(self, key: str, reply: Reply) -> list[Finding]:
        """The start page names the site and the examples define the target, so nothing is judged before all are in."""
        self._first_replies[key] = reply
        if len(self._first_replies) < len(self._frontier.leads):
            return []
        replies, self._first_replies = self._first_replies, {}
        leads = {key: self._frontier.leads[key] for key in replies}
        pages = {key: reply.page for key, reply in replies.items() if reply.page and reply.status == 200}
        first = f"{START} {self.seed.start[0]}"
        home = leads[first].url
        if first in pages or "name" not in self._identity:
            self._identity["name"] = site_of(home)
        if self._claims.setdefault(self.name, self.seed.key) != self.seed.key and self.options.scope != "section":
            self.health.stop("complete", f"It is the same site as {self._claims[self.name]}, and is crawled there.")
            return []
        languages = [address_of(home).language, pages[first].language[:2] if first in pages else None]
        self._opening["origins"] = list(dict.fromkeys(origin_of(url) for url in (home, *self.seed.start)))
        self._opening["languages"] = [language for language in languages if language]
        self._set_bounds()
        if self.seed.examples:
            examples = {key: lead for key, lead in leads.items() if key != first}
            dead = [f"{lead.asked} ({_what_came(replies[key])})" for key, lead in examples.items() if key not in pages]
            if len(dead) == len(examples):
                raise UserError(f"None of the examples could be read: {', '.join(dead)}.")
            self._opening["notes"] = [f"The example {example} could not be read, and was left out." for example in dead]
            self.target.learn_examples([pages[key] for key in examples if key in pages])
        for known in self.revisits.known.values():
            if known.type and (known_key := self._key(known.url)):
                self.navigator.know(known_key, known.url, known.shows)
        self._plan(home, replies[first])
        return [found for key in sorted(replies, key=first.__ne__) for found in self._arrive(key, replies[key])]

    def _plan(self, home: str, reply: Reply) -> None:
        for url in self.seed.start[1:]:
            self.navigator.urge(self._key(url) or url, url, START)
        if self.options.scope == "section":
            return
        root = f"{origin_of(home)}/"
        if home != root:
            self.navigator.suggest(root)
        named = [found for href in (reply.robots.sitemaps if reply.robots else []) if (found := resolve(root, href))]
        self.navigator.filer.file_sitemap_urls(named or [f"{root}sitemap.xml"], None)

    def _arrive(self, key: str, reply: Reply) -> list[Finding]:
        lead = self._frontier.leads[key]
        purpose, revisited, own_key = self.navigator.purpose(lead), self._revisited(key), self._key(lead.url)
        redirects = redirect_of(lead.url, reply) is not None
        page = reply.page if reply.status == 200 and own_key and not redirects else None
        layout = self.layouts.cluster_of(page.layout) if page else -1
        verdict = self._judge(page, layout) if page else Verdict()
        wall = wall_of(reply.page) if reply.page and not verdict.shows and not verdict.listing else None
        trouble = trouble_of(reply, wall)
        self._mind_health(key, lead, reply, trouble, verdict)
        if wall or reply.status in (401, 403):
            self.target.walled(lead.asked)
        if not reply.refusal and reply.status:
            self.traps.observe(lead.url, lead.source, reply.status, page, verdict)
        if own_key:
            for url in (*(lead.via or []), lead.url, *verdict.aliases):
                if (alias := self._key(url)) and alias != key and alias not in self._frontier.in_flight:
                    self._frontier.close(alias, verdict.shows or "")
        if page and not wall:
            self.navigator.arrive(key, page, layout, verdict, self._links(page, lead, verdict))
        elif reply.refusal or reply.status == 304:
            self.navigator.drop(key)
        elif reply.status == 200 and (sitemap := read_sitemap(reply.body, lead.url)):
            self.navigator.arrive_at_sitemap(key, sitemap)
        else:
            self.navigator.arrive_nowhere(key)
        findings = [*verdict.findings, *self._fetch_needs(verdict, lead.url)]
        if purpose == NEEDED and (not page or lead.via):
            findings += self.target.missed(lead.asked)
        if purpose == AGAIN and not trouble:
            findings += self._revisit_answered(revisited or lead.asked, lead, reply, verdict)
        return findings

    def _judge(self, page: Page, layout: int) -> Verdict:
        verdict = self.target.judge(page, layout)
        self._count("listings", verdict.listing)
        if verdict.findings and all(finding.id in self.revisits.emitted for finding in verdict.findings):
            return replace(verdict, new=False, findings=[])  # a 304 has vouched for it under another URL
        return verdict

    def _links(self, page: Page, lead: Lead, verdict: Verdict) -> list[Link]:
        return page.links

    def _mind_health(
        self, key: str, lead: Lead, reply: Reply, trouble: tuple[Status, str] | None, verdict: Verdict
    ) -> None:
        purpose = self.navigator.purpose(lead)
        only_start = purpose == START and len(self.seed.start) == 1 and not self.seed.examples
        if trouble is None:
            if only_start and not (reply.status == 200 and (reply.page or read_sitemap(reply.body, lead.url))):
                self.health.stop("failed", f"The start URL {lead.url} gave {_what_came(reply)}.")
            elif reply.status in (200, 304):
                self.health.worked(lead.url, wanted=verdict.shows is not None or reply.status == 304)
        elif only_start or (purpose == START and reply.refusal in SITE_WIDE_REFUSALS):
            self.health.stop(trouble[0], f"The start URL {lead.url} could not be read: {trouble[1]}.")
        elif purpose == WITNESS or (reply.refusal in SITE_WIDE_REFUSALS and self._key(lead.url)):
            self.health.stop(trouble[0], f"The site stopped answering in mid-crawl: {trouble[1]}.")
        elif not reply.refusal:
            wanted = bool(purpose) or self.navigator.expected(key) >= RICH or self.navigator.turns_page(lead)
            if witness := self.health.troubled(lead.url, trouble, wanted):
                self.navigator.urge(f"{WITNESS} {self.requests}", witness, WITNESS)

    def _fetch_needs(self, verdict: Verdict, source: str) -> list[Finding]:
        findings = []
        for url in verdict.needs:
            key = self._key(url)
            if key is None or key in self._frontier.done or not self.bounds.permits(url):
                findings += self.target.missed(url)
            elif key in self._frontier.in_flight:
                self.navigator.relabel(key, NEEDED)
            else:
                self.navigator.urge(key, url, NEEDED, source)
        return findings

    def _revisit_answered(self, name: str, lead: Lead, reply: Reply, verdict: Verdict) -> list[Finding]:
        known = self.revisits.known.get(name)
        if known and known.type and reply.status == 304:
            return [Finding(name, known.type, known.url, self.name, dict, kind="unchanged")]
        moved = bool(lead.via) or redirect_of(lead.url, reply) is not None
        not_found = reply.status in (404, 410) or (reply.page is not None and says_not_found(reply.page))
        self.revisits.answered(name, missing=moved or not_found or verdict.shows is not None)
        return []

    def _emit(self, findings: list[Finding]) -> list[Finding]:
        fresh = []
        for finding in findings:
            if finding.id not in self.revisits.emitted:
                self.revisits.remember(finding, self._frontier.done.get(self._key(finding.url) or "", ""))
                self._count("records")
                fresh.append(finding)
        return fresh


def _what_came(reply: Reply) -> str:
    if trouble := trouble_of(reply):
        return trouble[1]
    if 300 <= reply.status < 400:
        return "redirects without end"
    return f"HTTP {reply.status}" if reply.status != 200 else "something other than a web page"
