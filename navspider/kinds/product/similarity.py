"""Compares and tidies short texts."""

from functools import lru_cache
from html import unescape

from navspider.page.tokens import KANA_AND_HAN, THAI_AND_LAO, all_words

# Longer than any real name or title; the rest of a runaway heading tells nothing more.
MAX_COMPARED = 400


def tidy(text: str) -> str:
    return " ".join((unescape(text) if "&" in text and "://" not in text else text).split())


def word_set(text: str) -> frozenset[str]:
    return _word_set(text[:MAX_COMPARED])


@lru_cache(maxsize=512)
def _word_set(text: str) -> frozenset[str]:
    return frozenset(all_words(text, THAI_AND_LAO + KANA_AND_HAN))


def overlap(one: str, other: str) -> float:
    """From 0 for no common word to 1 for the same words."""
    ones, others = word_set(one), word_set(other)
    return 2 * len(ones & others) / (len(ones) + len(others)) if ones and others else 0.0


def share_in(part: str, whole: str) -> float:
    parts = word_set(part)
    return len(parts & word_set(whole)) / len(parts) if parts else 0.0
