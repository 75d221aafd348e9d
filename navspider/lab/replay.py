"""Runs a crawl against recordings, with no network and the same result every time."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from navspider.kinds.target import Finding
from navspider.middlewares.robots_rules import Robots
from navspider.page.urls import origin_of
from navspider.runs.site.all_sites import Crawl
from navspider.runs.site.base_crawl import BaseCrawl
from navspider.runs.site.messages import CrawlRequest, CrawlResponse

# From a URL and the request's headers.
Answer = Callable[[str, Mapping[str, str]], CrawlResponse]


class Replayer:
    """Stands in for the downloader: it obeys robots.txt, and answers in the order in which it was asked."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._robots: dict[str, Robots] = {}
        self.requested: list[str] = []

    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> CrawlResponse:
        origin = origin_of(url)
        if origin not in self._robots:
            response = self._request(f"{origin}/robots.txt", {})
            self._robots[origin] = Robots(response.body if response.status == 200 else b"")
        robots = self._robots[origin]
        return replace(
            self._request(url, headers or {}) if robots.allows(url) else CrawlResponse(refusal="robots"), robots=robots
        )

    def run(self, crawl: Crawl, site: BaseCrawl) -> Iterator[Finding]:
        in_flight: deque[tuple[CrawlRequest, CrawlResponse]] = deque()
        while True:
            while request := crawl.next_request():
                in_flight.append((request, self.fetch(request.url, request.headers)))
            if not in_flight:
                break
            yield from crawl.receive(*in_flight.popleft())
        yield from crawl.close_site(site)

    def _request(self, url: str, headers: Mapping[str, str]) -> CrawlResponse:
        self.requested.append(url)
        return self._answer(url, headers)
