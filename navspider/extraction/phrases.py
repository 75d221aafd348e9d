"""Finds the phrases of a word list in text. A list's lines read `kind: phrase; phrase; ...`."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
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
        spaced = _any_of(phrase for phrase in kinds if not _UNSPACED.search(phrase))
        unspaced = _any_of(phrase for phrase in kinds if _UNSPACED.search(phrase))
        self._pattern = re.compile(
            rf"(?<![^\W\d])(?:{spaced})(?:(?![^\W\d])|(?<=\W))|(?=[\u0e00-\ud7ff])(?:{unspaced})"
        )

    def find(self, folded: str, start: int = 0, end: int | None = None) -> Iterator[Found]:
        for match in self._pattern.finditer(folded, start, len(folded) if end is None else end):
            yield Found(self._kinds[match[0].replace(" ", "")], *match.span())

    def kinds(self, folded: str) -> frozenset[str]:
        return frozenset(self._kinds[phrase.replace(" ", "")] for phrase in self._pattern.findall(folded))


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
