"""A feed cannot take a record back, so the records of a family that may be a trap wait until that is known."""

from collections.abc import Callable
from functools import partial
from typing import Any

from navspider.kinds.target import Fields, Finding
from navspider.page import Page
from navspider.page.url_parts import ANYWHERE, Pattern, without_numbers
from navspider.store.state import SiteState, Table
from navspider.traps.family import SAMPLE, Family, PageSummary

# Every rule has had its chance by then.
MAX_HELD = 2 * SAMPLE
# No paraphrase keeps bringing so many.
_NEW_WORDS_OF_REAL_TEXT = 8
# Most families are short and simply end. Past this, the one that has been quiet longest is let go.
MAX_HELD_ON_A_SITE = 200


class HeldRecords:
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

    def admits(self, finding: Finding, family: Family) -> bool:
        """If not, it is held. It is from the family's latest page."""
        summary = family.sample[-1]
        awaited = _awaited_family(family, summary)
        if awaited is None:
            self.release(family.pattern.text)
            return True
        if len(self._by_family.get(awaited.text, ())) >= MAX_HELD:
            self.release(awaited.text)
        self.hold(finding, awaited.text, barren=summary.fetched.barren or _is_mere_view(family, summary))
        return False

    def release(self, family: str, unless: Callable[[str, bool], bool] | None = None) -> None:
        """`unless` is given each one's URL, and whether its page was barren. Those that it picks are dropped."""
        for record_id in self._by_family.pop(family, ()):
            entry, page = self._held.take(record_id), self._pages.pop(record_id, None)
            if not (unless and unless(entry["url"], entry["barren"])):
                read: Callable[[], Fields] = partial(dict, entry["fields"])
                self._cleared.append(Finding(record_id, entry["type"], entry["url"], entry["site"], read, page))

    def release_grid(self, trap: Pattern) -> None:
        """Its rows and columns were families of their own until they crossed. Their barren pages are dropped."""
        for family in list(self._by_family):
            if without_numbers(family) == without_numbers(trap.text):
                self.release(family, unless=lambda url, barren: barren)

    def release_all(self) -> None:
        for family in list(self._by_family):
            self.release(family)

    def take_cleared(self) -> list[Finding]:
        cleared, self._cleared = self._cleared, []
        return cleared


def _awaited_family(family: Family, summary: PageSummary) -> Pattern | None:
    """The family that must be cleared before the page's record may go out."""
    pattern, entrance_to = family.pattern, summary.fetched.entrance_to
    if family.is_probing or (summary.fetched.is_a_round_trip and pattern.sort == "listed" and not family.probed_at):
        return pattern
    if pattern.sort == "listed" or (pattern == ANYWHERE and entrance_to):
        return entrance_to
    if summary.barren or _is_mere_view(family, summary):
        return pattern
    is_real_chain = (
        family.refused_probe and len(summary.onward_links) < 2 and summary.new_words >= _NEW_WORDS_OF_REAL_TEXT
    )
    return None if is_real_chain or family.pages > MAX_HELD else pattern


def _is_mere_view(family: Family, summary: PageSummary) -> bool:
    """It may have led to something, but is nothing in itself."""
    return not (summary.fresh or summary.for_sale) and (family.pattern.sort == "views" or len(summary.onward_links) > 1)
