"""What a site's run has learned about the site as a whole."""

from typing import Generic, TypeVar

from navspider.store.state import SiteState

T = TypeVar("T")


class _Fact(Generic[T]):
    """An attribute that is saved under a key of the run's table. Assign to it: a change in place is not saved."""

    def __init__(self, key: str, default: T) -> None:
        self._key, self._default = key, default

    def __get__(self, facts: "RunFacts", _: object = None) -> T:
        value: T = facts.table.get(self._key, self._default)
        return value

    def __set__(self, facts: "RunFacts", value: T) -> None:
        facts.table[self._key] = value


class RunFacts:
    opened = _Fact("opened", False)  # the start page and the examples are in
    unfinished = _Fact("unfinished", True)  # something was left to fetch
    has_menus = _Fact("has menus", False)  # so a page without them is likely an error page
    dead_end = _Fact("dead end", "")  # what to say of a start page without links
    dead_examples = _Fact[list[str]]("dead", [])
    listings = _Fact("listings", 0)
    merges = _Fact("merges", 0)  # pages that showed a record which another URL had given
    merged = _Fact[list[list[str]]]("merged", [])  # samples: such a page's URL, and the other

    def __init__(self, state: SiteState) -> None:
        self.table = state.table("run")
