"""A worker's right to crawl the sites that it has claimed."""

import asyncio
import math
import time
from contextlib import suppress

from navspider.runs.job.store_link import StoreLink
from navspider.store.interface import StoreError

RENEWALS = 9  # per lease, so that several in a row may fail
TRUSTED_SHARE = 0.8  # the rest is for requests that are on their way when it lapses


class Lease:
    """By the wall clock, which also moves while a machine sleeps."""

    def __init__(self, link: StoreLink, seconds: float) -> None:
        self.lost = False  # other workers may have the sites by now
        self._link = link
        self._seconds = seconds
        self._until = time.time() + TRUSTED_SHARE * seconds if link.session.shared else math.inf

    @property
    def holds(self) -> bool:
        return not self.lost and time.time() < self._until

    async def keep(self) -> None:
        """Renews it on a thread of its own, since a long checkpoint must not make it lapse."""
        while self._link.session.shared:
            await asyncio.sleep(self._seconds / RENEWALS)
            asked_at = time.time()
            if self.lost:
                continue
            with suppress(StoreError):  # it lapses by itself, and the link reports the outage
                if await asyncio.to_thread(self._link.session.renew):
                    self._until = asked_at + TRUSTED_SHARE * self._seconds
                else:
                    self.lost = True

    async def start_afresh(self) -> None:
        asked_at = time.time()
        await self._link.call(self._link.session.rejoin)
        self._until, self.lost = asked_at + TRUSTED_SHARE * self._seconds, False
