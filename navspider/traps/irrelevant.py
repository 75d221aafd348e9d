"""Learns which parameters and path tokens make no difference to a page, such as a session id under any name."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from navspider.crawl.outcome import Trap
from navspider.state import SiteState, Table
from navspider.traps.address import Address, address_of, is_token
from navspider.traps.keys import plain_key
from navspider.traps.patterns import is_pager, kin_of, without_numbers

# Different pages that must each have stayed the same. Dead ids all show one page, so they count once.
MIN_PAGES_FOR_A_TOKEN = 2
MIN_PAGES_FOR_A_WORD = 6
# A timestamp or a random number.
_MIN_TOKEN_DIGITS = 9
_ANYWHERE = "/**"


@dataclass
class Evidence:
    example: str
    unchanged: list[str] = field(default_factory=list)  # the pages that stayed the same
    requests: int = 0
    matters: bool = False


class Irrelevant:
    """A slot is `SCOPE NAME`: a parameter among URLs of one look, or, for random values, anywhere on the site."""

    def __init__(self, state: SiteState) -> None:
        self._slots: Table[Evidence] = state.table("traps.slots", Evidence)
        self._ignored: set[str] = {slot for slot, evidence in self._slots.items() if self._proves(slot, evidence)}
        self._shown: dict[str, tuple[str, str]] = {}  # the URL without one slot -> the slot's value, and the content
        self._fetched: dict[str, str] = {}  # the first URL by key

    def key(self, url: str) -> str:
        key = plain_key(url)
        if not self._ignored:
            return key
        address = address_of(key)
        if not (dropped := [name for name, slot, _ in _slots_of(key, address) if slot in self._ignored]):
            return key
        return _without(address, dropped)

    def was_fetched(self, url: str) -> bool:
        """Under another spelling: it was queued before its slot was known to be irrelevant."""
        return self._fetched.get(self.key(url), url) != url

    def learn(self, url: str, content: str) -> None:
        """`content` is equal for URLs that show the same page."""
        key = plain_key(url)
        address = address_of(key)
        self._fetched.setdefault(self.key(url), url)
        self._shown.setdefault(key, ("", content))
        for name, slot, value in _slots_of(key, address):
            rest = _without(address, [name])
            earlier = self._shown.get(f"{name} {rest}")
            # Without the slot, a page shows its default: `sort=name` changing nothing says little about `sort=price`.
            if earlier is None and slot.startswith(f"{_ANYWHERE} "):
                earlier = self._shown.get(rest) if self._shown.get(rest, ("", ""))[1] == content else None
            self._shown.setdefault(f"{name} {rest}", (value, content))
            if earlier and earlier[0] != value:
                self._weigh(slot, url, content, same=earlier[1] == content)

    def reports(self) -> list[Trap]:
        return [self._report(slot) for slot in sorted(self._ignored) if slot.startswith(f"{_ANYWHERE} ")]

    def _weigh(self, slot: str, url: str, content: str, same: bool) -> None:
        evidence = self._slots.get(slot) or Evidence(url)
        evidence.requests += 1
        evidence.matters |= not same
        if same and content not in evidence.unchanged and len(evidence.unchanged) < MIN_PAGES_FOR_A_WORD:
            evidence.unchanged.append(content)
        self._slots[slot] = evidence
        if self._proves(slot, evidence) != (slot in self._ignored):
            self._ignored ^= {slot}
            self._fetched = {self.key(first): first for first in reversed(self._fetched.values())}

    @staticmethod
    def _proves(slot: str, evidence: Evidence) -> bool:
        needed = MIN_PAGES_FOR_A_TOKEN if slot.startswith(f"{_ANYWHERE} ") else MIN_PAGES_FOR_A_WORD
        return not evidence.matters and len(evidence.unchanged) >= needed

    def _report(self, slot: str) -> Trap:
        name, evidence = slot.partition(" ")[2], self._slots[slot]
        pattern = f"{name}*/**" if name.startswith("/") else f"/**?{name}=*"
        reason = f"{len(evidence.unchanged)} pages stayed the same when this value changed"
        return Trap("session-ids", pattern, reason, evidence.example, evidence.requests)


def has_token(url: str) -> bool:
    return any(slot.startswith(f"{_ANYWHERE} ") for _, slot, _ in _slots_of(url, address_of(url)))


def _slots_of(url: str, address: Address) -> Iterator[tuple[str, str, str]]:
    """Each slot's name, scope with name, and value. A path token is named by the folders before it."""
    for name, value in address.pairs:
        if is_token(value) or (value.isdigit() and len(value) >= _MIN_TOKEN_DIGITS):
            yield name, f"{_ANYWHERE} {name}", value
        elif not is_pager(name):
            yield name, f"{kin_of(url).text} {name}", value
    for depth, segment in enumerate(address.segments):
        value = segment.rpartition("=")[2]
        if is_token(value) and (depth < len(address.segments) - 1 or ";" in segment):
            name = f";{segment.partition(';')[2].partition('=')[0]}" if ";" in segment else _folders(address, depth)
            yield name, f"{_ANYWHERE} {name}", value


def _folders(address: Address, depth: int) -> str:
    return without_numbers("/".join(["", *address.segments[:depth], ""]))


def _without(address: Address, names: list[str]) -> str:
    segments = [
        segment.partition(";")[0] if f";{segment.partition(';')[2].partition('=')[0]}" in names else segment
        for depth, segment in enumerate(address.segments)
        if not (is_token(segment) and _folders(address, depth) in names)
    ]
    path = "/".join(["", *segments]) + ("/" if address.path.endswith("/") or not segments else "")
    query = "&".join(f"{name}={value}" for name, value in address.pairs if name not in names)
    return address.origin + path + (f"?{query}" if query else "")
