"""Takes findings through the item pipelines and into their site's ledger."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass

from navspider.items import CHANGES, Record
from navspider.kinds.target import Finding
from navspider.options.options import SiteSettings
from navspider.runs.job.gate import Gate
from navspider.runs.job.open_site import OpenSite
from navspider.runs.job.output import Compared, Undelivered
from navspider.runs.job.store_link import StoreLink
from navspider.store.data import key_of

Deliver = Callable[[Finding | Record | Compared, object], Awaitable[None]]  # an item, and the response it came from


@dataclass(slots=True)
class _Handed:
    site: OpenSite
    finding: Finding
    is_compared: bool = False
    key: str = ""  # of its row in the ledger, if it got one


# Beside the item and not in it, because a user's pipeline may replace the item.
_HANDED: ContextVar[_Handed | None] = ContextVar("handed", default=None)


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
            handed = _Handed(site, finding)
            token = _HANDED.set(handed)
            try:
                await self._deliver(finding, response)
                if not handed.is_compared:
                    await self._note_dropped(handed)
            except Undelivered as error:
                await self._note_failure(handed, str(error))
            finally:
                _HANDED.reset(token)

    async def settle(self, site: OpenSite) -> None:
        for draft in site.ledger.doubts.settle():
            handed = _Handed(site, Finding(draft["id"], draft["type"], draft["url"], draft["site"], draft.copy))
            try:
                await self.output(await self._compare(handed, draft))
            except Undelivered as error:
                await self._note_failure(handed, str(error))

    async def output(self, record: Record | None) -> None:
        """For one that is not to be compared again."""
        if record and self._is_wanted(record):
            await self._deliver(Compared(record), None)

    async def repeat(self, record: Record) -> None:
        """For one that an earlier process stored in this run. Every pipeline sees it, as each may write a file."""
        if self._is_wanted(record):
            await self._deliver(record, None)

    def site_settings(self) -> SiteSettings:
        """For the extract pipeline: those of the site whose finding it has in hand."""
        handed = _HANDED.get()
        return handed.site.seed.settings if handed else SiteSettings()

    async def keep(self, draft: Record) -> Record | None:
        """For the store pipeline: the whole record, or None if it is not to be output."""
        handed = _HANDED.get()
        record = await self._compare(handed, draft) if handed else draft  # as it is, when it is repeated
        return record if record and self._is_wanted(record) else None

    def _is_wanted(self, record: Record) -> bool:
        return not self._only_changes or record["change"] in CHANGES

    async def _compare(self, handed: _Handed, draft: Record) -> Record | None:
        site, finding = handed.site, handed.finding
        handed.is_compared = True
        if finding.id in site.dropped:
            if finding.kind == "unchanged":  # so it is still what was dropped
                return None
            del site.dropped[finding.id]
        stored = None
        if self._run > 1 or site.recovery.was_needed:
            draft, stored = await site.recovery.look_up(draft, self._link)
        if stored is None and finding.kind == "unchanged":
            site.crawl.unrecorded(finding, "not modified, but no record of it is stored")
        if record := site.ledger.enter(finding.kind, draft, stored):
            handed.key = key_of(record)
        return record

    async def _note_dropped(self, handed: _Handed) -> None:
        """A user's pipeline does not want it, so its stored self is not to be output as unchecked either."""
        if handed.finding.kind != "read":
            await self._compare(handed, _without_fields(handed.finding))
        else:
            handed.site.dropped[handed.finding.id] = True

    async def _note_failure(self, handed: _Handed, cause: str) -> None:
        finding = handed.finding
        if finding.kind == "gone":  # the crawl has forgotten it, so no later run would say it again
            if not handed.is_compared:
                with suppress(Undelivered):
                    await self.output(await self._compare(handed, _without_fields(finding)))
            return
        handed.site.ledger.retract(handed.key)
        if finding.type != "error":
            handed.site.crawl.unrecorded(finding, cause)


def _without_fields(finding: Finding) -> Record:
    return {"id": finding.id, "type": finding.type, "url": finding.url, "site": finding.site}
