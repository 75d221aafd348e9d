"""Finds the phrases of a word list in text. A list's lines read `kind: phrase; phrase; ...`."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from navspider.words import words

# From Thai upwards come the scripts that put no spaces around words; Vietnamese letters lie in between.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\ud7ff]")


class Found(NamedTuple):
    kind: str
    start: int
    end: int


def fold(text: str) -> str:
    """In lower case and with spaces for joining punctuation. Every character keeps its place."""
    for old, new in ("İi", ". ", "- ", "_ ", "' ", "’ "):
        text = text.replace(old, new)
    return text.lower()


class Phrases:
    """The longest phrase wins. A space in a phrase stands for up to two, or none: `art nr` finds `Art.-Nr.`."""

    def __init__(self, lines: Iterable[str]) -> None:
        kinds = {
            fold(phrase).strip(): kind
            for kind, _, phrases in (line.partition(":") for line in sorted(lines))
            for phrase in phrases.split(";")
        }
        self._kinds = {phrase.replace(" ", ""): kind for phrase, kind in kinds.items()}
        self._in_unspaced_scripts = [phrase for phrase in kinds if _UNSPACED.search(phrase)]
        spaced = _any_of(kinds.keys() - self._in_unspaced_scripts)
        # Starting with the character before the phrase lets the regex engine skip the insides of words at little cost.
        self._spaced = re.compile(rf"[^a-z](?<![^\W\d])({spaced})(?:(?![^\W\d])|(?<=\W))")

    def find(self, folded: str, start: int = 0, end: int | None = None) -> list[Found]:
        text, shift = f"\n{folded[start:end]}", start - 1
        matches = list(self._spaced.finditer(text))
        if not text.isascii() and _UNSPACED.search(text):
            matches = sorted([*matches, *self._unspaced.finditer(text)], key=lambda match: match.start(1))
        return [
            Found(self._kinds[match[1].replace(" ", "")], match.start(1) + shift, match.end() + shift)
            for match in matches
        ]

    def kinds(self, folded: str) -> frozenset[str]:
        found = self._spaced.findall(f"\n{folded}")
        if not folded.isascii() and _UNSPACED.search(folded):
            found += self._unspaced.findall(folded)
        return frozenset([self._kinds[phrase.replace(" ", "")] for phrase in found])

    @cached_property
    def _unspaced(self) -> re.Pattern[str]:
        return re.compile(f"({_any_of(self._in_unspaced_scripts)})")


@cache
def phrases(name: str) -> Phrases:
    return Phrases(words(name))


def _any_of(phrases: Iterable[str]) -> str:
    """Grouped by first letter, which spares the regex engine most alternatives."""
    ordered = sorted(phrases, key=lambda phrase: (phrase[0], -len(phrase), phrase))
    groups = (
        re.escape(first) + "(?:" + "|".join(re.escape(phrase[1:]).replace(r"\ ", " {0,2}") for phrase in group) + ")"
        for first, group in groupby(ordered, key=lambda phrase: phrase[0])
    )
    return "|".join(groups) or "(?!)"
