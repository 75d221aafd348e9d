"""One attempt at rendering a page: feeds it, waits for its scripts and asks for more, all within bounds."""

import asyncio
import logging
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from time import monotonic
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page as BrowserPage
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Route
from scrapy import Request
from scrapy.crawler import Crawler

from navspider.browser.elements import words_of
from navspider.browser.fetcher import FORBIDDEN, Fetcher
from navspider.browser.trackers import is_tracker
from navspider.engine.downloader import is_closing
from navspider.middlewares.exchange import CRAWL_REQUEST
from navspider.page.urls import site_of
from navspider.traps.url_rules import hard_refusal

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
# The page is done when it has not grown, and has waited for nothing, for so many ticks.
QUIET_TICKS = 3
# A page that never comes to rest is taken as it is after so many ticks of its own, or so many requests.
MAX_SETTLE_TICKS = 50
MAX_SETTLE_REQUESTS = 200
# "Load more" or scrolling: at 24 a time, 2,400 products in one listing.
MAX_ROUNDS = 100
# A poll asks for the same thing again and again.
MAX_REPEATS = 3


@dataclass(frozen=True)
class Rendering:
    html: str | None = None
    note: str = ""
    whole: bool = False


@cache
def _watch_script() -> str:
    return (files("navspider.browser") / "watch.js").read_text(encoding="utf-8")


class Tab:
    def __init__(self, crawler: Crawler, fetcher: Fetcher, request: Request, html: str) -> None:
        self.url = request.url
        self.rendering = Rendering()
        self.context_options = {
            "user_agent": (request.headers.get(b"User-Agent") or b"").decode() or None,
            "service_workers": "block",
            "accept_downloads": False,
        }
        self._crawler = crawler
        self._fetcher = fetcher
        self._planned = request.meta[CRAWL_REQUEST]
        self._document: str | None = html
        self._asked: Counter[tuple[str, bytes | None]] = Counter()  # since the page was last asked for more
        self._pending = 0
        self._last_answered = monotonic()
        self._finished = self._closed = False
        self._note = ""

    async def watch(self, work: Coroutine[Any, Any, object]) -> None:
        """Raises TimeoutError if the page stops answering. Time spent waiting for the site's pace is not its fault."""
        task, patience = asyncio.ensure_future(work), self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        try:
            while not (await asyncio.wait([task], timeout=TICK_SECONDS))[0]:
                if self._finished:  # a page that has stopped its own loading would be waited for in vain
                    return
                if monotonic() - self._last_answered > patience:
                    raise TimeoutError
            task.result()
        finally:
            task.cancel()

    def close(self) -> None:
        self._closed = True

    async def prepare(self, page: BrowserPage, _: Request) -> None:
        """The newest route wins, so none of the page's requests reaches scrapy-playwright's, or the network."""
        await page.add_init_script(_watch_script())
        await page.route("**", self._serve)

    async def finish(self, page: BrowserPage) -> None:
        await self._settle(page)
        labels = {kind: sorted(words_of("render_more", kind)) for kind in ("sure", "vague")}
        links, note = await page.evaluate("__navspider.links()"), ""
        for _ in range(MAX_ROUNDS):
            self._asked.clear()
            await page.evaluate("labels => __navspider.askForMore(labels)", labels)
            await self._settle(page)
            before, links = links, await page.evaluate("__navspider.links()")
            if links == before or is_closing(self._crawler):
                break
        else:
            note = f"A listing still had more to load after {MAX_ROUNDS} rounds; the rest of it was left."
        html = await page.evaluate("__navspider.html()")
        if not isinstance(html, str) or 0 < self._crawler.settings.getint("DOWNLOAD_MAXSIZE") < len(html):
            html, note = None, "Some pages grew past DOWNLOAD_MAXSIZE in the browser; their plain HTML was used."
        self.rendering = Rendering(html, note or self._note, whole=not is_closing(self._crawler))
        self._finished = True

    async def _settle(self, page: BrowserPage) -> None:
        size, quiet, ticks = None, 0, 0
        while quiet < QUIET_TICKS and ticks < MAX_SETTLE_TICKS and not is_closing(self._crawler):
            await asyncio.sleep(TICK_SECONDS)
            before, (busy, size) = size, await page.evaluate("[__navspider.busy(), __navspider.size()]")
            self._last_answered = monotonic()
            ticks += not self._pending
            quiet = 0 if busy or self._pending or size != before else quiet + 1

    async def _serve(self, route: Route) -> None:
        with suppress(PlaywrightError):  # the page may be gone by now
            asked = route.request
            if asked.is_navigation_request() and self._document is not None:
                document, self._document = self._document, None
                await route.fulfill(body=document.encode(errors="replace"), content_type="text/html; charset=utf-8")
            elif asked.is_navigation_request():
                await route.fulfill(status=204)  # the page stays where it is; going elsewhere is the crawl's choice
            elif asked.resource_type == "stylesheet":
                await route.fulfill(content_type="text/css")  # bundlers give up on a page whose styles fail
            elif asked.resource_type not in ("script", "xhr", "fetch"):
                await route.abort()
            elif is_tracker(asked.url, self.url, asked.headers.get("referer", "")):
                logger.debug("Not loading %r: it is a tracker or a font.", asked.url)
                await route.fulfill(content_type="text/javascript")  # a page may wait until it has loaded
            elif self._allows(asked):
                await self._relay(route)
            else:
                await route.abort()

    def _allows(self, asked: BrowserRequest) -> bool:
        """POST is how search and GraphQL are read; the other methods only ever change something."""
        what = (asked.url, asked.post_data_buffer)
        if self._closed or asked.method not in ("GET", "POST") or self._asked[what] >= MAX_REPEATS:
            return False
        if asked.method == "POST" and hard_refusal(asked.url) == "action":
            return False
        self._asked[what] += 1
        return self._asked.total() <= MAX_SETTLE_REQUESTS

    async def _relay(self, route: Route) -> None:
        self._pending += 1
        try:
            fetched = await self._fetcher.fetch(route.request, self._planned)
            if site_of(route.request.url) == site_of(self.url) and not 0 < fetched.status < 500:
                cause = "robots.txt forbids" if fetched is FORBIDDEN else "The site failed to deliver"
                self._note = f"{cause} scripts or data that some pages ask for, so those pages may be incomplete."
            if fetched.status > 0:
                await route.fulfill(status=fetched.status, headers=fetched.headers, body=fetched.body)
            else:
                await route.abort()
        finally:
            self._pending -= 1
