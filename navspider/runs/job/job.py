"""One process's part in a run: it claims sites, checkpoints them, and closes them when they are done."""

import asyncio
import gc
import logging
import math
import time
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from navspider.errors import UserError
from navspider.kinds.target import Finding
from navspider.options.options import Options
from navspider.runs.job.faulty_inputs import split_faulty_inputs
from navspider.runs.job.lease import Lease
from navspider.runs.job.open_site import OpenSite
from navspider.runs.job.output import Feeds, Origin
from navspider.runs.job.recorder import Deliver, Recorder
from navspider.runs.job.runs import choose_run
from navspider.runs.job.store_link import StoreLink
from navspider.runs.job.stored_output import StoredOutput
from navspider.runs.job.traffic import Traffic
from navspider.runs.site.all_sites import Crawl
from navspider.store.interface import Store
from navspider.store.outcome import Outcome, Progress

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
POLL_SECONDS = 1  # how often a worker with room looks for sites that others have let go

# A worker of a fleet takes on sites gradually, so that workers that start together share them.
FIRST_SITES = 2
SITES_PER_SECOND = 1

# A closed site is megabytes of cyclic garbage in few objects, which the collector by itself would leave for long.
SITES_PER_COLLECTION = 32


@dataclass(frozen=True)
class JobSettings:
    open_sites: int
    lease: float
    patience: float
    feeds: Feeds


class Job:
    def __init__(self, options: Options, store: Store, settings: JobSettings, deliver: Deliver) -> None:
        self._options, self._faulty_inputs = split_faulty_inputs(options)
        self._seeds = {seed.key: seed for seed in self._options.seeds}
        self._crawl = Crawl(self._options)
        self._settings = settings
        self._session = store.session(options.job)
        try:
            beginning = choose_run(store, self._session, self._options)
            feeds, run = settings.feeds, beginning.run
            # Whether these feeds have taken all that the run has stored so far.
            self._feeds_have_all = beginning.is_new or (feeds.appends and run.output in (None, feeds.name))
            run = replace(run, output=feeds.name if self._feeds_have_all and feeds.can_flush else "")
            self._session.enter(run, list(self._seeds), settings.lease)
        except Exception:
            self._session.close()
            raise
        self.run, self.is_resumed = run.number, beginning.resumed
        self.before_checkpoint: Callable[[], Awaitable[None]] | None = None
        self._repeats = bool(feeds.name) and (beginning.is_new or not (self._feeds_have_all and feeds.has_earlier))
        self._has_ended = False  # as against being interrupted
        self._output_whole: set[str] = set()  # the finished sites of which this process has output every change
        earlier = store.site_runs(options.job, self.run) if beginning.resumed else []
        self._closed = {one.key: one.outcome for one in earlier if one.outcome.status != "running"}
        self._link = StoreLink(self._session, settings.patience)
        self._lease = Lease(self._link, settings.lease)
        self._poked = asyncio.Event()
        self._repeated: set[str] = set()
        self._adopted: dict[str, list[Origin]] = {}
        self._started = time.monotonic()
        self._next_poll = 0.0
        self._renewing: asyncio.Task[None] | None = None
        self.recorder = Recorder(self._link, self.run, deliver, options)
        self.traffic = Traffic(self._crawl, self._link, self._lease, self.recorder, self._poked.set)
        self._stored_output = StoredOutput(self._link, self.recorder, self._options, self.run)

    def progress(self) -> list[Progress]:
        closed = (Progress(o.site, o.status, o.requests, o.records, len(o.traps), 0) for o in self._closed.values())
        return [*closed, *(site.progress() for site in self.traffic.sites.values())]

    def outcomes(self) -> list[Outcome]:
        return [*self._closed.values(), *(site.outcome() for site in self.traffic.sites.values())]

    async def work(self, wake: Callable[[], None]) -> None:
        """Returns when the run is over, or soon after `traffic.is_stopping`. `wake` says that there may be requests."""
        self._renewing = asyncio.create_task(self._lease.keep())
        try:
            for key in sorted(self._closed.keys() & self._seeds.keys()):
                await self._repeat_output(key, is_finished=True)
                self._output_whole.add(key)
            while not self.traffic.is_stopping and await self._step():
                wake()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._poked.wait(), TICK_SECONDS)
                self._poked.clear()
        except Exception as error:
            self.traffic.fail(error)

    def adopt(self, site: str, origin: Origin) -> None:
        """What the user's code has given outside a response is handed in as soon as that site is open."""
        self._adopted.setdefault(site, []).append(origin)
        self._poked.set()

    def interrupt(self) -> None:
        """Somebody wants the process gone, so a store that is away is not waited for."""
        self.traffic.is_stopping = True
        self._link.patience = 0

    async def stop(self, at_limit: bool) -> None:
        """After `work` and the last reply. A limit ends the run; anything else leaves it to be resumed."""
        try:
            sites = list(self.traffic.sites.values())
            if self.traffic.failure is None and at_limit:
                for site in sites:
                    site.at_limit = True
                await self._finish(sites)
                self._has_ended = True
                if not await self._link.call(self._session.colleagues, self.run):
                    self._closed |= {one.key: one.outcome for one in await self._link.call(self._session.end_run)}
            elif self.traffic.failure is None:
                await self._save(leaving=sites)
                self.traffic.sites.clear()
                for site in sites:
                    if site.reserved > site.crawl.requests:
                        await self._link.call(self._session.reserve, site.seed.key, site.crawl.requests)
        except Exception as error:
            self.traffic.fail(error)
        finally:
            if self._renewing:
                self._renewing.cancel()
            self._link.close()

    def confirm_output(self, store: Store) -> None:
        """After `stop`, once the feeds are closed. Until then a change is told again by each run that follows."""
        job = self._options.job
        if self._has_ended:
            store.mark_delivered(job, self.run, self._output_whole - self._stored_output.incomplete)
        elif self._feeds_have_all and not self._session.shared:  # a colleague may have been killed
            store.mark_output(job, self.run, self._settings.feeds.name)

    async def _step(self) -> bool:
        """False when the run is over."""
        if self._link.failure:
            raise self._link.failure
        if self._lease.lost:
            logger.warning("This worker was silent for longer than its lease; others have taken over its sites.")
            for site in list(self.traffic.sites.values()):
                site.is_lost = True
                self._repeated.discard(site.seed.key)
                self._close(site)
            await self._lease.start_afresh()
        for key in self._adopted.keys() & self.traffic.sites.keys():
            async with self.recorder.gate:
                for origin in self._adopted.pop(key):
                    await self.recorder.hand_in(self.traffic.sites[key], [], origin)
        if done := list(self.traffic.exhausted):
            await self._finish(done)
            self._next_poll = 0
        if self.traffic.is_checkpoint_due:
            await self._save()
        if time.monotonic() < self._next_poll or len(self.traffic.sites) >= self._settings.open_sites:
            return True
        self._next_poll = time.monotonic() + POLL_SECONDS if self._session.shared else math.inf
        await self._open_more()
        if self.traffic.sites or await self._link.call(self._session.unfinished, 1) > 0:
            return True
        await self._link.call(self._session.end_run)
        self._has_ended = True
        return False

    async def _open_more(self) -> None:
        wanted = self._settings.open_sites
        if self._session.shared:
            workers = 1 + await self._link.call(self._session.colleagues, self.run)
            share = math.ceil(await self._link.call(self._session.unfinished, wanted * workers) / workers)
            pace = FIRST_SITES + len(self._closed) + int(SITES_PER_SECOND * (time.monotonic() - self._started))
            wanted = min(wanted, share, pace)
        if (room := wanted - len(self.traffic.sites)) <= 0:
            return
        for claim in await self._link.call(self._session.claim, set(self.traffic.sites), room):
            site = await OpenSite.load(self._link, self._crawl, self.run, self._seeds[claim.site], claim.reserved)
            if site.ledger.has_rows:
                await self._repeat_output(claim.site, is_finished=False)
            self._repeated.add(claim.site)
            self._closed.pop(claim.site, None)
            self.traffic.sites[claim.site] = site

    async def _repeat_output(self, key: str, is_finished: bool) -> None:
        if self._repeats and key not in self._repeated:
            self._repeated.add(key)
            await self._stored_output.repeat(self._seeds[key], is_finished, lambda: self.traffic.is_stopping)

    async def _finish(self, sites: list[OpenSite]) -> None:
        for site in sites:
            if faulty := self._faulty_inputs.get(site.seed.key, []):
                site.remarks.append(f"Inputs that are not URLs, each with a row that says so: {len(faulty):,}.")
            await self.recorder.hand_in_last(site, self._close(site) + faulty)
            if self.traffic.has_user_code and site.crawl.outcome().status == "complete":
                await self.recorder.hand_in_last(site, site.own_items.gone(site.crawl.name))
            await self.recorder.settle(site)
            await self._stored_output.add_unconfirmed(site)
            self._closed[site.seed.key] = site.outcome()  # as interrupted, until its checkpoint is written
            site.is_finished = True
            if len(self._closed) % SITES_PER_COLLECTION == 0:
                gc.collect()
        await self._save(leaving=sites)

    async def _save(self, leaving: Collection[OpenSite] = ()) -> None:
        """Checkpoints all sites that have news, and for the last time those that are `leaving`."""
        async with self.recorder.gate.emptied():
            if failure := self.traffic.failure or self._link.failure:  # a finding may have missed its ledger
                raise failure
            replies = len(self.traffic.unsaved)
            last = [site.checkpoint(last=True) for site in leaving]
            others = [site.checkpoint(last=False) for site in self.traffic.sites.values() if site.has_news]
        if self.before_checkpoint:
            await self.before_checkpoint()
        lost = await self._link.call(self._session.save, last + others)
        del self.traffic.unsaved[:replies]
        self._lease.lost |= bool(lost)
        self._closed |= {one.result.key: one.result.outcome for one in last if one.result.key not in lost}
        self._output_whole |= {one.result.key for one in last if one.finished} - lost

    def _close(self, site: OpenSite) -> list[Finding]:
        del self.traffic.sites[site.seed.key]
        self.traffic.exhausted.discard(site)
        try:
            return self._crawl.close_site(site.crawl)
        except UserError:
            raise
        except Exception:
            logger.exception("Could not finish %s; the other sites go on.", site.seed.key)
            site.fault = "An error in navspider ended this site; the log has its traceback."
            return []
