"""The part of a URL that says which page of a list it shows."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from navspider.words import words

_TOKENS = re.compile(r"[^\W\d_]+|\d+")
_NUMBERS = re.compile(r"\d{1,18}")
_SESSION = re.compile(r"\b(?:\w+=)?[0-9a-f]{26,}\b")
_SESSION_PARAMETER = re.compile(r"(?<=[?&;])(?:s|sid|\w*sess\w*)=[0-9a-z]{20,}(?:[&;]|$)", re.I)
_FIRST_PAGE = re.compile(r"[?&;]page=1$")
# These say nothing about which list is shown.
_FILLERS = frozenset({"http", "https", "www", "index", "html", "htm", "php", "amp"})


class Paging(NamedTuple):
    rest: frozenset[str]  # the URL's other words and numbers
    word: str  # `page`, `start`, ... or nothing
    value: int | None  # None for a cursor


@cache
def _parameter() -> re.Pattern[str]:
    names = "|".join(sorted(words("pager_parameters"), key=lambda name: (-len(name), name)))
    return re.compile(rf"(?<=[?&;/_,.:-])({names})(?:(?:_\d)?=([^&;]*)|[/_:-]?(\d+)(?=$|[/?&;.]))")


@lru_cache(maxsize=2_000)
def paging_of(url: str) -> Paging:
    url = _SESSION.sub("", url.lower())
    word, value = "", None
    if found := list(_parameter().finditer(url)):
        # `p` names products and posts as well, so any other word goes first.
        match = max(found, key=lambda match: (match[1] != "p", match.start()))
        word, written = match[1], match[2] or match[3] or ""
        value = int(written) if _NUMBERS.fullmatch(written) else None
        url = f"{url[: match.start()]} {url[match.end() :]}"
    return Paging(frozenset(_TOKENS.findall(url)) - _FILLERS, word, value)


def shape_of(url: str) -> str:
    return _NUMBERS.sub("0", url)


def numbers_in(url: str) -> list[int]:
    return [int(digits) for digits in _NUMBERS.findall(url)]


def page_number(url: str, numbered: dict[int, str]) -> int | None:
    """The number of a page, worked out from how the URLs of its numbered siblings count."""
    shape = shape_of(url)
    known = [(number, numbers_in(other)) for number, other in numbered.items() if shape_of(other) == shape]
    if len(known) < 2:
        return None
    (low, at_low), (high, at_high) = min(known), max(known)
    found = set()
    for value, start, end in zip(numbers_in(url), at_low, at_high, strict=True):
        if start != end:
            steps, remainder = divmod((value - start) * (high - low), end - start)
            found.add(0 if remainder else low + steps)
        elif value != start:
            return None
    return found.pop() if len(found) == 1 and min(found) > 0 else None


def without_session(url: str) -> str:
    return _SESSION_PARAMETER.sub("", url).rstrip("?&;")


def without_first_page(url: str) -> str:
    return _FIRST_PAGE.sub("", url)


def without_tokens(url: str) -> str:
    """For comparing only: without sessions, form keys and whatever else looks like a random token."""
    return _SESSION.sub("", without_session(url))
