"""The plainest crawler there is, breadth first with several requests in flight, so that only the traps logic helps."""

from collections import deque
from dataclasses import dataclass, field

from navspider.kinds.page.target import PageTarget
from navspider.lab.replay import Replayer
from navspider.options.options import Options, Seed
from navspider.page import Page
from navspider.page.urls import resolve, site_of
from navspider.runs.site.all_sites import Crawl
from navspider.runs.site.messages import CrawlResponse
from navspider.store.state import SiteState
from navspider.traps.traps import Traps

START = "http://site.test/"
IN_FLIGHT = 8


@dataclass(frozen=True)
class Redirect:
    to: str


@dataclass
class Crawled:
    requested: list[str] = field(default_factory=list)
    probes: list[str] = field(default_factory=list)
    findings: list = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    traps: list = field(default_factory=list)
    ended: bool = False

    @property
    def records(self):
        return [finding.url for finding in self.findings]


def crawl(site, state=None, limit=1_500, start=START, target=PageTarget, in_flight=IN_FLIGHT):
    """`site` answers a URL with HTML, a Page, a Redirect, or None for a 404."""
    state = state or SiteState()
    judge = target(site_of(start), Seed(site_of(start), (start,)), state, None)
    traps, crawled = Traps(state, judge.exhaustive), Crawled()
    seen, queue, postponed, flying = {traps.key(start)}, deque([(start, None)]), deque(), deque()

    def allowed(url):
        if reason := traps.refusal(url):
            crawled.refused[url] = reason
        return not reason

    def next_request():
        if probe := traps.probe():
            crawled.probes.append(probe)
            return probe, "probe"
        while queue:
            link = queue.popleft()
            if link[1] is None or allowed(link[0]):
                if not traps.postpones(link[0]):
                    return link
                postponed.append(link)
        while postponed and not flying:
            if allowed((link := postponed.popleft())[0]):
                return link
        return None

    def digest(url, referer):
        answer = site(url)
        page = Page(answer, url) if isinstance(answer, str) else answer if isinstance(answer, Page) else None
        status = 200 if page else 302 if answer else 404
        if referer == "probe":
            traps.probed(url, status, page)
            return []
        verdict = judge.judge(page, 0) if page else None
        traps.observe(url, referer, status, page, verdict)
        links = [(link.url, url) for link in page.links] if page else []
        if isinstance(answer, Redirect):
            links = [(resolve(url, answer.to), referer or url)]
            traps.redirected(url, links[0][0])
        for link in links:
            if site_of(link[0]) == site_of(start) and (key := traps.key(link[0])) not in seen:
                seen.add(key)
                queue.append(link)
        return verdict.findings if verdict else []

    while len(crawled.requested) < limit:
        while len(flying) < in_flight and (request := next_request()):
            flying.append(request)
            crawled.requested.append(request[0])
        if not flying:
            crawled.ended = True
            break
        crawled.findings += traps.admit(digest(*flying.popleft()))
    crawled.findings += traps.finish()
    crawled.traps = traps.reports()
    return crawled


def navigate(site, state=None, limit=1_500, **options):
    """The same with the real crawl, in its own order."""

    def answer(url, headers):
        given = site(url)
        if isinstance(given, Redirect):
            return CrawlResponse(302, {"location": given.to})
        return CrawlResponse(200, body=given.encode(), page=Page(given, url)) if given else CrawlResponse(404)

    seed = Seed(site_of(START), (START,))
    whole = Crawl(Options((seed,), max_pages=limit, concurrency=IN_FLIGHT, **{"target": "page", **options}))
    unit, replayer = whole.open_site(seed, state or SiteState()), Replayer(answer)
    findings = list(replayer.run(whole, unit))
    requested = [url for url in replayer.requested if not url.endswith((".txt", ".xml"))]
    return Crawled(requested, findings=findings, traps=unit.outcome().traps, ended=unit.outcome().requests < limit)
