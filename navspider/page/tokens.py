"""Splits text into words, in any script."""

import re
from functools import cache

_ASCII_WORD = re.compile(r"[a-z0-9]+")
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_WORDS = re.compile(r"[\W_]+")
# Scripts that are written without spaces.
KANA_AND_HAN = "\u3040-\u9fff"
THAI_AND_LAO = "\u0e00-\u0eff"


def all_words(text: str, unspaced: str = KANA_AND_HAN) -> list[str]:
    """In lower case, numbers included. Each character of the `unspaced` scripts stands for a word."""
    # The simplest pattern that fits the text is several times quicker.
    pattern = _ASCII_WORD if text.isascii() else _WORD if _is_spaced(text) else _any_word(unspaced)
    return pattern.findall(text.lower())


def run_together(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return _BETWEEN_WORDS.sub("", text.lower())


def _is_spaced(text: str) -> bool:
    """In UTF-8, only these bytes lead the characters of the unspaced scripts."""
    encoded = text.encode("utf-8", "replace")
    return not any(lead in encoded for lead in b"\xe0\xe3\xe4\xe5\xe6\xe7\xe8\xe9")


@cache
def _any_word(unspaced: str) -> re.Pattern[str]:
    return re.compile(rf"[{unspaced}]|[^\W_{unspaced}]+")
