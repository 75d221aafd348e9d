"""Crawls one site breadth first, and writes what it answers as WARC."""

from collections import deque
from collections.abc import Callable, Iterable
from http.client import responses as status_names
from io import BytesIO
from typing import BinaryIO

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from navspider.errors import UserError
from navspider.lab.fetching import UrlFetcher, why_no_page
from navspider.navigate.sitemaps import read_sitemap
from navspider.options.options import SiteSettings
from navspider.page.urls import origin_of, resolve, site_of
from navspider.report.text import printable
from navspider.runs.site.messages import CrawlRequest, CrawlResponse, redirect_of
from navspider.runs.site.url_filter import UrlFilter
from navspider.store.state import SiteState
from navspider.traps.traps import Traps

# No others are kept, so that a recording can be shared: any of them might hold a cookie or a token.
KEPT_HEADERS = (
    "content-type",
    "content-language",
    "location",
    "refresh",
    "last-modified",
    "etag",
    "link",
    "x-robots-tag",
)
# A recording is for pages, so sitemaps get at most this share of the budget.
SITEMAP_SHARE = 0.1
SITEMAP = "sitemap"


class WarcRecorder:
    def __init__(
        self, stream: BinaryIO, budget: int, own: SiteSettings, on_request: Callable[["WarcRecorder"], None]
    ) -> None:
        self.requests = 0
        self.pages = 0
        self._writer = WARCWriter(stream, gzip=True)
        self._budget = budget
        self._gate = UrlFilter(state := SiteState(), own, Traps(state, exhaustive=True), shuns=lambda url: False)
        self._on_request = on_request
        self._site = ""
        self._seen: set[str] = set()
        self._linked: deque[CrawlRequest] = deque()
        self._sitemaps: deque[CrawlRequest] = deque()
        self._listed: deque[tuple[str, str]] = deque()  # what a sitemap names, and that sitemap
        self._sitemaps_left = int(budget * SITEMAP_SHARE)

    @property
    def left_out(self) -> dict[str, int]:
        return self._gate.refusals

    @property
    def waiting(self) -> int:
        return len(self._linked) + len({self._gate.key(url) for url, _ in self._listed} - {None, *self._seen})

    async def record(self, start: str, fetcher: UrlFetcher, *, or_http: bool = False) -> None:
        fetcher.on_reply = self._write
        hops = await fetcher.arrive(start, self._budget, or_http=or_http)
        home, reply = hops[-1]
        if reply.status != 200 or not reply.page:
            raise UserError(f"Cannot record {start}: {why_no_page(reply)}.")
        self.requests, self._site = len(hops), site_of(home)
        self._gate.include(home)
        self._seen.update(self._gate.key(url) or url for url, _ in hops)
        named = (reply.robots.sitemaps if reply.robots else None) or ["/sitemap.xml"]
        self._sitemaps += self._new(filter(None, (resolve(origin_of(home), url) for url in named)), home, SITEMAP)
        self._follow_links(CrawlRequest(home, self._site), reply)
        while self.requests < self._budget and (planned := self._next()):
            reply = await fetcher.fetch(planned)
            self.requests += not reply.refusal
            self._follow_links(planned, reply)
            self._on_request(self)

    def _next(self) -> CrawlRequest | None:
        """Pages that only a sitemap names come last."""
        if self._sitemaps and self._sitemaps_left:
            self._sitemaps_left -= 1
            return self._sitemaps.popleft()
        while self._listed and not self._linked:
            url, sitemap = self._listed.popleft()
            self._linked += self._new([url], sitemap)
        return self._linked.popleft() if self._linked else None

    def _follow_links(self, planned: CrawlRequest, reply: CrawlResponse) -> None:
        if not reply.status:
            self._gate.count_refusal(reply.refusal or reply.error or "no response")
        elif onward := redirect_of(planned.url, reply):
            queue = self._sitemaps if planned.group == SITEMAP else self._linked
            queue.extendleft(self._new([onward], planned.url, planned.group))
        elif reply.status != 200:
            return
        elif planned.group == SITEMAP and (sitemap := read_sitemap(reply.body, planned.url)):
            if sitemap.is_index:
                self._sitemaps += self._new(sitemap.urls, planned.url, SITEMAP)
            else:
                self._listed += ((url, planned.url) for url in sitemap.urls)
        elif reply.page:
            self.pages += 1
            self._linked += self._new((link.url for link in reply.page.links), planned.url)

    def _new(self, urls: Iterable[str], referer: str, group: str = "") -> list[CrawlRequest]:
        requests = []
        for url in urls:
            key = self._gate.key(url)
            if key and key not in self._seen and "@" not in origin_of(url):
                self._seen.add(key)
                if group == SITEMAP or self._gate.admit(url):
                    requests.append(CrawlRequest(url, self._site, group, referer))
        return requests

    def _write(self, url: str, reply: CrawlResponse) -> None:
        """Scrapy has undone any compression of the body."""
        kept = [(name.title(), printable(reply.headers[name])) for name in KEPT_HEADERS if name in reply.headers]
        status = f"{reply.status} {status_names.get(reply.status, 'Unknown')}"
        headers = StatusAndHeaders(status, [*kept, ("Content-Length", str(len(reply.body)))], protocol="HTTP/1.1")
        body = BytesIO(reply.body)
        self._writer.write_record(
            self._writer.create_warc_record(printable(url), "response", body, len(reply.body), http_headers=headers)
        )
