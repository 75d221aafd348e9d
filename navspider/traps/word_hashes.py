"""A page's words as numbers, and a memory of those that a site has used."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple
from urllib.parse import unquote_plus
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from navspider.page.boilerplate import MAX_TEXT, plain_words, without_echoes
from navspider.page.url_parts import split_url

Hashes = NDArray[np.uint32]

# It starts with the digit, and only then looks behind it: the regex engine then skips other characters unread.
_DECIMAL = re.compile(r"\d(?<![\d.]\d)\d*[.,]\d+(?![\d.])")
_PHRASE_MULTIPLIERS = np.uint32(0x9E3779B1), np.uint32(0x85EBCA77)


class PageWords(NamedTuple):
    prose: Hashes  # the words outside links, in order and without numbers
    words: Hashes  # those of links as well
    echoes: Hashes  # the words of the page's own URL


def hashes(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(crc32, map(str.encode, texts, repeat("utf-8"), repeat("replace"))), np.uint32)


def not_among(found: Hashes, others: Hashes) -> NDArray[np.bool_]:
    """For a few `others`, this is quicker than `np.isin`."""
    return np.asarray((others[:, None] != found).all(axis=0))


def distinct(found: Hashes) -> Hashes:
    """In order. `np.unique` would import numpy's masked arrays."""
    ordered = np.sort(found)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def page_words(url: str, prose: list[str], pieces: list[str]) -> PageWords:
    address = split_url(url)
    texts = [without_echoes(" ".join(part)[:MAX_TEXT], url) for part in (prose, pieces)]
    return PageWords(
        *(hashes(plain_words(text)) for text in (*texts, unquote_plus(f"{address.path} {address.query_string}")))
    )


def phrases_of(words: PageWords) -> Hashes:
    """Each run of three words of the prose, except those that echo the URL."""
    own = not_among(words.prose, words.echoes)
    phrases: Hashes = _runs_of_three(words.prose)[own[:-2] & own[1:-1] & own[2:]]
    return phrases


def figures_in(prose: list[str]) -> Hashes:
    """Each run of three measurements. Whole numbers are left out, as dates and counters are made of them."""
    return _runs_of_three(hashes(_DECIMAL.findall(" ".join(prose)[:MAX_TEXT])))


def _runs_of_three(items: Hashes) -> Hashes:
    first, second = _PHRASE_MULTIPLIERS
    runs: Hashes = items[:-2] * first + items[1:-1] * second + items[2:]
    return runs


class SeenHashes:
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
