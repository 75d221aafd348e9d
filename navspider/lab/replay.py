"""Runs a crawl against recordings, with no network and the same result every time."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from navspider.kinds.target import Finding
from navspider.middlewares.robots_rules import Robots
from navspider.page.urls import origin_of
from navspider.runs.site.crawl import Crawl
from navspider.runs.site.unit import Unit
from navspider.runs.site.visit import Reply, Visit

# From a URL and the request's headers.
Answer = Callable[[str, Mapping[str, str]], Reply]


class Replayer:
    """Stands in for the downloader: it obeys robots.txt, and answers in the order in which it was asked."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._robots: dict[str, Robots] = {}
        self.requested: list[str] = []

    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        origin = origin_of(url)
        if origin not in self._robots:
            reply = self._request(f"{origin}/robots.txt", {})
            self._robots[origin] = Robots(reply.body if reply.status == 200 else b"")
        robots = self._robots[origin]
        return replace(
            self._request(url, headers or {}) if robots.allows(url) else Reply(refusal="robots"), robots=robots
        )

    def run(self, crawl: Crawl, site: Unit) -> Iterator[Finding]:
        flying: deque[tuple[Visit, Reply]] = deque()
        while True:
            while visit := crawl.next_visit():
                flying.append((visit, self.fetch(visit.url, visit.headers)))
            if not flying:
                break
            yield from crawl.digest(*flying.popleft())
        yield from crawl.close_site(site)

    def _request(self, url: str, headers: Mapping[str, str]) -> Reply:
        self.requested.append(url)
        return self._answer(url, headers)
