"""Finds the phrases of a word list in text. A list's lines read `kind: phrase; phrase; ...`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from navspider.words import words

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_GAPS = ("", " ", "  ")


class Found(NamedTuple):
    kind: str
    start: int
    end: int


def fold(text: str) -> str:
    """In lower case and with spaces for joining punctuation. Every character keeps its place."""
    text = text.replace(".", " ").replace("-", " ").replace("_", " ").replace("'", " ")
    return (text if text.isascii() else text.replace("İ", "i").replace("’", " ")).lower()


def fold_name(name: str) -> str:
    """As `fold`, for a class or a field's name, where a capital starts a word too."""
    return fold(name if name.islower() else _CAMEL_HUMP.sub(" ", name))


class Phrases:
    """The longest phrase wins. A space in a phrase stands for up to two, or none: `art nr` finds `Art.-Nr.`."""

    def __init__(self, lines: Iterable[str]) -> None:
        meanings: dict[str, tuple[str, bool, bool]] = {}
        for kind, _, listed in (line.partition(":") for line in sorted(lines)):
            for phrase in map(str.strip, fold(listed).split(";")):
                is_spaced = phrase.isascii() or not any(map(_is_unspaced, phrase))
                meanings |= dict.fromkeys(_spellings(phrase), (kind, is_spaced, is_spaced and phrase[-1].isalnum()))
        # Each spelling's kind, and whether a letter before it, and one after it, make it part of another word.
        self._meanings = list(meanings.values())
        self._automaton = AhoCorasick(meanings, store_patterns=False, implementation=Implementation.ContiguousNFA)

    def find(self, folded: str, start: int = 0, end: int | None = None) -> list[Found]:
        text = folded[start:end]
        found: list[Found] = []
        # They come in the order of their ends.
        for number, first, last in self._automaton.find_matches_as_indexes(text, overlapping=True):
            kind, starts_word, ends_word = self._meanings[number]
            if (starts_word and first and text[first - 1].isalpha()) or (ends_word and text[last : last + 1].isalpha()):
                continue
            kept = len(found)
            while kept and found[kept - 1].start >= start + first:
                kept -= 1
            if not kept or found[kept - 1].end <= start + first:
                found[kept:] = [Found(kind, start + first, start + last)]
        return found

    def leading(self, folded: str) -> Found | None:
        """The phrase that the text starts with."""
        found = self.find(folded)
        return found[0] if found and found[0].start == 0 else None

    def kinds(self, folded: str) -> frozenset[str]:
        return frozenset([found.kind for found in self.find(folded)])


@cache
def phrases(name: str) -> Phrases:
    return Phrases(words(name))


def _spellings(phrase: str) -> list[str]:
    first, *others = phrase.split(" ")
    spellings = [first]
    for word in others:
        spellings = [spelling + gap + word for spelling in spellings for gap in _GAPS]
    return spellings


def _is_unspaced(letter: str) -> bool:
    """Thai, Lao and the East Asian scripts put no spaces around words."""
    return "\u0e00" <= letter <= "\u0eff" or "\u3000" <= letter <= "\ud7ff"
