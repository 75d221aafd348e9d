"""Learns which parameters and path tokens make no difference to a page, such as a session id under any name."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from navspider.kinds.identity.url_keys import TellingParameters
from navspider.page.url_parts import ANYWHERE, SplitUrl, is_pager, is_token, shape_of, split_url, without_numbers
from navspider.store.outcome import Trap
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# Different pages that must each have stayed the same. Dead ids all show one page, so they count once.
MIN_PAGES_FOR_A_TOKEN = 2
MIN_PAGES_FOR_A_WORD = 6
# Or so many different addresses, if their pages read the same.
MIN_ADDRESSES_FOR_A_TOKEN = 3
# Or so many titles, where pages change by themselves: they recommend at random, say.
MIN_TITLES_FOR_A_TOKEN = 4
_MAX_REMEMBERED = 50
# A timestamp or a random number.
_MIN_TOKEN_DIGITS = 9
_ANYWHERE = ANYWHERE.text


@dataclass
class SlotEvidence:
    example: str
    unchanged: dict[str, str] = field(default_factory=dict)  # the content, by the rest of the URL
    same_title: dict[str, str] = field(default_factory=dict)  # the title, by place, where only that stayed the same
    matters_at: dict[str, str] = field(default_factory=dict)  # an example, by place, where the page did change
    requests: int = 0


class _Shown(NamedTuple):
    value: str
    content: str
    title: str


class UrlKeys:
    """A slot is `SCOPE NAME`: a parameter among URLs of one shape, or, for random values, anywhere on the site."""

    def __init__(self, state: SiteState) -> None:
        self.telling = TellingParameters(state)
        self._slots: Table[SlotEvidence] = state.table("traps.slots", SlotEvidence)
        self._ignored: set[str] = {slot for slot, evidence in self._slots.items() if self._proves(slot, evidence)}
        self._shown: dict[str, _Shown] = {}  # by a slot's name and the URL without it
        self._fetched: dict[str, str] = {}  # the first URL by key
        # Each differs from an earlier URL in a random value, and has its title.
        self.possible_duplicates: set[str] = set()

    def key(self, url: str) -> str:
        """Equal for URLs that show the same page. Not for fetching."""
        key = self.telling.key(url)
        if not self._ignored:
            return key
        address = split_url(key)
        slots = [(name, self._slots[slot]) for name, slot, _ in _slots_of(key, address) if slot in self._ignored]
        dropped = [name for name, evidence in slots if _place(_without(address, [name])) not in evidence.matters_at]
        return _without(address, dropped) if dropped else key

    def has_irrelevant_part(self, url: str) -> bool:
        return self.key(url) != self.telling.key(url)

    def was_fetched(self, url: str) -> bool:
        """Under another spelling: it was queued before its slot was known to be irrelevant."""
        return self._fetched.get(self.key(url), url) != url

    def knows(self, url: str) -> bool:
        return self.key(url) in self._fetched

    def learn(self, url: str, content: str, title: str, is_news: bool) -> bool:
        """`content` is equal for URLs that show the same page. Returns whether one more slot is now ignored.

        `is_news`: the page said something new, so having another's title does not make it the same.
        """
        ignored = len(self._ignored)
        key = self.telling.key(url)
        address = split_url(key)
        self._fetched.setdefault(self.key(url), url)
        self._shown.setdefault(key, _Shown("", content, title))
        for name, slot, value in _slots_of(key, address):
            rest, is_random = _without(address, [name]), slot.startswith(f"{_ANYWHERE} ")
            earlier = self._shown.get(f"{name} {rest}")
            # Without the slot, a page shows its default: `sort=name` changing nothing says little about `sort=price`.
            if (
                earlier is None
                and is_random
                and (bare := self._shown.get(rest))
                and (bare.content == content or bare.title == title != "")
            ):
                earlier = bare
            self._shown.setdefault(f"{name} {rest}", _Shown(value, content, title))
            if earlier and earlier.value != value:
                evidence = self._slots.get(slot) or SlotEvidence(url)
                if earlier.content == content:
                    evidence.unchanged = _with(evidence.unchanged, rest, content)
                elif is_random and earlier.title == title:
                    self.possible_duplicates.add(url)
                    if not is_news:
                        evidence.same_title = _with(evidence.same_title, _place(rest), title)
                else:
                    evidence.matters_at = _with(evidence.matters_at, _place(rest), url)
                self._weigh(slot, evidence)
        return len(self._ignored) > ignored

    def reports(self) -> list[Trap]:
        return [self._report(slot) for slot in sorted(self._ignored) if slot.startswith(f"{_ANYWHERE} ")]

    def _weigh(self, slot: str, evidence: SlotEvidence) -> None:
        evidence.requests += 1
        self._slots[slot] = evidence
        if self._proves(slot, evidence) != (slot in self._ignored):
            self._ignored ^= {slot}
            logger.debug(
                "Parameter found %s: %r, as in %r: %d pages stayed the same when it changed, and %d did not",
                "irrelevant" if slot in self._ignored else "relevant again",
                slot,
                evidence.example,
                len(evidence.unchanged) + len(evidence.same_title),
                len(evidence.matters_at),
            )
            self._fetched = {self.key(first): first for first in reversed(self._fetched.values())}

    @staticmethod
    def _proves(slot: str, evidence: SlotEvidence) -> bool:
        pages, exceptions = len(set(evidence.unchanged.values())), len(evidence.matters_at)
        if not slot.startswith(f"{_ANYWHERE} "):
            return not exceptions and pages >= MIN_PAGES_FOR_A_WORD
        titles = len(set(evidence.same_title.values()))
        if exceptions or titles:
            return pages + titles >= MIN_TITLES_FOR_A_TOKEN + 2 * exceptions
        return pages >= MIN_PAGES_FOR_A_TOKEN or len(evidence.unchanged) >= MIN_ADDRESSES_FOR_A_TOKEN

    def _report(self, slot: str) -> Trap:
        name, evidence = slot.partition(" ")[2], self._slots[slot]
        pattern = {"/": f"{name}*/**", ";": f"/**{name}=*"}.get(name[:1], f"/**?{name}=*")
        reason = f"{len(evidence.unchanged) + len(evidence.same_title)} pages stayed the same when this value changed"
        return Trap("session-ids", pattern, reason, evidence.example, evidence.requests)


def has_token(url: str) -> bool:
    return any(slot.startswith(f"{_ANYWHERE} ") for _, slot, _ in _slots_of(url, split_url(url)))


def _slots_of(url: str, address: SplitUrl) -> Iterator[tuple[str, str, str]]:
    """Each slot's name, scope with name, and value. A path token is named by the folders before it."""
    for name, value in address.query:
        if is_token(value) or (value.isdigit() and len(value) >= _MIN_TOKEN_DIGITS):
            yield name, f"{_ANYWHERE} {name}", value
        elif not is_pager(name):
            yield name, f"{shape_of(url).text} {name}", value
    for depth, segment in enumerate(address.segments):
        value = segment.rpartition("=")[2]
        if is_token(value):
            name = f";{segment.partition(';')[2].partition('=')[0]}" if ";" in segment else _folders(address, depth)
            yield name, f"{_ANYWHERE} {name}", value


def _with(known: dict[str, str], key: str, value: str) -> dict[str, str]:
    return {**known, key: value} if len(known) < _MAX_REMEMBERED else known


def _place(url: str) -> str:
    """A path, or one of the views of a script."""
    return f"{url.partition('?')[0]} {shape_of(url).text}"


def _folders(address: SplitUrl, depth: int) -> str:
    return without_numbers("/".join(["", *address.segments[:depth], ""]))


def _without(address: SplitUrl, names: list[str]) -> str:
    segments = [
        segment.partition(";")[0] if f";{segment.partition(';')[2].partition('=')[0]}" in names else segment
        for depth, segment in enumerate(address.segments)
        if not (is_token(segment) and _folders(address, depth) in names)
    ]
    path = "/".join(["", *segments]) + ("/" if address.path.endswith("/") or not segments else "")
    query = "&".join(f"{name}={value}" for name, value in address.query if name not in names)
    return address.origin + path + (f"?{query}" if query else "")
