"""Outputs the stored records that this process does not read itself, a page at a time."""

from collections.abc import Awaitable, Callable

from navspider.items import COMMON_FIELDS, Record, unchecked
from navspider.options.options import Options, Seed
from navspider.runs.job.open_site import OpenSite
from navspider.runs.job.output import Undelivered
from navspider.runs.job.recorder import Recorder
from navspider.runs.job.store_link import StoreLink
from navspider.store.change_log import is_undelivered


class StoredOutput:
    def __init__(self, link: StoreLink, recorder: Recorder, options: Options, run: int) -> None:
        self.incomplete: set[str] = set()  # the sites of which a change may have missed the feeds
        self._link = link
        self._recorder = recorder
        self._is_listed = options.scope == "urls"
        self._run = run

    async def repeat(self, seed: Seed, is_finished: bool, cut_short: Callable[[], bool]) -> None:
        """What an earlier process has output of that site in this run."""
        delivered = await self._link.call(self._link.session.delivered, seed.key)
        inputs = self._inputs(seed)
        async for _, record in self._link.records(seed.key, range(0 if is_finished else self._run, self._run + 1)):
            if cut_short():
                self.incomplete.add(seed.key)
                return
            if record["run"] == self._run:
                await self._send(seed, self._recorder.repeat(record), is_change=is_undelivered(record, delivered))
            else:
                await self._send_unconfirmed(seed, record, delivered, inputs)

    async def add_unconfirmed(self, site: OpenSite) -> None:
        """At the end of the site's run, before its last checkpoint."""
        inputs = self._inputs(site.seed)
        async for key, record in self._link.records(site.seed.key, range(1, self._run)):
            if key not in site.ledger.unsaved and record["id"] not in site.dropped:
                if record["change"] != "gone" and (inputs is None or record.get("input") in inputs):
                    site.ledger.count(unchecked(record))
                await self._send_unconfirmed(site.seed, record, site.ledger.delivered, inputs)

    def _inputs(self, seed: Seed) -> set[str] | None:
        """With scope=urls there is a row for each input, and none for what has been taken off the list."""
        return {typed for url in seed.start for typed in seed.inputs.get(url) or (url,)} if self._is_listed else None

    async def _send_unconfirmed(self, seed: Seed, record: Record, delivered: int, inputs: set[str] | None) -> None:
        if is_undelivered(record, delivered):
            await self._send(seed, self._recorder.output(record), is_change=True)
        elif inputs is None or record.get("input") in inputs:
            if record["change"] != "gone":
                await self._send(seed, self._recorder.output(unchecked(record)))
            elif inputs and record.get("error") and record["type"] != "error":  # its input is still absent
                row = {name: record.get(name) for name in (*COMMON_FIELDS, "input", "error")}
                await self._send(seed, self._recorder.output(row | {"type": "error", "change": "unchanged"}))

    async def _send(self, seed: Seed, sending: Awaitable[None], is_change: bool = False) -> None:
        try:
            await sending
        except Undelivered:
            if is_change:
                self.incomplete.add(seed.key)
