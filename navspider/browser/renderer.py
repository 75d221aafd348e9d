"""Hands a page to the browser if it needs one, and passes on what the browser made of it."""

import logging
from collections import defaultdict
from typing import TYPE_CHECKING, get_args

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings

from navspider.browser.chromium import HOW_TO_INSTALL, find_chromium
from navspider.browser.policy import PageGroup, RenderPolicy, has_gained
from navspider.engine.downloader import Closing, is_closing
from navspider.errors import UserError
from navspider.middlewares.exchange import DOUBT, GAIN, NOTE, page_of
from navspider.options.options import Render
from navspider.options.site_settings import parse_sites
from navspider.page import Page
from navspider.page.urls import site_of
from navspider.runs.site.messages import read_status

if TYPE_CHECKING:
    from navspider.browser.browser import Browser

logger = logging.getLogger(__name__)


def render_mode(settings: BaseSettings) -> str:
    mode = str(settings.get("NAVSPIDER_RENDER") or "auto").strip().lower()
    if mode not in get_args(Render):
        raise UserError(f"NAVSPIDER_RENDER must be auto, never or always, not {settings['NAVSPIDER_RENDER']!r}.")
    return mode


class Renderer:
    """The browser is given the response that we already have, so a rendered page costs no second request.

    It is no downloader middleware: there, all pages in flight would be parsed before the first is read, and their
    trees would push each other out of the processor's cache.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._mode = render_mode(crawler.settings)
        self._sites = parse_sites(crawler.settings.get("NAVSPIDER_SITES"))
        may_render = self._mode != "never" or any(own.render for own in self._sites.entries.values())
        self._chromium = find_chromium(crawler.settings.get("NAVSPIDER_CHROMIUM")) if may_render else None
        models = crawler.settings.get("NAVSPIDER_MODELS")
        self._policies: dict[str, RenderPolicy] = defaultdict(lambda: RenderPolicy(models))
        self._browser: Browser | None = None
        crawler.signals.connect(self._close, signals.spider_closed)

    async def finished(self, request: Request, response: Response, may_wait: bool = False) -> Response:
        """For a page that the crawl asked for. Raises Closing if the crawl does not wait for the browser."""
        if read_status(response.status) != 200 or not (page := page_of(response)):
            return response
        mode, group = self._sites.of(request.url).render or self._mode, None
        if mode == "auto" and (b"<script" in response.body or b"<SCRIPT" in response.body):
            policy = self._policies[site_of(request.url)]
            gap = policy.gap_of(page)
            if gap and may_wait and (doubt := policy.doubt_of(page, gap)):
                logger.debug("Not rendering %r for now: it may lack %s, or the site may do without.", page.url, gap)
                request.meta[DOUBT] = doubt
            elif gap:
                group = policy.group_to_render(page, gap)
        if not group and mode != "always":
            return response
        if not self._chromium:
            request.meta[NOTE] = f"Some pages seem to need JavaScript, but no browser was found. {HOW_TO_INSTALL}"
            return response
        return await self._render(request, response, page, self._chromium, group)

    async def _render(
        self, request: Request, response: Response, plain: Page, chromium: str, group: PageGroup | None
    ) -> Response:
        from navspider.browser.browser import Browser

        self._browser = self._browser or Browser(self._crawler, chromium)
        logger.debug("Rendering %r: %s", request.url, f"it lacks {group.gap}" if group else "render is 'always'")
        rendering = await self._browser.render(request, plain.html)
        if is_closing(self._crawler) and not rendering.whole:
            raise Closing
        if rendering.note:
            request.meta[NOTE] = rendering.note
        rendered = response
        if rendering.html is not None:
            self._crawler.stats.inc_value("navspider/rendered")
            rendered = _with_html(response, rendering.html, plain.encoding)
        if group and (page := page_of(rendered)):
            gained = request.meta[GAIN] = has_gained(plain, page)
            group.learn(gained)
        return rendered

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()


def _with_html(response: Response, html: str, encoding: str) -> HtmlResponse:
    """The validators go: a script may show another price in a page that has not changed."""
    headers = response.headers.copy()
    for name in ("ETag", "Last-Modified", "Content-Length"):
        headers.pop(name, None)
    body, flags = html.encode(encoding, "xmlcharrefreplace"), [*response.flags, "rendered"]
    return response.replace(cls=HtmlResponse, body=body, encoding=encoding, headers=headers, flags=flags)
