"""Learns what each group of links is worth, and corrects the prior with it."""

from dataclasses import dataclass
from enum import StrEnum
from sys import intern

from navspider.state import SiteState

# Each request leaves this much of the weight of those before it: a group's yield changes as the site runs dry.
MEMORY = 0.8
# How many requests' worth of evidence the prior is to a group, and to a pattern or a place.
GROUP_PRIOR_WEIGHT = 1.5
SHARED_PRIOR_WEIGHT = 0.5
DOUBT = 0.7
# A failure says something about a pattern even where little was expected of it.
LEAST_EXPECTATION = 0.15
# A group that paid well over its whole life keeps this share of that rate through a run of failures.
LOYALTY = 0.1


@dataclass(slots=True)
class Tally:
    requests: int = 0
    total: float = 0.0  # all that was ever gained
    gain: float = 0.0  # this and the next two fade by MEMORY
    tries: float = 0.0
    expected: float = 0.0
    targets: int = 0  # responses that showed a target, new or not


_UNTRIED = Tally()


class Kind(StrEnum):
    GIVEN = "given"  # start URLs, examples, and pages that a record needs
    LINK = "link"
    SIDE = "side"  # from a target or a page off the skeleton, or to a tag, brand or search
    SITEMAP = "sitemap"
    FLIP = "flip"  # the next page of a listing that has just yielded
    OWED_FLIP = "owed-flip"  # the next page of a central listing, which is read to its end whatever it yields
    SPARE_FLIP = "spare-flip"
    VARIANT = "variant"
    FILTER = "filter"  # a variant of a listing that stops short of its results
    FOREIGN = "foreign"
    ALIAS = "alias"


FLIPS = (Kind.FLIP, Kind.OWED_FLIP, Kind.SPARE_FLIP)


@dataclass(slots=True)
class Group:
    """Links of one kind, from one layout, at one place in the DOM, with one URL pattern."""

    kind: str
    layout: int
    place: str
    pattern: str

    @property
    def tally_keys(self) -> tuple[str, str]:
        family = Kind.LINK if self.kind in (Kind.SIDE, Kind.VARIANT) else self.kind
        return f"pattern {family} {self.pattern}", f"place {self.kind} {self.place}"


class Yields:
    """A group's own record counts most. Where it is short, its pattern's and its place's speak for it."""

    def __init__(self, state: SiteState, learning: bool = True) -> None:
        self._learning = learning
        self._tallies = state.table("yields", Tally)
        self.groups = state.table("groups", Group)
        self._keys = {name: group.tally_keys for name, group in self.groups.items()}

    def group(self, kind: str, layout: int = -1, place: str = "", pattern: str = "") -> str:
        """The name of that group, which is made if it is new."""
        name = intern(f"{kind} {layout} {place} {pattern}")
        if name not in self._keys:
            self.groups[name] = group = Group(str(kind), layout, place, pattern)
            self._keys[name] = group.tally_keys
        return name

    def of(self, name: str) -> Tally:
        tally: Tally = self._tallies.get(name, _UNTRIED)
        return tally

    def estimate(self, name: str, prior: float) -> float:
        """The expected gain of one more request."""
        if not self._learning:
            return prior
        pattern, place = self._keys[name]
        own, by_pattern, by_place = self.of(name), self.of(pattern), self.of(place)
        for shared in (by_pattern, by_place):
            if shared.requests > own.requests:
                # What has never paid loses the benefit of the doubt, request by request.
                weight = SHARED_PRIOR_WEIGHT * (1 if shared.total else DOUBT**shared.requests)
                prior *= (shared.gain + weight) / (shared.expected + weight)
        prior = min(prior, 0.95)
        if not own.requests:
            return prior
        weight = GROUP_PRIOR_WEIGHT * MEMORY**own.requests
        return max((own.gain + weight * prior) / (own.tries + weight), LOYALTY * own.total / own.requests)

    def spend(self, name: str, prior: float, showed_target: bool) -> None:
        for key in (name, *self._keys[name]):
            tally = self._tallies.get(key) or Tally()
            tally.requests += 1
            tally.targets += showed_target
            tally.gain *= MEMORY
            tally.tries = tally.tries * MEMORY + 1
            tally.expected = tally.expected * MEMORY + max(prior, LEAST_EXPECTATION)
            self._tallies[key] = tally

    def credit(self, name: str, gain: float) -> None:
        for key in (name, *self._keys[name]):
            if tally := self._tallies.get(key):
                tally.gain = min(tally.gain + gain, tally.tries)
                tally.total += gain
                self._tallies.touch(key)
