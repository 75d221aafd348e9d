"""A URL taken apart, and the pattern that it shares with URLs of the same purpose."""

import re
from functools import lru_cache
from typing import NamedTuple

from navspider.page.urls import origin_of
from navspider.words import words

_DIGITS = re.compile(r"\d+")
_NAME = re.compile(r"[a-z]{1,20}(?:[-_./][a-z]{1,20}){0,2}")
_SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi", ".cfm", ".pl", ".do")
# Deeper folders are named after content rather than after their purpose.
NAMED_FOLDERS = 2


class Address(NamedTuple):
    path: str
    segments: list[str]
    query: list[tuple[str, str]]
    pattern: str

    @property
    def language(self) -> str | None:
        """The language that the URL asks for, as two letters."""
        asked = [value for key, value in self.query if key in ("lang", "language", "locale", "hl")]
        tag = (asked or self.segments or [""])[0].lower()
        return tag[:2] if tag[2:3] in "-_" and len(tag) in (2, 5) and tag[:2] in words("languages") else None


@lru_cache(maxsize=2_000)
def address_of(url: str) -> Address:
    path, _, query = url[len(origin_of(url)) :].partition("?")
    if query.startswith("/"):
        # index.php?/topic/5/ is a path in all but name.
        route, _, query = query.partition("&")
        path += route
    segments = [segment for segment in path.split("/") if segment]
    pairs = [pair.partition("=")[::2] for pair in query.replace(";", "&").split("&") if pair] if query else []
    return Address(path, segments, pairs, _path_pattern(segments) + _query_pattern(pairs))


def _path_pattern(segments: list[str]) -> str:
    if not segments:
        return "/"
    *folders, last = segments
    parts = [_folder(folder, position < NAMED_FOLDERS) for position, folder in enumerate(folders)]
    stem, dot, ending = last.rpartition(".")
    if last.endswith(_SCRIPTS):
        parts.append(_DIGITS.sub("N", last))
    elif dot and len(ending) <= 4 and ending.isalpha():
        parts.append(f"{'N' if stem.isdigit() else '*'}.{ending}")
    else:
        parts.append("N" if last.isdigit() else "*")
    return "/" + "/".join(parts)


@lru_cache(maxsize=5_000)
def _folder(folder: str, named: bool) -> str:
    if folder.isdigit():
        return "N"
    return folder if folder == "page" or (named and folder.count("-") < 2 and _NAME.fullmatch(folder)) else "*"


def _query_pattern(pairs: list[tuple[str, str]]) -> str:
    if not pairs:
        return ""
    routing = words("routing_keys")
    parts = {f"{key}={value}" if key in routing and _NAME.fullmatch(value) else _key(key) for key, value in pairs}
    return "?" + "&".join(sorted(parts))


@lru_cache(maxsize=5_000)
def _key(key: str) -> str:
    return _DIGITS.sub("N", key)[:30]


def is_dispatcher(address: Address) -> bool:
    """The path says nothing: the query chooses the page."""
    return len(address.segments) <= bool(address.language) or address.path.endswith(_SCRIPTS)


def is_variant(address: Address, of: Address) -> bool:
    """The same page with more asked of it: a sort order, a filter, a print view."""
    if address.path != of.path or not address.query:
        return False
    if not of.query:
        return not is_dispatcher(of)
    lost = len(set(of.query) - set(address.query))
    return lost == 0 or (lost < len(of.query) < len(address.query) and address.query[0] == of.query[0] and lost == 1)
