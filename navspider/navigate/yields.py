"""Learns what each group of links is worth, and corrects the prior with it."""

from dataclasses import dataclass
from enum import StrEnum
from sys import intern

from navspider.store.state import SiteState

# Each request leaves this much of the weight of those before it: a group's yield changes as the site runs dry.
MEMORY = 0.8
# How many requests' worth of evidence the prior is to a group, and to a pattern or a place.
GROUP_PRIOR_WEIGHT = 1.5
SHARED_PRIOR_WEIGHT = 0.5
DOUBT = 0.7
# A failure says something about a pattern even where little was expected of it.
LEAST_EXPECTATION = 0.15
# A group that paid well over its whole life keeps this share of that rate through a run of failures.
LIFETIME_SHARE = 0.1
# A link that is probably a target itself is good wherever it stands.
LIKELY_TARGET = 0.6
# More known targets than these are no accident of two requests in flight at once.
FEW_REPEATS, REPEAT_SHARE = 4, 0.05
# A pattern is that of targets when this share of its live pages were new ones.
PURITY = 0.8
# Menus mix categories with other pages, and a category may be proven only later, by what lies below it.
REQUESTS_PER_BRANCH = 2


@dataclass(slots=True)
class Tally:
    requests: int = 0
    total: float = 0.0  # all that was ever gained
    gain: float = 0.0  # this and the next two fade by MEMORY
    tries: float = 0.0
    expected: float = 0.0
    targets: int = 0  # responses that showed a target, new or not
    repeats: int = 0  # those of them that showed a known one
    dead: int = 0  # responses that said the page is missing or broken
    branches: int = 0  # responses that were a central listing, or led to one

    @property
    def live(self) -> int:
        return self.requests - self.dead

    @property
    def new(self) -> int:
        return self.targets - self.repeats


_UNTRIED = Tally()


class LinkKind(StrEnum):
    GIVEN = "given"  # start URLs, examples, and pages that a record needs
    LINK = "link"
    SIDE = "side"  # from a target or a page off the main navigation, or to a tag, brand or search
    SITEMAP = "sitemap"
    NEXT_PAGE = "flip"  # the next page of a listing that has just yielded
    REQUIRED_PAGE = "owed-flip"  # the next page of a central listing, which is read to its end whatever it yields
    OPTIONAL_PAGE = "spare-flip"
    VARIANT = "variant"
    FILTER = "filter"  # a variant of a listing that stops short of its results
    FOREIGN = "foreign"
    ALIAS = "alias"


PAGINATION = (LinkKind.NEXT_PAGE, LinkKind.REQUIRED_PAGE, LinkKind.OPTIONAL_PAGE)  # the most pressing first


@dataclass(slots=True)
class LinkGroup:
    """Links of one kind, from one layout, at one place in the DOM, with one URL pattern."""

    kind: str
    layout: int
    place: str
    pattern: str
    level: int = 0  # for a list of links in a central page's own content: how far down the site it leads
    priced: bool = False  # its first link was in one of several cards with a picture and a price
    in_footer: bool = False

    @property
    def tally_keys(self) -> tuple[str, str]:
        family = LinkKind.LINK if self.kind in (LinkKind.SIDE, LinkKind.VARIANT) else self.kind
        return f"pattern {family} {self.pattern}", f"place {self.kind} {self.place}"


class Yields:
    """A group's own record counts most. Where it is short, its pattern's and its place's speak for it."""

    def __init__(self, state: SiteState, learning: bool = True) -> None:
        self._learning = learning
        self._tallies = state.table("yields", Tally)
        self.groups = state.table("groups", LinkGroup)
        self._keys = {name: group.tally_keys for name, group in self.groups.items()}

    def group(self, kind: str, layout: int = -1, place: str = "", pattern: str = "", level: int = 0) -> str:
        """The name of that group, which is made if it is new."""
        name = intern(f"{kind} {layout} {place} {pattern} {level}")
        if name not in self._keys:
            self.groups[name] = group = LinkGroup(str(kind), layout, place, pattern, level)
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
        lifetime_floor = 0.0 if self._is_side_of_repeats(name) else LIFETIME_SHARE * own.total / own.requests
        return max((own.gain + weight * prior) / (own.tries + weight), lifetime_floor)

    def spend(self, name: str, prior: float, showed_target: bool, new: bool) -> None:
        for key in (name, *self._keys[name]):
            tally = self._tallies.get(key) or Tally()
            tally.requests += 1
            tally.targets += showed_target
            tally.repeats += showed_target and not new
            tally.gain *= MEMORY
            tally.tries = tally.tries * MEMORY + 1
            tally.expected = tally.expected * MEMORY + max(prior, LEAST_EXPECTATION)
            self._tallies[key] = tally

    def waits_for_main_navigation(self, name: str, prior: float) -> bool:
        """A side link that only lists known targets again, or reaches them under URLs that we cannot tell apart."""
        if self.groups[name].kind not in (LinkKind.SIDE, LinkKind.VARIANT):
            return False
        by_pattern = self.of(self._keys[name][0])
        lists = not by_pattern.targets and (prior < LIKELY_TARGET or by_pattern.requests > 0)
        return lists or self._is_side_of_repeats(name)

    def _is_side_of_repeats(self, name: str) -> bool:
        tally = self.of(name)
        return (
            tally.repeats > max(FEW_REPEATS, REPEAT_SHARE * tally.requests) and self.groups[name].kind != LinkKind.LINK
        )

    def is_untried_level(self, name: str) -> bool:
        """A level of a tree says nothing of the next: categories that list no targets may hold ones that do."""
        return bool(self.groups[name].level) and not self.of(name).requests

    def fails_by_dead_links(self, name: str) -> bool:
        """Its pattern is that of targets, and nearly all its failures were dead links, which come in runs."""
        own, by_pattern = self.of(name), self.of(self._keys[name][0])
        return by_pattern.new > PURITY * by_pattern.live and own.live - own.new <= (1 - PURITY) * own.dead

    def note_dead(self, name: str) -> None:
        for key in (name, self._keys[name][0]):
            self._tallies[key].dead += 1
            self._tallies.touch(key)

    def note_branch(self, name: str) -> None:
        for key in (name, self._keys[name][0]):
            if tally := self._tallies.get(key):
                tally.branches += 1
                self._tallies.touch(key)

    def is_main_navigation(self, name: str) -> bool:
        """Its links are categories or boards: each is opened, even if those before it listed nothing new."""
        own, group = self.of(name), self.groups[name]
        # One menu is split over many groups, by layout and by nesting, so its URL pattern speaks for the untried ones.
        is_menu = group.kind == LinkKind.LINK and not group.level
        proof = self._menu_proof(name) if is_menu and not own.branches else own
        return bool(proof.branches) and all(
            tally.requests <= REQUESTS_PER_BRANCH * (tally.branches + 1) for tally in (own, proof)
        )

    def _menu_proof(self, name: str) -> Tally:
        """Categories that only head others lead to nothing new, but their childless siblings list targets."""
        pattern = self._keys[name][0]
        alike = self.of(pattern)
        is_in_a_folder = pattern.count("/") > 1  # at the root, `/*` stands for any page
        return self.of(f"{pattern}/*") if is_in_a_folder and not alike.branches else alike

    def credit(self, name: str, gain: float) -> None:
        for key in (name, *self._keys[name]):
            if tally := self._tallies.get(key):
                tally.gain = min(tally.gain + gain, tally.tries)
                tally.total += gain
                self._tallies.touch(key)
