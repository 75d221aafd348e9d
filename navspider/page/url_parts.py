"""Takes a URL apart, and names the URLs that are like it.

Nothing is decoded, so the parts can be put together again. There are two names, and saved state holds both:
the coarse `pattern` (`/shop/N/*.html?sort`) groups links and is an input of the distance model; the finer
shape (`/shop/#/*?sort=*`) knows dates and random tokens, and names traps in reports.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from navspider.page.lazy import lazy
from navspider.page.urls import origin_of
from navspider.words import words

# Deeper folders are named after content rather than after their purpose.
NAMED_FOLDERS = 2
NUMBER = re.compile(r"(%[0-9A-Fa-f]{2})|\d+")
DATE = re.compile(
    r"(?=\d{4})(?:(?<=[/=_-])(?:1[89]|2[01])\d\d(?=(?:[-/_]|%2F)W?\d\d?(?:$|[-/_&.%T])|(?:0[1-9]|1[0-2])(?:[0-3]\d)?(?:$|[/&.]))"
    r"|(?:(?<=year=)|(?<=jahr=)|(?<=[?&]y=))\d{4}(?!\d)|(?<=[=/]\d\d[-./]\d\d[-./])(?:19|2[01])\d\d(?!\d))"
)
_SLUG = re.compile(r"[^\W\d]+[-_+]+[^\W\d]+[-_+]|%")
_ENDING = re.compile(r"\.[a-z]{2,5}$")
_DIGITS = re.compile(r"\d+")
_NAME = re.compile(r"[a-z]{1,20}(?:[-_./][a-z]{1,20}){0,2}")
_SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi", ".cfm", ".pl", ".do")
_TOKEN = re.compile(r"(?:[\w=,.~()-]|%[0-9A-F]{2}){8,}", re.ASCII)
_UUID_OR_HEX = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,}", re.I)
_CHANGE_OF_CLASS = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
# Names and model numbers change between letters, capitals and digits less often than random strings do.
_MIN_CHANGES = 3
_CHARACTERS_PER_CHANGE = 6


@dataclass
class SplitUrl:
    origin: str
    path: str
    segments: tuple[str, ...]  # without empty ones
    query: tuple[tuple[str, str], ...]

    @property
    def query_string(self) -> str:
        return "&".join(map("=".join, self.query))

    @property
    def names(self) -> list[str]:
        return sorted({name for name, _ in self.query})

    @lazy
    def pattern(self) -> str:
        return _path_pattern(self.segments) + _query_pattern(self.query)

    @lazy
    def language(self) -> str | None:
        """The language that the URL asks for, as two letters."""
        asked = [value for key, value in self.query if key in ("lang", "language", "locale", "hl")]
        tag = (asked or self.segments or [""])[0].lower()
        return tag[:2] if tag[2:3] in "-_" and len(tag) in (2, 5) and tag[:2] in words("languages") else None


class Pattern(NamedTuple):
    """In its text, `#` is a number, `*` a segment or a query, and `**` the rest of a path."""

    text: str
    # counter: one number runs. views: one path under many queries. folder: paths that lead to each other.
    # dated: URLs that hold a date. listed: URLs of one shape that are linked from elsewhere.
    sort: Literal["counter", "views", "folder", "dated", "listed"]


ANYWHERE = Pattern("/**", "folder")


@lru_cache(maxsize=2_000)
def split_url(url: str) -> SplitUrl:
    location, _, query = url.partition("?")
    return _split(location, query)


@lru_cache(maxsize=2_000)
def address_of(url: str) -> SplitUrl:
    """As `split_url`, but `index.php?/topic/5/` is read as the path that it stands for."""
    location, _, query = url.partition("?")
    if not query.startswith("/"):
        return split_url(url)
    route, _, query = query.partition("&")
    return _split(location + route, query)


def _split(location: str, query: str) -> SplitUrl:
    origin = origin_of(location)
    path = location[len(origin) :] or "/"
    # Some forum software separates parameters with semicolons.
    pairs = tuple([part.partition("=")[::2] for part in query.replace(";", "&").split("&") if part]) if query else ()
    return SplitUrl(origin, path, tuple(filter(None, path.split("/"))), pairs)


@lru_cache(maxsize=5_000)
def is_token(value: str) -> bool:
    """Whether it looks drawn at random: a session id, a hash, a signature."""
    if not _TOKEN.fullmatch(value):
        return False
    changes = len(_CHANGE_OF_CLASS.findall(_ESCAPE.sub("-", value)))
    return bool(_UUID_OR_HEX.fullmatch(value)) or changes >= max(_MIN_CHANGES, len(value) / _CHARACTERS_PER_CHANGE)


def is_pager(name: str) -> bool:
    return name.lower() in words("pager_parameters")


def is_dispatcher(address: SplitUrl) -> bool:
    """The path says nothing: the query chooses the page."""
    return len(address.segments) <= bool(address.language) or address.path.endswith(_SCRIPTS)


def is_variant(address: SplitUrl, of: SplitUrl) -> bool:
    """The same page with more asked of it: a sort order, a filter, a print view."""
    if address.path != of.path or not address.query:
        return False
    if not of.query:
        return not is_dispatcher(of)
    lost = len(set(of.query) - set(address.query))
    return lost == 0 or (lost < len(of.query) < len(address.query) and address.query[0] == of.query[0] and lost == 1)


def _path_pattern(segments: tuple[str, ...]) -> str:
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


def _query_pattern(pairs: tuple[tuple[str, str], ...]) -> str:
    if not pairs:
        return ""
    routing = words("routing_keys")
    parts = {f"{key}={value}" if key in routing and _NAME.fullmatch(value) else _key(key) for key, value in pairs}
    return "?" + "&".join(sorted(parts))


@lru_cache(maxsize=5_000)
def _key(key: str) -> str:
    return _DIGITS.sub("N", key)[:30]


@lru_cache(maxsize=2_000)
def shape_of(url: str) -> Pattern:
    address = split_url(url)
    if dated := dated_shape(address):
        return dated
    names = [name for name in address.names if name not in words("action_dispatchers")]
    shown = [name for name in names if not is_pager(name)] or names
    query = "&".join([*routes_of(address), *(f"{name}=*" for name in shown)])
    return Pattern(path_shape(address) + (f"?{query}" if query else ""), "listed")


@lru_cache(maxsize=2_000)
def without_numbers(text: str) -> str:
    return NUMBER.sub(lambda match: match[1] or "#", text)


def routes_of(address: SplitUrl) -> list[str]:
    """`route=product/category` is to a script what a path is elsewhere."""
    return sorted(f"{name}={masked(value)}" for name, value in address.query if name in words("action_dispatchers"))


@lru_cache(maxsize=2_000)
def masked(segment: str) -> str:
    return "*" if is_token(segment) else without_numbers(segment)


def path_shape(address: SplitUrl) -> str:
    if not address.segments:
        return "/"
    *folders, last = address.segments
    named = [
        masked(folder) if depth < NAMED_FOLDERS and not _SLUG.search(folder) else "*"
        for depth, folder in enumerate(folders)
    ]
    ending = _ENDING.search(last)
    is_script = address.query and (not folders or (ending and not ending[0].startswith(".htm")))
    return "/".join(["", *named, masked(last) if is_script or last.isdigit() else "*"])


def dated_shape(address: SplitUrl) -> Pattern | None:
    if match := DATE.search(address.path):
        # A date followed by a title is an article's address.
        if _SLUG.search(address.path, match.end()):
            return None
        return Pattern(without_numbers(address.path[: match.start()]) + "DATE**", "dated")
    if address.query and DATE.search(f"?{address.query_string}"):
        return Pattern(f"{path_shape(address)}?{'&'.join([*routes_of(address), 'DATE'])}", "dated")
    return None
