"""What a site's crawl must remember, kept so that a checkpoint writes only what changed."""

from collections.abc import Mapping
from copy import copy
from dataclasses import fields
from typing import Any, TypeVar

V = TypeVar("V")
Saved = Mapping[str, dict[str, Any]]
Changes = dict[str, dict[str, Any]]

# Tables with this prefix outlive their run: the next run of the job starts with them.
LASTING = "lasting."


class Table(dict[str, V]):
    """A dict that notes which keys changed.

    Values are JSON data other than None, or dataclasses of JSON data. Change it with `[]`, `del` and `take`
    only, and `touch` a key whose value was changed in place. Saved jobs must keep loading: a dataclass may gain
    fields that have defaults, but a field is never renamed or dropped, and a default, being unsaved, never changes.
    """

    def __init__(self, saved: dict[str, Any], kind: type[Any] | None) -> None:
        if kind:
            # In place, so that a million saved values and their objects are never in memory together.
            for key, value in saved.items():
                saved[key] = kind(**value)
        super().__init__(saved)
        self._defaults = {field.name: field.default for field in fields(kind)} if kind else {}
        self._changed: set[str] = set()

    def __setitem__(self, key: str, value: V) -> None:
        dict.__setitem__(self, key, value)
        self._changed.add(key)

    def __delitem__(self, key: str) -> None:
        dict.__delitem__(self, key)
        self._changed.add(key)

    def take(self, key: str) -> V:
        self._changed.add(key)
        return self.pop(key)

    def touch(self, key: str) -> None:
        self._changed.add(key)

    def take_changes(self) -> dict[str, Any]:
        changed, self._changed = self._changed, set()
        return {key: self._plain(self.get(key)) for key in changed}

    def _plain(self, value: V | None) -> Any:
        if value is None or not self._defaults:
            return value
        return {name: held for name, usual in self._defaults.items() if (held := getattr(value, name)) != usual}


class SiteState:
    """One site's tables. A component asks for its own by name, and finds in them what the last checkpoint held.

    It takes `saved` over.
    """

    def __init__(self, saved: Saved | None = None) -> None:
        self._saved = dict(saved or {})
        self._tables: dict[str, Table[Any]] = {}
        self._prefix = ""

    def part(self, name: str) -> "SiteState":
        """A state with tables of its own, which is saved with this one."""
        part = copy(self)
        part._prefix = f"{self._prefix}{name}/"
        return part

    def table(self, name: str, kind: type[Any] | None = None, *, lasting: bool = False) -> Table[Any]:
        """`kind` is the dataclass of the values, if they are not plain JSON data. Saved keys come in no set order."""
        name = f"{LASTING if lasting else ''}{self._prefix}{name}"
        if name not in self._tables:
            self._tables[name] = Table(self._saved.pop(name, {}), kind)
        return self._tables[name]

    def take_changes(self) -> Changes:
        """Per table, each key changed since the last call, with None for a deleted one.

        The values are live objects: serialise them before the crawl moves on.
        """
        return {name: changes for name, table in self._tables.items() if (changes := table.take_changes())}
