"""One Chromium for the whole crawl, started by scrapy-playwright when the first page needs it."""

import asyncio
import logging
from contextlib import suppress
from itertools import count

from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.page import PageMethod

from navspider.browser.chromium import ARGUMENTS, HOW_TO_INSTALL
from navspider.browser.fetcher import Fetcher
from navspider.browser.tab import Rendering, Tab
from navspider.engine.compat import PlaywrightHandler
from navspider.engine.downloader import is_closing
from navspider.page.urls import site_of

logger = logging.getLogger(__name__)

# Each open page takes about 100 MB. Half of them at most go to one site, which may be a slow one.
MAX_TABS = 4
ATTEMPTS = 2
CLOSE_SECONDS = 10


class Browser:
    def __init__(self, crawler: Crawler, chromium: str) -> None:
        self._crawler = crawler
        self._fetcher = Fetcher(crawler)
        self._handler = PlaywrightHandler(crawler)
        config, own = self._handler.config, self._handler.config.launch_options
        config.launch_options = {"executable_path": chromium, "handle_sigint": False, **own}
        config.launch_options["args"] = [*ARGUMENTS, *own.get("args", ())]
        config.max_pages_per_context, config.target_closed_max_retries = 1, 0
        config.navigation_timeout_ms = 0  # a tab keeps its own clock, which stops while it waits for the site's pace
        self._tabs = asyncio.Semaphore(MAX_TABS)
        self._site_tabs: dict[str, asyncio.Semaphore] = {}
        self._numbers = count()
        self._started = asyncio.ensure_future(self._start())

    async def render(self, request: Request, html: str) -> Rendering:
        if not await asyncio.shield(self._started):
            return Rendering(note=f"Some pages seem to need JavaScript, but Chromium did not start. {HOW_TO_INSTALL}")
        async with self._site_tabs.setdefault(site_of(request.url), asyncio.Semaphore(MAX_TABS // 2)), self._tabs:
            for _ in range(ATTEMPTS):
                if is_closing(self._crawler):
                    break
                try:
                    return await self._handler.in_its_loop(
                        self._attempt(Tab(self._crawler, self._fetcher, request, html))
                    )
                except (PlaywrightError, TimeoutError) as error:
                    self._crawler.stats.inc_value("navspider/render_failures")
                    logger.debug("Could not render %r: %r", request.url, error)
        return Rendering(note="Some pages hung or crashed the browser twice; their plain HTML was used.")

    async def close(self) -> None:
        await self._started
        with suppress(PlaywrightError, TimeoutError):
            await asyncio.wait_for(self._handler.close(), CLOSE_SECONDS)

    async def _start(self) -> bool:
        # Its warnings come with a traceback, for failures that we retry and report.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)
        try:
            await self._handler.start()
            await self._handler.in_its_loop(self._launch())
        except (PlaywrightError, OSError) as error:
            logger.warning("Chromium did not start: %s", str(error).partition("\n")[0])
            return False
        return True

    async def _launch(self) -> None:
        """Playwright leaves the sandbox off. We keep it where it works, which is not as root or in most containers."""
        options = self._handler.config.launch_options
        if "chromium_sandbox" not in options:
            options["chromium_sandbox"] = True
            with suppress(PlaywrightError):
                await self._handler.launch_browser()
                return
            options["chromium_sandbox"] = False
            logger.info("Chromium's sandbox is not available here; running without it.")
        await self._handler.launch_browser()

    async def _attempt(self, tab: Tab) -> Rendering:
        """In a context of its own: nothing carries over to another page, and closing it ends a hung script."""
        name = f"navspider-{next(self._numbers)}"
        meta = {
            "playwright": True,
            "playwright_context": name,
            "playwright_context_kwargs": tab.context_options,
            "playwright_page_init_callback": tab.prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(tab.finish)],
        }
        try:
            await tab.watch(self._handler.download(Request(tab.url, meta=meta)))
            return tab.rendering
        finally:
            tab.close()
            if wrapper := self._handler.context_wrappers.get(name):
                with suppress(PlaywrightError, TimeoutError):
                    await asyncio.wait_for(wrapper.context.close(), CLOSE_SECONDS)
