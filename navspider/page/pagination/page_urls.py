"""Which page of which list a URL shows."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from navspider.page import Link, Node, Page
from navspider.page.urls import site_of
from navspider.words import words

# What a page number and its name add to a URL: `/page/123/`, `&pagenumber=12`.
MAX_PAGE_PART = 16

_TOKENS = re.compile(r"[^\W\d_]+|\d+")
_NUMBERS = re.compile(r"\d{1,18}")
_SESSION = re.compile(r"\b(?:\w+=)?[0-9a-f]{26,}\b")
_SESSION_PARAMETER = re.compile(r"(?<=[?&;])(?:s|sid|\w*sess\w*)=[0-9a-z]{20,}(?:[&;]|$)", re.I)
_FIRST_PAGE = re.compile(r"[?&;]page=1$")
# These say nothing about which list is shown.
_FILLERS = frozenset({"http", "https", "www", "index", "html", "htm", "php", "amp"})

_ONE_COUNT = re.compile(r"[?&;][a-z_]+=\d+")
_NO_PAGE_WORDS = ("action_commands", "action_verbs", "action_weak_verbs", "pager_parts")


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


def listing_url(page: Page) -> str:
    """A link to one post does not say on which page it is, but the canonical may."""
    canonical = page.canonical
    return canonical if canonical and paging_of(canonical).word and not paging_of(page.url).word else page.url


def is_same_list(page: Page, url: str) -> bool:
    """Apart from the page, the URL says all that this page's says, or differs from it in one number."""
    there = paging_of(url)
    for own in filter(None, (page.url, page.canonical)):
        here = paging_of(own).rest
        added, dropped = there.rest - here, here - there.rest
        if there.word:
            if not added or (not dropped and url.partition("?")[0] == own.partition("?")[0]):
                return True
        elif len(added) <= 1 and len(dropped) <= 1 and all(map(str.isdigit, added | dropped)):
            return True
        if url.startswith(own) and _ONE_COUNT.fullmatch(url, len(own)):
            return True
    return False


def is_page_of_list(page: Page, url: str) -> bool:
    """Whether an arrow with no numbers beside it stays in this list: "next" also leads to the next article."""
    here, there = paging_of(listing_url(page)), paging_of(url)
    if not there.word:
        return bool(here.word) and here.word != "p" and there.rest == here.rest
    if there.word == "p" and (there.value is None or abs(there.value - (here.value or 1)) > 1):
        return False
    return is_same_list(page, url) or (there.value is None and len(there.word) > 2 and here.rest <= there.rest)


def is_safe_to_request(page: Page, url: str) -> bool:
    """A button may do anything. Its URL must stay on the site, and add no word for an action or a script's data."""
    added = paging_of(url).rest - paging_of(page.url).rest
    return site_of(url) == site_of(page.url) and all(added.isdisjoint(words(name)) for name in _NO_PAGE_WORDS)


class PageLink(NamedTuple):
    url: str
    number: int | None
    node: Node


def adjacent_page_links(page: Page, links: list[Link]) -> Iterator[tuple[Link, int]]:
    """Links to this very address with a page number that is one more or one less, however they are labelled."""
    here, size = paging_of(page.url), len(page.url)
    stem = page.url[: max(0, size - MAX_PAGE_PART)]
    for link in links:
        if abs(len(link.url) - size) <= MAX_PAGE_PART and link.url.startswith(stem) and link.url != page.url:
            there = paging_of(link.url)
            # Shorter names, such as `p`, also number posts and products.
            if len(there.word) > 3 and there.value and there.rest == here.rest and here.word in ("", there.word):
                step = there.value - (1 if here.value is None else here.value)
                if abs(step) == 1:
                    yield link, step
