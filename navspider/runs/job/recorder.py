"""Takes findings through the user's spider middlewares and the item pipelines, into their site's ledger."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from itemadapter import ItemAdapter

from navspider.items import CHANGES, Record
from navspider.kinds.overrides import apply_overrides
from navspider.kinds.registry import kind_named
from navspider.kinds.target import Finding
from navspider.options.options import Options
from navspider.options.site_settings import Sites
from navspider.page import Page
from navspider.runs.job.gate import Gate
from navspider.runs.job.open_site import OpenSite
from navspider.runs.job.output import Compared, Origin, SpiderOutput, Undelivered
from navspider.runs.job.own_items import own_fields_of
from navspider.runs.job.store_link import StoreLink
from navspider.store.data import key_of

logger = logging.getLogger(__name__)

Deliver = Callable[[Any, object], Awaitable[None]]  # an item or a Compared, and the response it came from


@dataclass(slots=True)
class _InHand:
    site: OpenSite
    finding: Finding
    item: Any = None
    page: Page | None = None
    is_own: bool = False  # the user's code made it
    is_compared: bool = False
    key: str = ""  # of its row in the ledger, if it got one


# Beside the item and not in it, because a user's pipeline may replace the item.
_IN_HAND: ContextVar[_InHand | None] = ContextVar("in hand", default=None)


def current_page() -> Page | None:
    """In a pipeline: the page that the item was read from. None if this run read it from no single page."""
    in_hand = _IN_HAND.get()
    return in_hand.page if in_hand else None


class Recorder:
    def __init__(self, link: StoreLink, run: int, deliver: Deliver, options: Options) -> None:
        self.gate = Gate()
        # Given the site's key and a URL, it passes records that come without a response through spider middlewares.
        self.middlewares: Callable[[str, str, list[Record]], Awaitable[SpiderOutput]] | None = None
        self._link = link
        self._run = run
        self._deliver = deliver
        self._only_changes = options.emit == "changes"
        self._is_listed = options.scope == "urls"
        self._sites = Sites(options.sites)

    async def hand_in(self, site: OpenSite, findings: Iterable[Finding], origin: Origin) -> None:
        """Call it inside the gate."""
        read = []
        for finding in findings:
            is_from_here = origin.page is not None and origin.page.url == finding.url and finding.kind == "read"
            in_hand = _InHand(site, finding, page=finding.page or (origin.page if is_from_here else None))
            try:
                in_hand.item = self._draft(site, finding)
            except Exception as error:
                logger.exception("Could not make a record of %s.", finding.url)
                await self._note_failure(in_hand, f"an error in reading it ({type(error).__name__})")
                continue
            if finding.kind == "read" and origin.middlewares:
                read.append(in_hand)
            else:
                await self._send(in_hand, origin)
        if origin.middlewares:
            await self._send_output(site, read, await origin.middlewares([one.item for one in read]), origin)

    async def hand_in_last(self, site: OpenSite, findings: Iterable[Finding]) -> None:
        """What a site gives as it closes: the records that it held back, and those that are gone."""
        for finding in findings:
            middlewares = self.middlewares if finding.kind == "read" else None
            through = partial(middlewares, site.seed.key, finding.url) if middlewares else None
            await self.hand_in(site, [finding], Origin(finding.url, middlewares=through))

    async def settle(self, site: OpenSite) -> None:
        for draft in site.ledger.doubts.settle():
            in_hand = _InHand(site, Finding(draft["id"], draft["type"], draft["url"], draft["site"], draft.copy))
            try:
                await self.output(await self._compare(in_hand, draft))
            except Undelivered as error:
                await self._note_failure(in_hand, str(error))

    async def output(self, record: Record | None) -> None:
        """For one that is not to be compared again."""
        if record and self._is_wanted(record):
            await self._deliver(Compared(record), None)

    async def repeat(self, record: Record) -> None:
        """For one that an earlier process stored in this run. Every pipeline sees it, as each may write a file."""
        if self._is_wanted(record):
            await self._deliver(record, None)

    async def keep(self, item: Any) -> Record | None:
        """For the store pipeline: the whole record, or None if it is not to be output."""
        in_hand = _IN_HAND.get()
        fields = own_fields_of(item) if in_hand and in_hand.is_own else _as_dict(item)
        if "input" in fields and not self._is_listed:  # the store would file the record under it
            fields["own_input"] = fields.pop("input")
        record = await self._compare(in_hand, _without_fields(in_hand.finding) | fields) if in_hand else fields
        return record if record and self._is_wanted(record) else None

    def _draft(self, site: OpenSite, finding: Finding) -> Record:
        fields = finding.read()  # of one that is unchanged or gone, at most its `input`
        if finding.page and fields:
            # The entry may name the page's own host, or the start URL that redirected to it.
            entries = self._sites.of(finding.page.url), site.seed.settings
            if entry := next((entry for entry in entries if entry.fields), None):
                fields = apply_overrides(kind_named(finding.type), fields, finding.page, entry.fields, entry.locale)
        return _without_fields(finding) | fields

    async def _send_output(self, site: OpenSite, read: list[_InHand], output: SpiderOutput, origin: Origin) -> None:
        """Our records may have been changed, replaced or dropped, and the user's code may have added its own."""
        awaited = defaultdict(list)
        for in_hand in read:
            awaited[in_hand.finding.id].append(in_hand)
        own = []
        for item in output.items:
            if same := awaited.get(str(ItemAdapter(item).get("id"))):
                in_hand = same.pop(0)
                in_hand.item = item
                await self._send(in_hand, origin)
            else:
                own.append(item)
        missing = [in_hand for same in awaited.values() for in_hand in same]
        for in_hand in missing:
            await (self._note_failure(in_hand, output.error) if output.error else self._note_dropped(in_hand))
        if output.error:
            site.own_requests.failures[origin.url] = output.error
        # What a middleware adds to a stand-in for a response is of use only in place of a record.
        if origin.response is not None or missing:
            request = None if output.error else origin.request
            for finding, item in site.own_items.findings(own, site.crawl.name, origin.url, request):
                await self._send(_InHand(site, finding, item, origin.page, is_own=True), origin)

    async def _send(self, in_hand: _InHand, origin: Origin) -> None:
        token = _IN_HAND.set(in_hand)
        try:
            await self._deliver(in_hand.item, origin.response)
            if not in_hand.is_compared:
                await self._note_dropped(in_hand)
        except Undelivered as error:
            await self._note_failure(in_hand, str(error))
        finally:
            _IN_HAND.reset(token)

    def _is_wanted(self, record: Record) -> bool:
        return not self._only_changes or record["change"] in CHANGES

    async def _compare(self, in_hand: _InHand, draft: Record) -> Record | None:
        site, finding = in_hand.site, in_hand.finding
        in_hand.is_compared = True
        if finding.id in site.dropped:
            if finding.kind == "unchanged":  # so it is still what was dropped
                return None
            del site.dropped[finding.id]
        stored = None
        if self._run > 1 or site.recovery.was_needed:
            draft, stored = await site.recovery.look_up(draft, self._link)
        if stored is None and finding.kind == "unchanged":
            site.crawl.unrecorded(finding, "not modified, but no record of it is stored")
        if record := site.ledger.enter(finding.kind, draft, stored, finding.has_moved):
            in_hand.key = key_of(record)
        return record

    async def _note_dropped(self, in_hand: _InHand) -> None:
        """The user's code does not want it, so its stored self is not to be output as unchecked either."""
        if in_hand.finding.kind != "read":
            await self._compare(in_hand, _without_fields(in_hand.finding))
        else:
            in_hand.site.dropped[in_hand.finding.id] = True

    async def _note_failure(self, in_hand: _InHand, cause: str) -> None:
        site, finding = in_hand.site, in_hand.finding
        if finding.kind == "gone":  # the crawl has forgotten it, so no later run would say it again
            if not in_hand.is_compared:
                with suppress(Undelivered):
                    await self.output(await self._compare(in_hand, _without_fields(finding)))
            return
        site.ledger.retract(in_hand.key)
        if in_hand.is_own:
            site.own_requests.failures[finding.url] = cause
        elif finding.type != "error":
            site.crawl.unrecorded(finding, cause)


def _as_dict(item: Any) -> Record:
    return item if type(item) is dict else ItemAdapter(item).asdict()


def _without_fields(finding: Finding) -> Record:
    return {"id": finding.id, "type": finding.type, "url": finding.url, "site": finding.site}
