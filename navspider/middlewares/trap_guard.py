"""Keeps requests out of traps: by the hard rules for everyone, and by evidence for other people's spiders."""

import logging

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from navspider.middlewares.base import Middleware, refuse
from navspider.middlewares.exchange import SERVES, crawl_request_of, page_of
from navspider.page.urls import resolve, site_of
from navspider.runs.site.messages import read_status
from navspider.store.state import SiteState
from navspider.traps.traps import Traps
from navspider.traps.url_rules import hard_refusal

logger = logging.getLogger(__name__)

EXEMPT = "dont_check_traps"  # in the meta of a request that must be sent whatever it looks like
# A probe must reach the site as the page that raised the suspicion did.
_SHARED_META = ("proxy", "cookiejar", "download_slot", "download_handler")


class TrapMiddleware(Middleware):
    """The navigator keeps its own Traps, in its checkpointed state, and asks them before it makes a request."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sites: dict[str, Traps] = {}
        crawler.signals.connect(self._report, signals.spider_closed)

    def process_request(self, request: Request) -> None:
        if (url := _checked_url(request)) and (reason := self._reason_to_refuse(request, url)):
            raise refuse(self.crawler, request, reason)

    async def process_response(self, request: Request, response: Response) -> Response:
        if crawl_request_of(request) or SERVES in request.meta or not (url := _checked_url(request)):
            return response
        traps = self._traps_of(url)
        referer = (request.headers.get(b"Referer") or b"").decode("latin-1")
        source = resolve(url, referer) if referer else None
        traps.observe(url, source, read_status(response.status), page_of(response), None)
        # The response waits for the probes, so that its links are not requested before a trap is found.
        while probe := traps.probe():
            await self._probe(traps, probe, request)
        return response

    def _reason_to_refuse(self, request: Request, url: str) -> str | None:
        if SERVES in request.meta:  # a page's scripts have long addresses, but must not act either
            return "action" if hard_refusal(url) == "action" else None
        if planned := crawl_request_of(request):
            return None if planned.chosen_by_user else hard_refusal(url)
        traps = self._traps_of(url)
        if hops := request.meta.get("redirect_urls"):
            traps.redirected(resolve(url, hops[-1]) or url, url)
        elif request.meta.get("is_start_request"):
            return None
        return traps.refusal(url)

    def _traps_of(self, url: str) -> Traps:
        site = site_of(url)
        if site not in self._sites:
            models = self.crawler.settings.get("NAVSPIDER_MODELS")
            self._sites[site] = Traps(SiteState(), exhaustive=True, models=models)
        return self._sites[site]

    async def _probe(self, traps: Traps, url: str, like: Request) -> None:
        meta = {key: like.meta[key] for key in _SHARED_META if key in like.meta}
        meta |= {EXEMPT: True, "dont_redirect": True, "dont_retry": True}
        self.crawler.stats.inc_value("navspider/probes")
        try:
            response = await self.crawler.engine.download_async(Request(url, meta=meta, callback=NO_CALLBACK))
        except Exception as error:  # whatever stopped it, it is no evidence, and not the spider's concern
            logger.debug("The probe %r got no answer: %r", url, error)
            traps.probed(url, 0, None)
        else:
            traps.probed(url, read_status(response.status), page_of(response))

    def _report(self) -> None:
        for site, traps in self._sites.items():
            for trap in traps.reports():
                self.crawler.stats.inc_value(f"navspider/traps/{trap.kind}")
                logger.info("Left a trap on %s: %s at %s; %s.", site, trap.kind, trap.pattern, trap.evidence)


def _checked_url(request: Request) -> str | None:
    """As a browser would spell it. None for what a spider does on purpose, such as posting a form."""
    if request.method not in ("GET", "HEAD") or request.meta.get(EXEMPT):
        return None
    planned = crawl_request_of(request)
    return planned.url if planned else resolve(request.url, request.url)
