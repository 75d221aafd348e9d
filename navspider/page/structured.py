"""The schema.org things on a page, in JSON-LD's shape whichever syntax they were written in."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from navspider.page.page import Page, per_page
from navspider.page.structured_inline import microdata, rdfa
from navspider.page.structured_json import json_ld
from navspider.page.tree import Node

Thing = dict[str, Any]


@per_page
def things(page: Page) -> list[Thing]:
    """The top-level things of JSON-LD, microdata and RDFa, as plain JSON data without cycles. URLs are as written."""
    return [*json_ld(page), *microdata(page).things, *rdfa(page).things]


@per_page
def all_things(page: Page) -> list[Thing]:
    """The things and the typed things inside them, each before its parts."""
    found: list[Thing] = []
    _gather(things(page), found)
    return found


def element_of(page: Page, thing: Thing) -> Node | None:
    """The element that a microdata or RDFa thing was written on."""
    element = microdata(page).elements.get(id(thing))
    return rdfa(page).elements.get(id(thing)) if element is None else element


def types_of(thing: object) -> frozenset[str]:
    """In lower case and without the vocabulary: `product` for `https://schema.org/Product`."""
    declared = thing.get("@type") if isinstance(thing, dict) else None
    if isinstance(declared, str):
        return frozenset((term(declared),))
    return frozenset([term(name) for name in listed(declared) if isinstance(name, str)])


@lru_cache(maxsize=1_000)
def term(name: str) -> str:
    """`instock` of `http://schema.org/InStock` or `schema:InStock`."""
    return name.strip().rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2].lower()


def listed(value: object) -> list[Any]:
    """Any property may hold nothing, one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _gather(parts: Iterable[object], found: list[Thing]) -> None:
    for part in parts:
        if isinstance(part, dict):
            if "@type" in part:
                found.append(part)
            _gather(part.values(), found)
        elif isinstance(part, list):
            _gather(part, found)
