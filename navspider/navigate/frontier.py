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
    AGAIN = "again"  # known from an earlier run
    WITNESS = "witness"  # it worked before: does the site still?


class Standing(IntEnum):
    """How central to the site a link is."""

    ASIDE = 0  # reached through a target, a filter or another language
    SKELETON = 1  # reached from the start through plain links
    MENU = 2


@dataclass(slots=True)
class Lead:
    """A link that has not been fetched yet."""

    url: str
    group: str
    prior: float = 1.0
    source: str | None = None
    text: str = ""
    layouts: int = 0  # a bit for each layout that it was seen from: it is judged once from each
    standing: int = 0  # a Standing
    alias_of: str = ""  # the known target that it probably shows
    urgent: bool = False
    via: list[str] | None = None  # the URLs that redirected here
    temporary: bool = False  # one of those redirects was

    @property
    def asked(self) -> str:
        return self.via[0] if self.via else self.url


def _place_in_queue(key: str, lead: Lead) -> int:
    """Links of equal promise come in scattered order, so that a group's first few are a fair sample of it."""
    return crc32(key.encode()) - (round(lead.prior * 1e6) << 32)


class Frontier:
    """A lead stays in `leads` while it is in flight, so a checkpoint holds it until it has been dealt with."""

    def __init__(self, state: SiteState, estimate: Callable[[str, float], float]) -> None:
        self.leads = state.table("leads", Lead)
        self.done = state.table("done")  # what each dealt-with key showed: a target's name, or ""
        self.in_flight: set[str] = set()
        self._estimate = estimate
        self._urgent: deque[str] = deque()
        self._queues: dict[str, list[tuple[int, str]]] = {}
        self._ranking: list[tuple[float, str]] = []
        self._ranked: dict[str, float] = {}
        self._unranked: set[str] = set()
        for key, lead in self.leads.items():
            # Loaded, each lead has its own copy of what thousands share.
            lead.group, lead.source = intern(lead.group), lead.source and intern(lead.source)
            lead.url = key if lead.url == key else lead.url
            self._enqueue(key, lead)

    def add(self, key: str, lead: Lead) -> None:
        """Replaces the lead that has this key, if any."""
        self.leads[key] = lead
        self._enqueue(key, lead)

    def close(self, key: str, shows: str = "") -> None:
        self.in_flight.discard(key)
        if key in self.leads:
            del self.leads[key]
        if shows or key not in self.done:
            self.done[key] = shows

    def urgent(self) -> str | None:
        while self._urgent:
            key = self._urgent[0]
            if key in self.leads and key not in self.in_flight and self.leads[key].urgent:
                return key
            self._urgent.popleft()
        return None

    def head(self, group: str) -> str | None:
        queue = self._queues.get(group, [])
        while queue:
            place, key = queue[0]
            lead = self.leads.get(key)
            current = lead and lead.group == group and not lead.urgent and _place_in_queue(key, lead) == place
            if current and key not in self.in_flight:
                return key
            heapq.heappop(queue)
        self._queues.pop(group, None)
        return None

    def best(self) -> tuple[str, float] | None:
        """The best lead's key and estimate. A fall in an estimate is noticed here; a rise needs `rerank`."""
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

    def _enqueue(self, key: str, lead: Lead) -> None:
        if lead.urgent:
            self._urgent.append(key)
        else:
            heapq.heappush(self._queues.setdefault(lead.group, []), (_place_in_queue(key, lead), key))
            self._unranked.add(lead.group)

    def _rank(self, group: str) -> str | None:
        key = self.head(group)
        if key is None:
            self._ranked.pop(group, None)
        elif (estimate := self._estimate(group, self.leads[key].prior)) != self._ranked.get(group):
            self._ranked[group] = estimate
            heapq.heappush(self._ranking, (-estimate, group))
        return key
