"""The requests of the open sites, on their way out and back."""

import asyncio
import logging
import time
from collections.abc import Callable

from navspider.errors import KindError, UserError
from navspider.kinds.target import Finding
from navspider.runs.job.lease import Lease
from navspider.runs.job.open_site import OpenSite
from navspider.runs.job.output import Origin
from navspider.runs.job.own_requests import OwnRequest
from navspider.runs.job.recorder import Recorder
from navspider.runs.job.store_link import StoreLink
from navspider.runs.site.all_sites import Crawl
from navspider.runs.site.messages import CrawlRequest, CrawlResponse
from navspider.runs.site.outages import SITE_WIDE_REFUSALS
from navspider.store.interface import StoreError

logger = logging.getLogger(__name__)

# A checkpoint is due after this much work. At the limits, which bound what a kill repeats and the memory that an
# absent store costs, no more requests are sent until it is written.
DUE_REPLIES, LIMIT_REPLIES = 200, 400
DUE_SECONDS, LIMIT_SECONDS = 2, 8

# A budget is noted in the store this far ahead of its use, and a kill forfeits no more than that.
RESERVED_SHARE = 0.02
MAX_RESERVED = 50


class Traffic:
    def __init__(
        self, crawl: Crawl, link: StoreLink, lease: Lease, recorder: Recorder, poke: Callable[[], None]
    ) -> None:
        self.sites: dict[str, OpenSite] = {}
        self.exhausted: set[OpenSite] = set()  # nothing in flight and nothing to send
        self.is_stopping = False
        self.has_user_code = False
        self.failure: Exception | None = None
        self.unsaved: list[float] = []  # when each reply came that no written checkpoint holds
        self._crawl = crawl
        self._link = link
        self._lease = lease
        self._recorder = recorder
        self._poke = poke
        self._in_flight: dict[CrawlRequest, OpenSite] = {}
        self._reserving = asyncio.Lock()

    @property
    def is_checkpoint_due(self) -> bool:
        return self._has_unsaved(DUE_REPLIES, DUE_SECONDS)

    def next_request(self) -> CrawlRequest | None:
        if self.is_stopping or not self._lease.holds or self._has_unsaved(LIMIT_REPLIES, LIMIT_SECONDS):
            return None
        try:
            request = self._next_own() or self._crawl.next_request()
        except UserError as error:
            self.fail(error)
            return None
        except Exception:  # the crawl does not ask that site again, so it will be closed as exhausted
            logger.exception("Could not choose a site's next page; the other sites go on.")
            return None
        if request is None:
            if idle := [site for site in self.sites.values() if not site.in_flight]:
                self.exhausted.update(idle)
                self._poke()
            return None
        site = self._in_flight[request] = self.sites[request.site]
        site.in_flight += 1
        self.exhausted.discard(site)
        return request

    def awaits(self, request: CrawlRequest) -> bool:
        return request in self._in_flight

    def may_repeat(self, request: CrawlRequest) -> bool:
        site = self._in_flight[request]
        return not site.is_lost and self._crawl.spend(request)

    def needs_clearance(self, request: CrawlRequest) -> bool:
        return self._link.session.shared or self._in_flight[request].crawl.budget is not None

    async def clear(self, request: CrawlRequest) -> bool:
        """Awaited at the last moment before a request is sent: the site must be ours, and its budget on record."""
        site = self._in_flight[request]
        try:
            if site.crawl.budget and site.crawl.requests > site.reserved:
                await self._reserve(site, site.crawl.budget)
        except UserError as error:
            self.fail(error)
        while not (self._lease.holds or self._lease.lost or self.is_stopping):
            await asyncio.sleep(0.1)
        return self._lease.holds and not site.is_lost and self.failure is None

    def withdraw(self, request: CrawlRequest) -> None:
        """It was not sent. The site's state has it as in flight, so whoever resumes the site sends it."""
        self._in_flight.pop(request).crawl.refund()

    def follow(self, key: str, url: str, source: str | None) -> bool:
        """Has that site's crawl fetch a URL that the user's code asks for, unless it has. False if it cannot."""
        if key not in self.sites or not self._crawl.follow(key, url, source):
            return False
        self.exhausted.discard(self.sites[key])
        return True

    def add_own(self, request: OwnRequest, dont_filter: bool) -> None:
        if (site := self.sites.get(request.site)) is None:
            logger.warning("Your spider's request for %r came after the end of its site's run.", request.url)
        elif site.own_requests.add(request, dont_filter):
            self.exhausted.discard(site)
        else:
            logger.debug("Skipped %r: your spider has asked for it before.", request.url)

    async def receive(
        self, request: CrawlRequest, response: CrawlResponse, origin: Origin, note: str | None = None
    ) -> None:
        site = self._in_flight.pop(request)
        async with self._recorder.gate:
            if site.is_lost or self.failure:
                return
            site.has_news = True
            self.unsaved.append(time.monotonic())
            if note and note not in site.notes:
                site.notes[note] = True
            try:
                await self._recorder.hand_in(site, self._findings(site, request, response), origin)
            except UserError as error:
                site.fault = None if isinstance(error, StoreError) else str(error)
                self.fail(error)
            except KindError as error:
                logger.error("%s", error)
            except Exception:
                logger.exception("Could not read %s; the crawl goes on without it.", request.url)
            finally:
                site.in_flight -= 1
        if len(self.unsaved) == DUE_REPLIES:
            self._poke()

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self.is_stopping = True
        self._poke()

    def _next_own(self) -> OwnRequest | None:
        for site in self.sites.values() if self.has_user_code else ():
            if site.own_requests and site.own_requests.in_flight < site.crawl.concurrency and site.crawl.spend():
                return site.own_requests.take()
        return None

    def _findings(self, site: OpenSite, request: CrawlRequest, response: CrawlResponse) -> list[Finding]:
        if not isinstance(request, OwnRequest):
            return self._crawl.receive(request, response)
        site.own_requests.answered(request)
        if response.refusal:
            site.crawl.refund()
        is_left_on_purpose = response.refusal not in (None, "robots", *SITE_WIDE_REFUSALS)  # such as a trap
        if (cause := response.error or response.refusal) and not is_left_on_purpose:
            site.own_requests.failures[request.url] = cause
        return []

    def _has_unsaved(self, replies: int, seconds: float) -> bool:
        return bool(self.unsaved) and (len(self.unsaved) >= replies or time.monotonic() - self.unsaved[0] > seconds)

    async def _reserve(self, site: OpenSite, budget: int) -> None:
        async with self._reserving:
            if site.crawl.requests > site.reserved:
                requests = min(site.crawl.requests + min(int(budget * RESERVED_SHARE), MAX_RESERVED), budget)
                if await self._link.call(self._link.session.reserve, site.seed.key, requests):
                    site.reserved = requests
                else:
                    self._lease.lost = True
