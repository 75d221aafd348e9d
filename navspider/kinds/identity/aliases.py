"""Guesses, before a request is spent, that a link leads to a target that we already have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from navspider.page.tokens import all_words
from navspider.page.url_parts import SplitUrl
from navspider.store.state import SiteState

# A part of the URL names the target once it has told this many apart, with few values shared by two.
ENOUGH_VALUES = 4
MAX_SHARED = 0.1
MOST_UNTRUSTED_VALUES = 100
# The weaker parts are remembered for so many targets, to bound the memory of a huge shop.
MOST_VALUES = {"number": 20_000, "text": 20_000}
# Enough of a link's text to hold a name.
MAX_TEXT = 60
_NUMBER = re.compile(r"\d+")


@dataclass(slots=True)
class PartCounts:
    """How well one part of a link has told targets apart."""

    values: int = 0
    shared: int = 0

    @property
    def trusted(self) -> bool:
        return self.values >= ENOUGH_VALUES and self.shared <= MAX_SHARED * self.values


class Alias(NamedTuple):
    target: str
    evidence: str  # guesses with the same evidence form one link group, whose yield shows whether they are right


def _parts(address: SplitUrl, text: str) -> Iterator[tuple[str, str]]:
    """The strongest first, so that weak evidence is judged only on the cases that rest on it."""
    last = address.segments[-1].removesuffix(".html") if address.segments else ""
    if last and not last.isdigit():
        yield "slug", last
    for key, value in address.query:
        if value:
            yield f"?{key}", number[0] if (number := _NUMBER.match(value)) and len(value) < 20 else value
    if len(address.segments) > 1 and (numbers := _NUMBER.findall(address.path)):
        yield "number", f"{address.segments[0]} {max(numbers, key=len)}"
    if len(text) > 8:
        yield "text", text


def _folder_numbers(address: SplitUrl) -> str:
    return " ".join(segment for segment in address.segments[:-1] if segment.isdigit())


def _is_a_route(slug: str, text: str, known_text: str) -> bool:
    """As `order` in `/item/17/order` and `/item/18/order`: one word, and in neither of two links' different names."""
    mine, theirs = set(all_words(text)), set(all_words(known_text))
    return slug.isalpha() and bool(mine and theirs) and mine != theirs and slug.lower() not in mine | theirs


def _names_another(text: str, known_text: str, slug: str) -> bool:
    """`/kitchen/lamp` is "Kitchen lamp" and `/garden/lamp` "Garden lamp". "Read more" names nothing."""
    mine, theirs, of_slug = (set(filter(str.isalpha, all_words(each))) for each in (text, known_text, slug))
    return not (mine <= theirs or theirs <= mine or mine.isdisjoint(of_slug) or theirs.isdisjoint(of_slug))


class Aliases:
    """Learns which parts of a link name its target: the slug, an id parameter, a number, the anchor's text."""

    def __init__(self, state: SiteState) -> None:
        self._known = state.table("alias-parts")
        self._counts = state.table("alias-records", PartCounts)
        self._patterns = state.table("target-patterns")

    def learn(self, address: SplitUrl, text: str, target: str) -> None:
        if address.pattern not in self._patterns:
            self._patterns[address.pattern] = len(self._patterns)
        entry = [target, self._patterns[address.pattern], _folder_numbers(address)]
        for part, value in self._naming_parts(address, text):
            counts = self._counts.get(part) or PartCounts()
            known = self._known.get(f"{part} {value}")
            if known is None:
                counts.values += 1
                # A part that names nothing is not worth its memory.
                if counts.values < (MOST_VALUES.get(part, inf) if counts.trusted else MOST_UNTRUSTED_VALUES):
                    self._known[f"{part} {value}"] = [*entry, text[:MAX_TEXT]] if part == "slug" else entry
            else:
                counts.shared += known[0] != target
            self._counts[part] = counts

    @property
    def knows_targets(self) -> bool:
        return bool(self._patterns)

    def looks_like_target(self, address: SplitUrl) -> bool:
        return address.pattern in self._patterns

    def guess(self, address: SplitUrl, text: str) -> Alias | None:
        pattern = self._patterns.get(address.pattern)
        for part, value in self._naming_parts(address, text):
            known = self._known.get(f"{part} {value}")
            # A category may well have the same id or name as a product.
            if not known or not self._counts[part].trusted or (pattern is None and part != "slug"):
                continue
            target, known_pattern, folder_numbers, *known_text = known
            if part == "text" and pattern == known_pattern:
                continue  # two products with one name
            shape = "same-shape" if pattern == known_pattern else "other-shape"
            conflict = "" if folder_numbers == _folder_numbers(address) else " other-id"
            if conflict and known_text and _is_a_route(value, text[:MAX_TEXT], known_text[0]):
                continue
            if known_text and _names_another(text[:MAX_TEXT], known_text[0], value):
                conflict = " other-name"
            return Alias(target, f"{part} {shape}{conflict}")
        return None

    def _naming_parts(self, address: SplitUrl, text: str) -> list[tuple[str, str]]:
        """Beside an id parameter, the slug and the other parameters only say where the link stood."""
        parts = list(_parts(address, text))
        if not address.query:
            return parts
        ids = [(self._counts[part].values, part) for part, _ in parts if part[0] == "?" and self._is_flawless(part)]
        return [(part, value) for part, value in parts if part in (max(ids)[1], "text")] if ids else parts

    def _is_flawless(self, part: str) -> bool:
        counts = self._counts.get(part)
        return bool(counts and not counts.shared and (counts.trusted or part.endswith("id")))
