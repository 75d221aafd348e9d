"""When nothing else is left, asks again for what failed, and for the wanted links that are left."""

import logging
from collections import deque
from dataclasses import replace
from zlib import crc32

from navspider.navigate.expectations import Expected
from navspider.navigate.frontier import QueuedLink
from navspider.navigate.site_navigator import SiteNavigator
from navspider.runs.site.account import Account, MissingPage, Received
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)


# Each failure is tried again once, and then for as long as that brings some pages back.
MAX_TRIES = 5
# After so many in a row that fail again, the rest would too.
MAX_FAILED_RETRIES = 25
BUSY = 503


class Retries:
    """Scrapy's own retries come within seconds of each other, so a short outage outlasts them."""

    def __init__(self, state: SiteState, account: Account, navigator: SiteNavigator) -> None:
        self._account, self._navigator = account, navigator
        self._frontier, self._totals, self._key_of = navigator.frontier, navigator.totals, navigator.queuer.key_of
        self._counts = state.table("retries")
        self._due: deque[tuple[str, QueuedLink]] = deque()

    def plan(self) -> bool:
        """Starts a round, once all answers are in. False if nothing is due."""
        self._due.extend(self._navigator.still_wanted(self._account.failures_by_group()))
        if not self._due and not self._has_given_up:
            misses = [miss for miss in self._account.misses() if miss.entry.lead]
            listed = self._totals.listed() if any(miss.entry.record for miss in misses) else set()
            due = [miss for miss in misses if self._may_recover(miss, listed)]
            # Listings first, as they hold most; and scattered, since failures that last come in runs.
            due.sort(key=lambda miss: (miss.promise != Expected.LISTING, crc32(miss.key.encode())))
            self._due.extend((miss.key, QueuedLink(**miss.entry.lead)) for miss in due)
            # A server that says it is only busy may have turned away any page, wanted or not.
            queued = {miss.key for miss in due}
            busy = (
                (key, entry)
                for key, entry in self._account.entries.items()
                if entry.status == BUSY and entry.tries == 1
            )
            self._due.extend(
                (key, QueuedLink(**entry.lead))
                for key, entry in busy
                if key not in queued and entry.came == Received.FAILED
            )
        return bool(self._due)

    def queue_next(self) -> bool:
        while self._due:
            key, queued = self._due.popleft()
            if key in self._frontier.in_flight:
                continue
            if key in self._frontier.queue:
                self._navigator.try_again(key, queued)
                return True
            if (entry := self._account.entries.get(key)) and not self._has_given_up:
                logger.debug("Retrying %r, try %d, after: %r.", entry.url, entry.tries + 1, entry.cause)
                self._account.entries[key] = replace(entry, tries=entry.tries + 1)
                self._counts["tries"], self._counts["in vain"] = entry.tries + 1, self._counts.get("in vain", 0) + 1
                self._navigator.try_again(key, queued)
                return True
        return False

    def note_recovery(self) -> None:
        self._counts["recovered at"], self._counts["in vain"] = self._counts.get("tries", 1), 0

    @property
    def _has_given_up(self) -> bool:
        return bool(self._counts.get("in vain", 0) >= MAX_FAILED_RETRIES)

    def _may_recover(self, miss: MissingPage, listed: set[str]) -> bool:
        entry = miss.entry
        if miss.state == "failed":
            return bool(entry.tries < min(self._counts.get("recovered at", 1) + 1, MAX_TRIES))
        # A listing that still shows a record contradicts its missing page.
        is_contradicted = miss.state == "absent" and entry.record and self._key_of(entry.url) in listed
        return entry.tries == 1 and bool(miss.state == "rejected" or is_contradicted)
