"""Scrapy's downloader with one slot for each site, which keeps to that site's pace."""

import logging
from collections import defaultdict, deque
from time import monotonic

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.pqueues import DownloaderAwarePriorityQueue
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.httpobj import urlparse_cached

from navspider.engine.compat import DownloaderBase, wake_engine
from navspider.engine.pace import BUSY_STATUSES, Pace, retry_after
from navspider.middlewares.base import is_the_crawls_choice, refuse
from navspider.middlewares.exchange import BUSY_RETRIES_LEFT, GATE, crawl_request_of, headers_of, request_origin
from navspider.options.site_settings import NO_SETTINGS, parse_sites
from navspider.page.urls import site_of

logger = logging.getLogger(__name__)

# Scrapy has no signal for the start of closing, so this is how long a waiting site can hold it up.
_CHECK_INTERVAL = 0.25


class Closing(IgnoreRequest):
    """The crawl is closing, and will not wait for this request's turn."""


class _ToSiteSlot(Exception):
    """The request has had its turn in a slot of the user's, and must now wait in its site's."""


def _site(request: Request) -> str:
    return site_of(request_origin(request))


def is_closing(crawler: Crawler) -> bool:
    return crawler.engine.state is EngineState.SPIDER_CLOSING


class PacedSlot(Slot):
    """`delay` stays Scrapy's own, for AutoThrottle to adjust. The site's pace outlives an idle slot."""

    def __init__(self, usual: Slot, pace: Pace, own_delay: float | None) -> None:
        super().__init__(usual.concurrency, usual.delay, usual.jitter)
        self.pace = pace
        self.own_delay = own_delay

    def download_delay(self) -> float:
        usual = super().download_delay() if self.own_delay is None else self.own_delay
        now = monotonic()
        pause = self.pace.quiet_until - self.lastseen if now < self.pace.quiet_until else 0.0
        return max(usual + self.pace.gap(now), pause)

    def free_transfer_slots(self) -> int:
        return (1 if self.pace.crawl_delay else self.concurrency) - len(self.transferring)

    @property
    def held_back(self) -> bool:
        """Whether its queue waits for more than the delay that all sites have."""
        return bool(self.queue and (self.own_delay or self.pace.is_slowed(monotonic())))


class PacedDownloader(DownloaderBase):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sites = parse_sites(crawler.settings.get("NAVSPIDER_SITES"))
        self._paces: dict[str, Pace] = defaultdict(Pace)
        self._in_site_slot: set[Request] = set()  # although they name another
        self._allowed_at_once = self.total_concurrency
        self._checks = create_looping_call(self._check_waiting)
        self.signals.connect(self._start_checks, signals.spider_opened)
        self.signals.connect(self._adjust_pace, signals.response_downloaded)

    def pace_of(self, request: Request) -> Pace:
        return self._paces[_site(request)]

    def get_slot_key(self, request: Request) -> str:
        key = super().get_slot_key(request)
        return _site(request) if key == urlparse_cached(request).hostname or request in self._in_site_slot else key

    def needs_backout(self) -> bool:
        """Requests of sites that are held back do not use up CONCURRENT_REQUESTS, or they would stall the others."""
        if allowed := self._allowed_at_once:
            slots = self._held_back() if len(self.active) >= allowed else []
            self.total_concurrency = allowed + sum(min(len(slot.queue), allowed) for slot in slots)
        return super().needs_backout()

    def close(self) -> None:
        if self._checks.running:
            self._checks.stop()
        super().close()

    def get_slot(self, request: Request, spider: object = None) -> tuple[str, Slot]:
        key = self.get_slot_key(request)
        slot = self.slots.get(key)
        if not isinstance(slot, PacedSlot):
            if by_host := self.per_slot_settings.get(urlparse_cached(request).hostname or ""):
                self.per_slot_settings.setdefault(key, by_host)
            own = self._sites.of(request_origin(request)) if key == _site(request) else NO_SETTINGS
            slot = self.slots[key] = PacedSlot(super().get_slot(request)[1], self._paces[key], own.delay)
            slot.concurrency = own.concurrency or slot.concurrency
        if why := self.pace_of(request).given_up(monotonic()):
            raise refuse(self.crawler, request, "rate-limited", why)
        return key, slot

    async def enqueue_request(self, request: Request) -> Response:
        try:
            return await super().enqueue_request(request)
        except _ToSiteSlot:
            users_slot = request.meta[self.DOWNLOAD_SLOT]
        self._in_site_slot.add(request)
        try:
            return await super().enqueue_request(request)
        finally:
            self._in_site_slot.discard(request)
            request.meta[self.DOWNLOAD_SLOT] = users_slot

    def process_queue(self, slot: Slot) -> None:
        if len(slot.queue) > 1 and isinstance(slot, PacedSlot) and slot.pace.pages.goes_first(slot.queue[-1][0].url):
            slot.queue.rotate()
        super().process_queue(slot)

    async def download(self, slot: Slot, request: Request) -> Response:
        if request.meta[self.DOWNLOAD_SLOT] != _site(request) and self._has_own_pace(request):
            raise _ToSiteSlot
        if gate := request.meta.get(GATE):
            await gate()
        return await super().download(slot, request)

    def _has_own_pace(self, request: Request) -> bool:
        own = self._sites.of(request_origin(request))
        return bool(own.delay or own.concurrency) or self.pace_of(request).is_slowed(monotonic())

    def end_transfer(self, slot: Slot, request: Request) -> None:
        if isinstance(slot, PacedSlot):
            slot.pace.finished(monotonic())
        super().end_transfer(slot, request)

    def _adjust_pace(self, response: Response, request: Request) -> None:
        """Runs before the slot sends its next request, which a middleware would not."""
        key, now = _site(request), monotonic()
        pace, sent_at = self._paces[key], now - request.meta.get("download_latency", 0.0)
        if response.status not in BUSY_STATUSES:
            pace.answered(request.url, sent_at)
            return
        headers = headers_of(response)
        asked = retry_after(headers.get("retry-after", ""), headers.get("date", ""))
        was_waiting, planned = now < pace.quiet_until, crawl_request_of(request)
        can_wait = planned is not None and not planned.chosen_by_user and is_the_crawls_choice(request)
        queue = self.slots[key].queue if key in self.slots else deque()
        queued = (other.url for other, _ in queue)
        if not pace.was_busy(request.url, response.status, asked, sent_at, now, can_wait=can_wait, queued=queued):
            request.meta[BUSY_RETRIES_LEFT] = 0
        self.crawler.stats.inc_value(f"navspider/busy/{response.status}")
        if why := pace.given_up(now):
            while queue:
                other, waiting = queue.popleft()
                waiting.errback(refuse(self.crawler, other, "rate-limited", why))
        elif not was_waiting and now < pace.quiet_until:
            logger.info("%s answered %d: pausing it for %.0f s.", key, response.status, pace.quiet_until - now)

    def _held_back(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.queue and isinstance(slot, PacedSlot) and slot.held_back]

    def _start_checks(self) -> None:
        self._checks.start(_CHECK_INTERVAL, now=False)

    def _check_waiting(self) -> None:
        if not (held_back := self._held_back()):
            return
        if not is_closing(self.crawler):
            wake_engine(self.crawler.engine)  # to use the room that they leave
            return
        for slot in held_back:
            while slot.queue:
                slot.queue.popleft()[1].errback(Closing())


class PacedPriorityQueue(DownloaderAwarePriorityQueue):
    """For Scrapy's own scheduler: the requests of a site that is held back stay in it."""

    def pop(self) -> Request | None:
        slots = self.crawler.engine.downloader.slots
        held = {key: self.pqueues.pop(key) for key in list(self.pqueues) if getattr(slots.get(key), "held_back", False)}
        try:
            return super().pop()
        finally:
            self.pqueues.update(held)
