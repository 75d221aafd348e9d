"""A redesign looks like a mass of emptied fields or vanished records. Such news waits until the site's run ends."""

from navspider.items import Record, is_filled
from navspider.state import SiteState
from navspider.store.data import key_of

VITAL_FIELDS = ("name", "price", "title", "posts", "text")
MASS_SHARE = 0.5
MIN_MASS = 5  # fewer are just what happens in a small shop
MAX_HELD = 1_000  # whole records wait in memory; with this many, the share so far decides


class Doubts:
    def __init__(self, state: SiteState, run: int) -> None:
        self._run = run
        self._counts = state.table("doubts")
        self._emptied = state.table("doubts.emptied")
        self._vanished = state.table("doubts.vanished", lasting=True)  # the run in which each one's URL was dead
        self._settled = False

    @property
    def alarm(self) -> str | None:
        for name in VITAL_FIELDS:
            if self._is_mass(name):
                return (
                    f"{self._counts[f'lost {name}']} of {self._counts[f'had {name}']} records lost their {name}, "
                    "as after a redesign; their stored values were kept."
                )
        if self._is_mass("page"):
            return (
                f"{self._counts['lost page']} of {self._counts['had page']} records vanished at once, as after a "
                "redesign; they will be marked gone if the next run does not find them either."
            )
        return None

    def holds_back(self, kind: str, draft: Record, old: Record | None) -> bool:
        """`old` is the stored record, unless that is gone."""
        if old is None or self._settled or "input" in draft:  # a list of URLs gets each row as it is
            return False
        key = key_of(draft)
        if kind == "gone":
            if key not in self._vanished:
                self._count("page", lost=True)
                self._vanished[key] = {"run": self._run, "draft": {name: draft[name] for name in ("id", "type", "url")}}
            return True
        if key in self._vanished:
            del self._vanished[key]
        self._count("page", lost=False)
        lost = _lost(draft, old)
        for name in VITAL_FIELDS:
            if is_filled(old.get(name)):
                self._count(name, name in lost)
        if lost and len(self._emptied) < MAX_HELD:
            self._emptied[key] = draft
            return True
        return False

    def is_broken(self, draft: Record, old: Record) -> bool:
        return any(self._is_mass(name) for name in _lost(draft, old))

    def settle(self, complete: bool) -> list[tuple[str, Record]]:
        """The kinds and drafts that waited and are to be entered now."""
        self._settled = True
        due = [("read", self._emptied.take(key)) for key in list(self._emptied)]
        for key, entry in list(self._vanished.items()):
            is_confirmed = complete if entry["run"] < self._run else not self._is_mass("page")
            if is_confirmed:
                due.append(("gone", self._vanished.take(key)["draft"]))
        return due

    def _count(self, name: str, lost: bool) -> None:
        self._counts[f"had {name}"] = self._counts.get(f"had {name}", 0) + 1
        if lost:
            self._counts[f"lost {name}"] = self._counts.get(f"lost {name}", 0) + 1

    def _is_mass(self, name: str) -> bool:
        lost: int = self._counts.get(f"lost {name}", 0)
        return lost >= MIN_MASS and lost >= MASS_SHARE * self._counts[f"had {name}"]


def _lost(draft: Record, old: Record) -> list[str]:
    return [name for name in VITAL_FIELDS if is_filled(old.get(name)) and not is_filled(draft.get(name))]
