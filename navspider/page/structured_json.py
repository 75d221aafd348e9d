"""Reads JSON-LD as shops really write it."""

import json
import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from navspider.page.page import Page, per_page

# Real markup nests about six deep. The limit keeps every later walk far from Python's recursion limit.
MAX_DEPTH = 24
# Enough for product -> offer -> price specification; following more only copies the site's own description around.
MAX_REFERENCE_HOPS = 2
# References may multiply a small page into a huge one, so the values that they copy are limited.
MAX_COPIED_VALUES = 20_000

# NaN and Infinity are not JSON, and no store would take them.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# Few sites need a repair, so these patterns are left to `re` to compile on first use.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENTS = rf"(?s)({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)|<!--|-->|<!\[CDATA\[|\]\]>"
_STRAY_COMMAS = rf"(?s)({_STRING})|,(?=\s*[,}}\]])"
_MISSING_VALUES = rf"(?s)({_STRING})|:(?=\s*[,}}])"
_LEADING_ZEROS = rf"(?s)({_STRING})|(?<![\d.])(0\d+)"
_MISSING_COMMAS = r'(["\d}\]])([ \t\r]*+\n\s*+["{])'
_BAD_ESCAPES = r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\'
# A string ends at the first quote that JSON's punctuation follows; quotes before that are inches or speech.
_LOOSE_STRING = r'(?s)"((?:[^"\\]|\\.|"(?!\s*+(?:[:}\]]|,\s*+["{\[}\]]|\Z)))*+)"?'
_BARE_QUOTE = r'(?s)(\\.)|"'
_OPENING = re.compile(r"[{\[]")


@per_page
def json_ld(page: Page) -> list[dict[str, Any]]:
    blocks = [lenient_json(script.text or "") for script in page.scripts if "ld+json" in script.get("type", "").lower()]
    found = list(_top_level(blocks, 0))
    return list(_References(found).resolved(found))


def lenient_json(text: str) -> list[Any]:
    """The objects and arrays that follow one another in the text; none if they are beyond repair."""
    for attempt in _repairs(text):
        values, end = [], 0
        try:
            while opening := _OPENING.search(attempt, end):
                value, end = DECODER.raw_decode(attempt, opening.start())
                values.append(value)
        except (ValueError, RecursionError):
            pass
        if values:
            return values
    return []


def _repairs(text: str) -> Iterator[str]:
    yield text
    if '"' not in text:
        yield (text := unescape(text))
    text = re.sub(_BAD_ESCAPES, r"\1", re.sub(_COMMENTS, r"\1", text))
    text = re.sub(_MISSING_VALUES, lambda match: match[1] or ":null", text)
    text = re.sub(_LEADING_ZEROS, lambda match: match[1] or f'"{match[2]}"', text)
    yield (text := re.sub(_STRAY_COMMAS, r"\1", text))
    yield (text := re.sub(_MISSING_COMMAS, r"\1,\2", text))
    yield re.sub(
        _LOOSE_STRING, lambda string: '"' + re.sub(_BARE_QUOTE, lambda m: m[1] or '\\"', string[1]) + '"', text
    )


def _top_level(value: object, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(value, list) and depth < MAX_DEPTH:
        for part in value:
            yield from _top_level(part, depth + 1)
    elif isinstance(value, dict):
        if "@type" in value:
            yield value
        yield from _top_level(value.get("@graph"), depth + 1)


class _References:
    def __init__(self, things: list[dict[str, Any]]) -> None:
        self.by_id = {thing["@id"]: thing for thing in reversed(things) if isinstance(thing.get("@id"), str)}
        self.copies_left = MAX_COPIED_VALUES

    def resolved(self, value: Any, depth: int = 0, hops: int = 0) -> Any:
        """A copy with references filled in and HTML entities read."""
        self.copies_left -= hops > 0
        if isinstance(value, str):
            return unescape(value) if "&" in value and not value.startswith(("http", "/")) else value
        if not isinstance(value, (dict, list)):
            return value
        if depth > MAX_DEPTH:
            return None
        if isinstance(value, list):
            return [self.resolved(part, depth + 1, hops) for part in value]
        if value.keys() <= {"@id", "@type"} and hops < MAX_REFERENCE_HOPS and self.copies_left > 0:
            value, hops = self.by_id.get(str(value.get("@id")), value), hops + 1
        return {
            key: self.resolved(part, depth + 1, hops)
            for key, part in value.items()
            if key not in ("@context", "@graph")
        }
