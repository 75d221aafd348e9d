"""When nothing else is left, asks again for what failed, and for the wanted links that are left."""

from collections import deque
from dataclasses import replace
from zlib import crc32

from navspider.navigate.frontier import Lead
from navspider.navigate.navigator import Navigator
from navspider.navigate.promises import Promise
from navspider.runs.site.account import Account, Came, Debt
from navspider.store.state import SiteState

# Each failure is tried again once, and then for as long as that brings some pages back.
MAX_TRIES = 5
# After so many in a row that fail again, the rest would too.
MAX_IN_VAIN = 25
BUSY = 503


class Retries:
    """Scrapy's own retries come within seconds of each other, so a short outage outlasts them."""

    def __init__(self, state: SiteState, account: Account, navigator: Navigator) -> None:
        self._account, self._navigator = account, navigator
        self._counts = state.table("retries")
        self._due: deque[tuple[str, Lead]] = deque()

    def plan(self) -> bool:
        """Starts a round, once all answers are in. False if nothing is due."""
        self._due.extend(self._navigator.still_wanted(self._account.failures_by_group()))
        if not self._due and not self._is_in_vain:
            debts = [debt for debt in self._account.debts() if debt.entry.lead]
            listed = self._navigator.totals.listed() if any(debt.entry.record for debt in debts) else set()
            due = [debt for debt in debts if self._may_mend(debt, listed)]
            # Listings first, as they hold most; and scattered, since failures that last come in runs.
            due.sort(key=lambda debt: (debt.promise != Promise.LISTING, crc32(debt.key.encode())))
            self._due.extend((debt.key, Lead(**debt.entry.lead)) for debt in due)
            # A server that says it is only busy may have turned away any page, wanted or not.
            queued = {debt.key for debt in due}
            busy = (
                (key, entry)
                for key, entry in self._account.entries.items()
                if entry.status == BUSY and entry.tries == 1
            )
            self._due.extend(
                (key, Lead(**entry.lead)) for key, entry in busy if key not in queued and entry.came == Came.FAILED
            )
        return bool(self._due)

    def queue_next(self) -> bool:
        while self._due:
            key, lead = self._due.popleft()
            if key in self._navigator.frontier.in_flight:
                continue
            if key in self._navigator.frontier.leads:
                self._navigator.try_again(key, lead)
                return True
            if (entry := self._account.entries.get(key)) and not self._is_in_vain:
                self._account.entries[key] = replace(entry, tries=entry.tries + 1)
                self._counts["tries"], self._counts["in vain"] = entry.tries + 1, self._counts.get("in vain", 0) + 1
                self._navigator.try_again(key, lead)
                return True
        return False

    def note_recovery(self) -> None:
        self._counts["recovered at"], self._counts["in vain"] = self._counts.get("tries", 1), 0

    @property
    def _is_in_vain(self) -> bool:
        return bool(self._counts.get("in vain", 0) >= MAX_IN_VAIN)

    def _may_mend(self, debt: Debt, listed: set[str]) -> bool:
        entry = debt.entry
        if debt.state == "failed":
            return bool(entry.tries < min(self._counts.get("recovered at", 1) + 1, MAX_TRIES))
        # A listing that still shows a record contradicts its missing page.
        is_contradicted = debt.state == "absent" and entry.record and self._navigator.filer.key_of(entry.url) in listed
        return entry.tries == 1 and bool(debt.state == "rejected" or is_contradicted)
