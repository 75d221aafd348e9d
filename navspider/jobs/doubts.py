"""A redesign looks like a mass of emptied fields. So a record that lost one waits until its site's run ends."""

from navspider.items import Record, is_filled
from navspider.state import SiteState

VITAL_FIELDS = ("name", "price", "title", "posts", "text")
MASS_SHARE = 0.5
MIN_MASS = 5  # fewer are just what happens in a small shop
MAX_HELD = 1_000  # whole records wait in memory; beyond this many, the share so far decides


class Doubts:
    def __init__(self, state: SiteState) -> None:
        self._had = state.table("doubts.had")
        self._lost = state.table("doubts.lost")
        self._held = state.table("doubts.held")
        self._settled = False

    @property
    def alarm(self) -> str | None:
        if name := next(filter(self._is_mass, VITAL_FIELDS), None):
            return (
                f"{self._lost[name]} of {self._had[name]} records lost their {name}, as after a redesign; "
                "the stored records were kept."
            )
        return None

    def holds_back(self, draft: Record, old: Record) -> bool:
        if self._settled or "input" in draft:  # a list of URLs gets each row as it is
            return False
        lost = _lost(draft, old)
        for name in VITAL_FIELDS:
            if is_filled(old.get(name)):
                self._had[name] = self._had.get(name, 0) + 1
        for name in lost:
            self._lost[name] = self._lost.get(name, 0) + 1
        if lost and len(self._held) < MAX_HELD:
            self._held[draft["id"]] = draft
            return True
        return False

    def is_broken(self, draft: Record, old: Record) -> bool:
        return any(map(self._is_mass, _lost(draft, old)))

    def settle(self) -> list[Record]:
        """The drafts that waited, and are to be entered now."""
        self._settled = True
        return [self._held.take(key) for key in list(self._held)]

    def _is_mass(self, name: str) -> bool:
        return bool(self._lost.get(name, 0) >= max(MIN_MASS, MASS_SHARE * self._had.get(name, 0)))


def _lost(draft: Record, old: Record) -> list[str]:
    return [name for name in VITAL_FIELDS if is_filled(old.get(name)) and not is_filled(draft.get(name))]
