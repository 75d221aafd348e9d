"""A URL taken apart as it is spelled: nothing is decoded, so the parts can be put together again."""

import re
from functools import lru_cache
from typing import NamedTuple

from navspider.page.urls import origin_of

_TOKEN = re.compile(r"(?:[\w=,.~()-]|%[0-9A-F]{2}){8,}", re.ASCII)
_UUID_OR_HEX = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,}", re.I)
_CHANGE_OF_CLASS = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
# Names and model numbers change between letters, capitals and digits less often than random strings do.
_MIN_CHANGES = 3
_CHARACTERS_PER_CHANGE = 6


class SplitUrl(NamedTuple):
    origin: str
    path: str
    segments: tuple[str, ...]  # without empty ones
    pairs: tuple[tuple[str, str], ...]
    query: str  # the pairs, put together again

    @property
    def names(self) -> list[str]:
        return sorted({name for name, _ in self.pairs})


@lru_cache(maxsize=2_000)
def split_url(url: str) -> SplitUrl:
    location, _, query = url.partition("?")
    origin = origin_of(location)
    path = location[len(origin) :] or "/"
    # Some forum software separates parameters with semicolons.
    pairs = tuple([part.partition("=")[::2] for part in query.replace(";", "&").split("&") if part]) if query else ()
    return SplitUrl(origin, path, tuple(filter(None, path.split("/"))), pairs, "&".join(map("=".join, pairs)))


@lru_cache(maxsize=5_000)
def is_token(value: str) -> bool:
    """Whether it looks drawn at random: a session id, a hash, a signature."""
    if not _TOKEN.fullmatch(value):
        return False
    changes = len(_CHANGE_OF_CLASS.findall(_ESCAPE.sub("-", value)))
    return bool(_UUID_OR_HEX.fullmatch(value)) or changes >= max(_MIN_CHANGES, len(value) / _CHARACTERS_PER_CHANGE)
