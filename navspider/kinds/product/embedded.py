"""Finds a product's data in a page's scripts."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from navspider.kinds.product.name import product_name
from navspider.page import Page, per_page
from navspider.page.structured_json import DECODER

# A page's own product comes first among the few that its scripts describe.
MAX_MENTIONS = 6
# Further from the product's name than this, a value in a script is another thing's.
MAX_DISTANCE = 2_000
_PLAIN_RUN = re.compile(r"[A-Za-z0-9 .,-]+")


@per_page
def scripts(page: Page) -> list[str]:
    return [script.text or "" for script in page.scripts if "ld+json" not in script.get("type", "")]


def near_name(page: Page, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The pattern's matches in scripts around the product's name, the closest first."""
    for script, at in _mentions(page):
        matches = pattern.finditer(script, max(0, at - MAX_DISTANCE), at + MAX_DISTANCE)
        yield from sorted(matches, key=lambda match: max(match.start() - at, 3 * (at - match.start())))


def _mentions(page: Page) -> Iterator[tuple[str, int]]:
    """Scripts that mention the product's name, each with the place."""
    name = product_name(page) or ""
    # Quotes, slashes and other scripts' letters are escaped in many ways; a long plain stretch never is.
    plain = max(_PLAIN_RUN.findall(name), key=len, default="").strip()
    spellings = [plain] if len(plain) * 2 > len(name) else [name, json.dumps(name)[1:-1]] if name else []
    mentions = ((script, at) for script in scripts(page) for spelling in spellings for at in _places(spelling, script))
    return islice(mentions, MAX_MENTIONS)


def _places(part: str, text: str) -> Iterator[int]:
    """A pattern would have to be compiled for each product."""
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + len(part))


def json_at(text: str, start: int = 0) -> Any:
    """The JSON value that starts there, or None."""
    try:
        return DECODER.raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        return None
