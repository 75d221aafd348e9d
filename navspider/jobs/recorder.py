"""Takes findings through the item pipelines and into their site's ledger."""

from collections.abc import Awaitable, Callable, Iterable
from contextvars import ContextVar

from navspider.items import Record
from navspider.jobs.gate import Gate
from navspider.jobs.open_site import OpenSite
from navspider.jobs.store_link import StoreLink
from navspider.options.options import SiteSettings
from navspider.store.data import key_of
from navspider.targets.target import Finding

Deliver = Callable[[Finding | Record, object], Awaitable[None]]  # an item, and the response that it came from

# Beside the item and not in it, because a user's pipeline may replace the item.
_HANDED: ContextVar[tuple[OpenSite, str] | None] = ContextVar("handed", default=None)


class Recorder:
    def __init__(self, link: StoreLink, run: int, deliver: Deliver, only_changes: bool) -> None:
        self.gate = Gate()
        self._link = link
        self._run = run
        self._deliver = deliver
        self._only_changes = only_changes

    async def hand_in(self, site: OpenSite, findings: Iterable[Finding], response: object = None) -> None:
        """Call it inside the gate."""
        for finding in findings:
            await self._hand(site, finding.kind, finding, response)

    async def settle(self, site: OpenSite) -> None:
        for draft in site.ledger.doubts.settle():
            await self._hand(site, "read", draft, None)

    def site_settings(self) -> SiteSettings:
        """For the extract pipeline: those of the site whose finding it has in hand."""
        handed = _HANDED.get()
        return handed[0].seed.settings if handed else SiteSettings()

    async def keep(self, draft: Record) -> Record | None:
        """For the store pipeline: the whole record, or None if it is not to be output."""
        record: Record | None = draft  # as it is, when it is repeated from the store
        if handed := _HANDED.get():
            site, kind = handed
            stored = await self._link.look_up(key_of(draft)) if self._run > 1 else None
            record = site.ledger.enter(kind, draft, stored)
        return None if record is None or (self._only_changes and record["change"] == "unchanged") else record

    async def repeat(self, site: str, cut_short: Callable[[], bool]) -> None:
        """Outputs again what an earlier process stored in this run."""
        key = ""
        while not cut_short() and (page := await self._link.call(self._link.session.run_records, site, key)):
            for _, record in page:
                await self._deliver(record, None)
            key = page[-1][0]

    async def _hand(self, site: OpenSite, kind: str, item: Finding | Record, response: object) -> None:
        token = _HANDED.set((site, kind))
        try:
            await self._deliver(item, response)
        finally:
            _HANDED.reset(token)
