"""A page's words as numbers, and a memory of those that a site has used."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple
from urllib.parse import unquote_plus
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from navspider.page.tokens import all_words
from navspider.traps.split_url import is_token, split_url

Hashes = NDArray[np.uint32]

# Enough to know a page by; it bounds the time spent on a huge one.
MAX_CHARACTERS = 30_000
# These start with the digit, and only then look behind it: the regex engine then skips other characters unread.
_CLOCK = re.compile(r"\d(?<!\w\d)(?:\d?:\d\d:\d\d(?:\.\d+)?|\d*\.\d{3,} ?(?:s|sec|seconds|ms)\b)")
# Most texts have neither, and a pattern that starts with a plain character is ten times quicker still.
_SECONDS, _MILLISECONDS = re.compile(r":\d\d:"), re.compile(r"\.\d\d\d")
_DECIMAL = re.compile(r"\d(?<![\d.]\d)\d*[.,]\d+(?![\d.])")
_PHRASE_MULTIPLIERS = np.uint32(0x9E3779B1), np.uint32(0x85EBCA77)


class Wording(NamedTuple):
    prose: Hashes  # the words outside links, in order and without numbers
    words: Hashes  # those of links as well
    echoes: Hashes  # the words of the page's own URL


def plain_words(text: str) -> list[str]:
    """Without numbers and codes."""
    return list(filter(str.isalpha, all_words(text)))


def hashes(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(crc32, map(str.encode, texts, repeat("utf-8"), repeat("replace"))), np.uint32)


def not_among(found: Hashes, others: Hashes) -> NDArray[np.bool_]:
    """For a few `others`, this is quicker than `np.isin`."""
    return np.asarray((others[:, None] != found).all(axis=0))


def distinct(found: Hashes) -> Hashes:
    """In order. `np.unique` would import numpy's masked arrays."""
    ordered = np.sort(found)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def without_echoes(text: str, url: str) -> str:
    """Without what differs between two copies of a page: its own address, its tokens, the time of day."""
    address = split_url(url)
    parts = (*address.segments, *(value for _, value in address.pairs))
    echoes = [url, address.path, *(part for part in parts if is_token(part))]
    for echo in echoes:
        if len(echo) > 1:
            text = text.replace(echo, "").replace(unquote_plus(echo), "")
    return _CLOCK.sub("", text) if _SECONDS.search(text) or _MILLISECONDS.search(text) else text


def wording_of(url: str, prose: list[str], pieces: list[str]) -> Wording:
    address = split_url(url)
    texts = [without_echoes(" ".join(part)[:MAX_CHARACTERS], url) for part in (prose, pieces)]
    return Wording(*(hashes(plain_words(text)) for text in (*texts, unquote_plus(f"{address.path} {address.query}"))))


def phrases_of(wording: Wording) -> Hashes:
    """Each run of three words of the prose, except those that echo the URL."""
    own = not_among(wording.prose, wording.echoes)
    phrases: Hashes = _runs_of_three(wording.prose)[own[:-2] & own[1:-1] & own[2:]]
    return phrases


def figures_in(prose: list[str]) -> Hashes:
    """Each run of three measurements. Whole numbers are left out, as dates and counters are made of them."""
    return _runs_of_three(hashes(_DECIMAL.findall(" ".join(prose)[:MAX_CHARACTERS])))


def _runs_of_three(items: Hashes) -> Hashes:
    first, second = _PHRASE_MULTIPLIERS
    runs: Hashes = items[:-2] * first + items[1:-1] * second + items[2:]
    return runs


class Sieve:
    """Remembers hashes in fixed room. When it is crowded it forgets, so it errs towards calling a thing new."""

    SLOTS = 2**18

    def __init__(self) -> None:
        self._slots = np.zeros(self.SLOTS, np.uint32)

    def add(self, found: Hashes) -> int:
        """Returns how many of them were new."""
        # Each has two slots, or two words that share one would be new by turns for ever.
        slots, low, high = self._slots, found % self.SLOTS, found // (2**32 // self.SLOTS)
        new = (slots[low] != found) & (slots[high] != found)
        slots[np.where(slots[low] == 0, low, high)[new]] = found[new]
        return len(set(found[new].tolist()))
