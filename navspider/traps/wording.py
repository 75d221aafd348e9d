"""A page's words as numbers, and a memory of those that a site has used."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote_plus
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from navspider.traps.address import address_of, is_token

Hashes = NDArray[np.uint32]

# Enough to know a page by; it bounds the time spent on a huge one.
MAX_CHARACTERS = 30_000
_CLOCK = re.compile(r"\b\d\d?:\d\d:\d\d(?:\.\d+)?|\b\d+\.\d{3,} ?(?:s|sec|seconds|ms)\b")
_PHRASE_MULTIPLIERS = np.uint32(0x9E3779B1), np.uint32(0x85EBCA77)


class Wording(NamedTuple):
    prose: Hashes  # the words outside links, in order and without numbers
    words: Hashes  # those of links as well
    echoes: Hashes  # the words of the page's own URL


@cache
def _word() -> re.Pattern[str]:
    # Thai, kana and Han are written without spaces, so each character stands for a word.
    unspaced = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
    return re.compile(rf"[{unspaced}]|[^\W\d_{unspaced}]+")


def words_in(text: str) -> list[str]:
    return _word().findall(text.lower())


def hashes(texts: Iterable[str]) -> Hashes:
    return np.fromiter((crc32(text.encode(errors="replace")) for text in texts), np.uint32)


def without_echoes(text: str, url: str) -> str:
    """Without what differs between two copies of a page: its own address, its tokens, the time of day."""
    address = address_of(url)
    parts = (*address.segments, *(value for _, value in address.pairs))
    echoes = [url, address.path, *(part for part in parts if is_token(part))]
    for echo in echoes:
        if len(echo) > 1:
            text = text.replace(echo, "").replace(unquote_plus(echo), "")
    return _CLOCK.sub("", text) if ":" in text or "." in text else text


def wording_of(url: str, prose: list[str], pieces: list[str]) -> Wording:
    address = address_of(url)
    texts = [without_echoes(" ".join(part)[:MAX_CHARACTERS], url) for part in (prose, pieces)]
    return Wording(*(hashes(words_in(text)) for text in (*texts, unquote_plus(f"{address.path} {address.query}"))))


def phrases_of(wording: Wording) -> Hashes:
    """Each run of three words of the prose, except those that echo the URL."""
    prose = wording.prose
    own = ~np.isin(prose, wording.echoes)
    first, second = _PHRASE_MULTIPLIERS
    phrases: Hashes = prose[:-2] * first + prose[1:-1] * second + prose[2:]
    return phrases[own[:-2] & own[1:-1] & own[2:]]


class Sieve:
    """Remembers hashes in fixed room. When it is crowded it forgets, so it errs towards calling a thing new."""

    SLOTS = 2**18

    def __init__(self) -> None:
        self._slots = np.zeros(self.SLOTS, np.uint32)

    def count_new(self, found: Hashes) -> int:
        return len(set(found[self._slots[found % self.SLOTS] != found].tolist()))

    def add(self, found: Hashes) -> int:
        """Returns how many of them were new."""
        new = self.count_new(found)
        self._slots[found % self.SLOTS] = found
        return new
