"""A feed cannot take a record back, so the records of a suspect family wait for its verdict."""

from collections.abc import Callable
from functools import partial
from typing import Any

from navspider.kinds.target import Fields, Finding
from navspider.page import Page
from navspider.store.state import SiteState, Table

# Most families are short and simply end. Past this, the one that has been quiet longest is let go.
MAX_HELD_ON_A_SITE = 200


class Holding:
    def __init__(self, state: SiteState) -> None:
        self._held: Table[dict[str, Any]] = state.table("traps.held")
        self._by_family: dict[str, list[str]] = {}
        self._pages: dict[str, Page] = {}
        self._cleared: list[Finding] = []
        for record_id, entry in self._held.items():
            self._by_family.setdefault(entry["family"], []).append(record_id)

    def hold(self, finding: Finding, family: str, barren: bool) -> None:
        names = {"type": finding.type, "url": finding.url, "site": finding.site}
        self._held[finding.id] = {**names, "fields": finding.read(), "family": family, "barren": barren}
        self._by_family[family] = [*self._by_family.pop(family, ()), finding.id]
        if page := finding.page:  # for per-field overrides; a new Page, so that the parsed tree is let go
            self._pages[finding.id] = Page(page.html, page.url, encoding=page.encoding, headers=page.headers)
        if len(self._held) > MAX_HELD_ON_A_SITE:
            self.release(next(iter(self._by_family)))

    def families(self) -> list[str]:
        return list(self._by_family)

    def count(self, family: str) -> int:
        return len(self._by_family.get(family, ()))

    def release(self, family: str, unless: Callable[[str, bool], bool] | None = None) -> None:
        """`unless` is given each one's URL, and whether its page was barren. Those that it picks are dropped."""
        for record_id in self._by_family.pop(family, ()):
            entry, page = self._held.take(record_id), self._pages.pop(record_id, None)
            if not (unless and unless(entry["url"], entry["barren"])):
                read: Callable[[], Fields] = partial(dict, entry["fields"])
                self._cleared.append(Finding(record_id, entry["type"], entry["url"], entry["site"], read, page))

    def release_all(self) -> None:
        for family in self.families():
            self.release(family)

    def take_cleared(self) -> list[Finding]:
        cleared, self._cleared = self._cleared, []
        return cleared
