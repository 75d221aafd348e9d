"""Runs the crawl's core against a site function, with no Scrapy and no sockets."""

import json
from dataclasses import dataclass
from email.message import Message

from navspider.lab.replay import Replayer
from navspider.options.options import Options, Seed, SiteSettings
from navspider.page import Page
from navspider.page.urls import site_of
from navspider.runs.site.all_sites import Crawl
from navspider.runs.site.messages import CrawlResponse
from navspider.store.outcome import Outcome
from navspider.store.state import LASTING, SiteState
from tests.support.server import Hit, as_answer

HOME = "http://shop.example"


class Memory:
    """What a store keeps of a site: its tables, as JSON."""

    def __init__(self):
        self.tables = {}

    def save(self, state):
        for name, changes in json.loads(json.dumps(state.take_changes())).items():
            merged = self.tables.get(name, {}) | changes
            self.tables[name] = {key: value for key, value in merged.items() if value is not None}

    def resumed(self):
        return SiteState(json.loads(json.dumps(self.tables)))

    def next_run(self):
        self.tables = {name: table for name, table in self.tables.items() if name.startswith(LASTING)}
        return self.resumed()


@dataclass
class Replayed:
    findings: list
    requested: list[str]  # without the home's origin, and without robots.txt
    outcome: Outcome

    def paths(self, kind="read"):
        return sorted(finding.url.removeprefix(HOME) for finding in self.findings if finding.kind == kind)

    def count(self, part):
        return sum(part in path for path in self.requested)


def answering(site):
    def answer(url, headers):
        message = Message()
        for name, value in headers.items():
            message[name] = value
        given = as_answer(site(Hit(url.removeprefix(HOME), message, 0)))
        sent = {"content-type": "text/html"} | {name.lower(): value for name, value in given.headers.items()}
        body = given.body.encode() if isinstance(given.body, str) else given.body
        page = Page(body.decode(), url, headers=sent) if "html" in sent["content-type"] else None
        return CrawlResponse(given.status, sent, body, page)

    return answer


def opened(state, start="/", examples=(), settings=None, **options):
    starts = [start] if isinstance(start, str) else start
    urls, shown = (tuple(HOME + one if one[0] == "/" else one for one in given) for given in (starts, examples))
    seed = Seed(site_of(urls[0]), urls, shown, settings or SiteSettings())
    crawl = Crawl(Options((seed,), **{"concurrency": 4, **options}))
    return crawl, crawl.open_site(seed, state)


def replay(site, memory=None, **options):
    """With a memory, this is the job's next run."""
    memory = memory or Memory()
    crawl, unit = opened(memory.next_run(), **options)
    replayer = Replayer(answering(site))
    findings = list(replayer.run(crawl, unit))
    memory.save(unit.state)
    requested = [url.removeprefix(HOME) for url in replayer.requested if not url.endswith("/robots.txt")]
    return Replayed(findings, requested, unit.outcome())


def products(shop):
    return sorted(f"/product/{n}" for n in shop.products)
