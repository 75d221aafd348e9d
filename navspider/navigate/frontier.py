"""The links that wait, by group, with the groups ranked by an estimate that keeps changing."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from sys import intern
from zlib import crc32

from navspider.store.state import SiteState


class Purpose(StrEnum):
    """Why a URL goes before the navigator's own choices."""

    START = "start"
    EXAMPLE = "example"
    NEEDED = "needed"  # to finish a record
    REVISIT = "again"  # known from an earlier run
    HEALTH_CHECK = "witness"  # it worked before: does the site still?


class Centrality(IntEnum):
    """How central to the site a link is."""

    ASIDE = 0  # reached through a target, a filter or another language
    MAIN = 1  # reached from the start through plain links
    MENU = 2


@dataclass(slots=True)
class QueuedLink:
    """A link that has not been fetched yet."""

    url: str
    group: str
    prior: float = 1.0
    source: str | None = None
    text: str = ""
    layouts: int = 0  # a bit for each layout that it was seen from: it is judged once from each
    standing: int = 0  # a Centrality
    alias_of: str = ""  # the known target that it probably shows
    urgent: bool = False
    via: list[str] | None = None  # the URLs that redirected here
    temporary: bool = False  # one of those redirects was
    is_guessed: bool = False  # the redirect to it was not seen, but is usual for links like it
    is_followed: bool = False  # the user's code has asked for it

    @property
    def asked(self) -> str:
        return self.via[0] if self.via else self.url


def _place_in_queue(key: str, queued: QueuedLink) -> int:
    """Links of equal promise come in scattered order, so that a group's first few are a fair sample of it."""
    return crc32(key.encode()) - (round(queued.prior * 1e6) << 32)


class Frontier:
    """A link stays in `queue` while it is in flight, so a checkpoint holds it until it has been dealt with."""

    def __init__(self, state: SiteState, estimate: Callable[[str, float], float]) -> None:
        self.queue = state.table("leads", QueuedLink)
        self.done = state.table("done")  # what each dealt-with key showed: a target's name, or ""
        self.in_flight: set[str] = set()
        self._estimate = estimate
        self._urgent: deque[str] = deque()
        self._queues: dict[str, list[tuple[int, str]]] = {}
        self._ranking: list[tuple[float, str]] = []
        self._ranked: dict[str, float] = {}
        self._unranked: set[str] = set()
        for key, queued in self.queue.items():
            # Loaded, each link has its own copy of what thousands share.
            queued.group, queued.source = intern(queued.group), queued.source and intern(queued.source)
            queued.url = key if queued.url == key else queued.url
            self._enqueue(key, queued)

    def add(self, key: str, queued: QueuedLink) -> None:
        """Replaces the link that has this key, if any."""
        self.queue[key] = queued
        self._enqueue(key, queued)

    def close(self, key: str, shows: str = "") -> None:
        self.in_flight.discard(key)
        if key in self.queue:
            del self.queue[key]
        if shows or key not in self.done:
            self.done[key] = shows

    def urgent(self) -> str | None:
        while self._urgent:
            key = self._urgent[0]
            if key in self.queue and key not in self.in_flight and self.queue[key].urgent:
                return key
            self._urgent.popleft()
        return None

    def head(self, group: str) -> str | None:
        queue = self._queues.get(group, [])
        while queue:
            place, key = queue[0]
            queued = self.queue.get(key)
            current = queued and queued.group == group and not queued.urgent and _place_in_queue(key, queued) == place
            if current and key not in self.in_flight:
                return key
            heapq.heappop(queue)
        self._queues.pop(group, None)
        return None

    def best(self) -> tuple[str, float] | None:
        """The best link's key and estimate. A fall in an estimate is noticed here; a rise needs `rerank`."""
        while self._unranked:
            self._rank(self._unranked.pop())
        while self._ranking:
            negated, group = self._ranking[0]
            if self._ranked.get(group) != -negated:
                heapq.heappop(self._ranking)
            elif (key := self._rank(group)) and self._ranked[group] >= -negated:
                return key, self._ranked[group]
        return None

    def rerank(self, group: str | None = None) -> None:
        if group is None:
            self._ranking, self._ranked = [], {}
        self._unranked.update(self._queues if group is None else [group])

    def groups(self) -> Iterator[str]:
        return iter(list(self._queues))

    @property
    def group_count(self) -> int:
        return len(self._queues)

    def _enqueue(self, key: str, queued: QueuedLink) -> None:
        if queued.urgent:
            self._urgent.append(key)
        else:
            heapq.heappush(self._queues.setdefault(queued.group, []), (_place_in_queue(key, queued), key))
            self._unranked.add(queued.group)

    def _rank(self, group: str) -> str | None:
        key = self.head(group)
        if key is None:
            self._ranked.pop(group, None)
        elif (estimate := self._estimate(group, self.queue[key].prior)) != self._ranked.get(group):
            self._ranked[group] = estimate
            heapq.heappush(self._ranking, (-estimate, group))
        return key
