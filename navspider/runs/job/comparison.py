"""Tells a real change to a record from another spelling of the same thing."""

import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from navspider.items import Record, is_filled, own_fields
from navspider.words import words

# Our own estimates and counts, which move without the site changing; and why a fetch failed.
NOT_COMPARED = ("probability", "pages", "complete", "page_type", "error")

_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)$", re.IGNORECASE)
_TOKEN = re.compile(r"(?=.*\d)[\w=~%.-]{16,}|1\d{9}(?:\d{3})?|s--.+--|version\d+|v\d{5,}")
_TOKEN_NAME = re.compile(r"token|sig|expir|^(?:v|t|ts|cb|_|sid|hash)$", re.IGNORECASE)


def differences(old: Record, new: Record) -> Record:
    """The old values of the fields that changed."""
    changed = {}
    for name, value in own_fields(new).items():
        before = old.get(name)
        if before == value or name in NOT_COMPARED:
            continue
        if name == "breadcrumbs" and old["url"] != new["url"]:  # they follow the path by which it was reached
            continue
        if _essence(name, before) != _essence(name, value):
            changed[name] = before
    return changed


def _essence(name: str, value: Any) -> Any:
    if not is_filled(value):
        return None
    if name == "posts":
        # A relative date resolves to another time at each fetch, and a post's URL moves when earlier ones are deleted.
        return [(post.get("author"), _essence("text", post.get("text"))) for post in value]
    if isinstance(value, dict):
        return sorted((key, repr(inner)) for key, part in value.items() if (inner := _essence(key, part)) is not None)
    if isinstance(value, list):
        parts = [_essence(name, part) for part in value]
        return sorted(parts, key=repr) if name == "variants" else parts
    return _READERS.get(name, _text)(str(value))


def _amount(text: str) -> Decimal | str:
    try:
        return Decimal(text).normalize()
    except InvalidOperation:
        return text


def _image(url: str) -> object:
    """Without the CDN's host, signatures and cache breakers."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    *folders, file = parts.path.split("/")
    query = [] if _IMAGE_FILE.search(file) else parse_qsl(parts.query)
    return (
        [folder for folder in folders if not _TOKEN.fullmatch(folder)],
        file,
        sorted(pair for pair in query if not _TOKEN_NAME.search(pair[0])),
    )


def _text(text: str) -> str:
    return _relative_time().sub("(when)", " ".join(text.split()))


@cache
def _relative_time() -> re.Pattern[str]:
    phrases = sorted(words("relative_times"), key=len, reverse=True)
    return re.compile("|".join(map(_phrase_pattern, phrases)), re.IGNORECASE)


def _phrase_pattern(phrase: str) -> str:
    pattern = re.escape(phrase).replace("@", r"(?:\d+|an?|one) ?\w{1,12}")
    return pattern if phrase[-1] >= "\u3000" else rf"\b{pattern}\b"  # no spaces stand between CJK words


_READERS: dict[str, Callable[[str], object]] = {"price": _amount, "regular_price": _amount, "image": _image}
