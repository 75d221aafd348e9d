"""Puts a thread's pages together, in whatever order and under whatever URLs they arrive."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from navspider.page.pagination.page_urls import paging_of, without_session
from navspider.store.state import SiteState, Table

# Ids below this may only count the posts of a page, and so change when a post moves to another.
MIN_LASTING_ID = 100


@dataclass
class Part:
    """One page of a thread."""

    url: str
    position: int  # its page number, or any number that sorts it right
    numbered: bool
    first: bool
    title: str | None
    board: str | None
    identity: str  # of the thread, if this is its first page
    posts: list[dict[str, Any]]  # the record's fields, `number`, and `readings` of an ambiguous date
    total: int = 0  # the pages that it says the thread has, whether or not it links to them


@dataclass
class OpenThread:
    parts: list[str] = field(default_factory=list)  # their marks
    awaited: dict[str, int] = field(default_factory=dict)  # positions by URL
    lost: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Stitched:
    parts: list[Part]  # in order
    lost: dict[str, int]

    @property
    def complete(self) -> bool:
        numbers = [part.position for part in self.parts]
        gapless = not all(part.numbered for part in self.parts) or len(set(numbers)) == numbers[-1]
        all_told = all(part.total <= len(self.parts) for part in self.parts)
        return self.parts[0].first and not self.lost and gapless and all_told

    def posts(self) -> list[dict[str, Any]]:
        """Each once: a first post may head every page, and a new post pushes others on to the next."""
        posts, earlier = [], set[tuple[Any, ...]]()
        for part in self.parts:
            keys = [_keys(post) for post in part.posts]
            posts += [post for post, own in zip(part.posts, keys, strict=True) if earlier.isdisjoint(own)]
            earlier.update(*keys)
        return [{name: value for name, value in post.items() if name != "number"} for post in posts]


def _keys(post: dict[str, Any]) -> list[tuple[Any, ...]]:
    number, said = post["number"], (post["author"], post["text"])
    if number and number >= MIN_LASTING_ID:
        return [(number, *said), *([(number, post["author"], post["date"], "edited")] if post["date"] else [])]
    return [(post["date"], *said), *([(number, *said)] if number else [])]


class Stitcher:
    """A page is known by its mark, a digest of its posts, and a thread by the mark of the first page that came."""

    def __init__(self, state: SiteState) -> None:
        self.open: Table[OpenThread] = state.table("thread.open", OpenThread)
        self.parts: Table[Part] = state.table("thread.parts", Part)
        # For marks and URLs, the thread that they belong to; for a thread that was merged, the one that took it.
        self.owners: Table[str] = state.table("thread.owners")
        self.fetched: Table[bool] = state.table("thread.fetched")

    def owner(self, name: str) -> str | None:
        key = self.owners.get(without_session(name))
        while key and self.owners[key] != key:
            key = self.owners[key]
        return key

    def awaited_position(self, url: str) -> int | None:
        thread = self.open.get(self.owner(url) or "")
        return thread.awaited.get(url) if thread else None

    def join(self, mark: str, names: Iterable[str]) -> str:
        """The thread of a page, given its own URLs and those of its pager. It may show that two threads are one."""
        names = [mark, *map(without_session, names)]
        keys = list(dict.fromkeys(key for name in names if (key := self.owner(name))))
        if not keys:
            self.open[mark] = OpenThread()
        key = next((key for key in keys if key not in self.open), keys[0] if keys else mark)
        for other in keys:
            if other != key and other in self.open:
                self._merge(other, key)
        for name in names:
            if name not in self.owners:
                self.owners[name] = key
        return key

    def add(self, key: str, mark: str, part: Part, links: dict[str, int]) -> list[str]:
        """Returns the URLs that the thread needs now and did not before."""
        thread = self.open[key]
        self.parts[mark] = part
        thread.parts.append(mark)
        taken = {*self._positions(thread), *thread.awaited.values()}
        needs = []
        for url, position in links.items():
            if position not in taken and url not in self.fetched and url not in thread.lost:
                thread.awaited[url] = position
                taken.add(position)
                needs.append(url)
        self.open.touch(key)
        return needs

    def arrived(self, key: str, urls: Iterable[str]) -> None:
        for url in urls:
            self.fetched[url] = True
            if thread := self.open.get(key):
                thread.awaited.pop(url, None)
                thread.lost.pop(url, None)
                self.open.touch(key)

    def give_up(self, url: str) -> str | None:
        key = self.owner(url)
        if not key or key not in self.open or url not in self.open[key].awaited:
            return None
        self.open[key].lost[url] = self.open[key].awaited.pop(url)
        self.open.touch(key)
        return key

    def numbers_held(self, key: str) -> set[int]:
        return {part.position for mark in self.open[key].parts if (part := self.parts[mark]).numbered}

    def posts_held(self, key: str) -> list[dict[str, Any]]:
        parts = sorted((self.parts[mark] for mark in self.open[key].parts), key=lambda part: part.position)
        return [post for part in parts for post in part.posts]

    def is_ready(self, key: str) -> bool:
        """A thread without its first page waits for the end of the run: that page may be in under another URL."""
        thread = self.open.get(key)
        if not thread or not self._positions(thread).issuperset(thread.awaited.values()):
            return False
        return any(self.parts[mark].first for mark in thread.parts)

    def close(self, key: str) -> Stitched:
        thread = self.open.take(key)
        held = self._positions(thread)
        lost = {url: position for url, position in (thread.lost | thread.awaited).items() if position not in held}
        # Where a site counts from 0, two pages can claim one position.
        parts = sorted(map(self.parts.take, thread.parts), key=lambda p: (p.position, paging_of(p.url).value or 0))
        return Stitched(parts, lost)

    def _positions(self, thread: OpenThread) -> set[int]:
        return {self.parts[mark].position for mark in thread.parts}

    def _merge(self, source: str, into: str) -> None:
        moved = self.open.take(source)
        self.owners[source] = into
        if thread := self.open.get(into):
            thread.parts += moved.parts
            thread.awaited |= moved.awaited
            thread.lost |= moved.lost
            self.open.touch(into)
        else:
            for mark in moved.parts:
                del self.parts[mark]
