"""Calls the store off the event loop, and retries while it is unavailable."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from navspider.items import Record
from navspider.store.data import Stored
from navspider.store.interface import Session, StoreError, StoreUnavailable

logger = logging.getLogger(__name__)

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

RETRY_SECONDS = 1


class StoreLink:
    """Calls run one at a time, in order. Once one has failed, all fail: a journal with a gap would be wrong."""

    def __init__(self, session: Session, patience: float) -> None:
        self.session = session
        self.failure: StoreError | None = None
        self.patience = patience
        self._thread = ThreadPoolExecutor(1, "store")
        self._batch: tuple[list[str], asyncio.Task[dict[str, Stored]]] | None = None
        self._looking_up = asyncio.Lock()

    async def call(self, method: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._with_retries, lambda: method(*arguments)))

    async def look_up(self, key: str) -> Stored | None:
        """Keys asked for while a look-up is under way share the next one."""
        if self._batch is None:
            keys: list[str] = []
            self._batch = keys, asyncio.create_task(self._look_up(keys))
        keys, found = self._batch
        keys.append(key)
        return (await found).get(key)

    async def records(self, site: str, runs: range) -> AsyncIterator[tuple[str, Record]]:
        """The site's records that one of those runs saw last, with their keys."""
        after = ""
        while runs and (page := await self.call(self.session.site_records, site, after, runs)):
            after = page[-1][0]
            for entry in page:
                yield entry

    def close(self) -> None:
        self._thread.shutdown()
        self.session.close()

    async def _look_up(self, keys: list[str]) -> dict[str, Stored]:
        async with self._looking_up:
            self._batch = None
            return await self.call(self.session.look_up, keys)

    def _with_retries(self, call: Callable[[], T]) -> T:
        first_failed_at = None
        while self.failure is None:
            try:
                return call()
            except StoreError as error:
                if isinstance(error, StoreUnavailable) and self.patience:
                    if first_failed_at is None:
                        first_failed_at = time.monotonic()
                        logger.warning("%s Waiting up to %g seconds for it.", error, self.patience)
                    if time.monotonic() < first_failed_at + self.patience:
                        time.sleep(RETRY_SECONDS)
                        continue
                self.failure = StoreError(f"{str(error).rstrip('.')}; the same command will resume the crawl.")
        raise self.failure
