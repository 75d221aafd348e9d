"""Reads "Page 2 of 9", in any language."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from navspider.page import Node, Page, per_page, text_of
from navspider.page.pagination.labels import (
    PAGER_NAME,
    is_beside_pictures,
    is_for_scrolling,
    is_in_gallery,
    is_in_pager,
    labelled_step,
    names_of,
    shown_number,
)
from navspider.page.pagination.page_urls import numbers_in, paging_of
from navspider.page.tree import lineage, raw_text
from navspider.words import words

# Room for the word for "page", or for an arrow's label, on either side of the numbers.
REACH = 24
# Each is looked up in the tree. A page with more is a document about pages.
MAX_COUNTS = 6
# "Showing 1 to 12 of 36 products, page 1 of 3", or a heading; longer texts are prose.
MAX_OWN_TEXT = 160
# "1 / 3" with its arrows' labels.
MAX_BAR_TEXT = 80

_REST_OF_NUMBER = r"(?:\d{0,2}(?:[,.]\d{3})+|\d{0,5}+)"
# Not a part of a date, a price, a range or a row of page sizes. It starts with a digit, to be searched for quickly.
_PAIR = re.compile(
    rf"(\d(?<![\d/–-]\d)(?<!\d[.,]\d){_REST_OF_NUMBER})(?=(\D{{1,20}}+)(\d{_REST_OF_NUMBER})(?![.,]?\d| ?/ ?\d))"
)
_MARKS = re.compile(r"[\s.,:;()，：、（）/／]+")
_NAMED_PAGERS = etree.XPath(
    " | ".join(
        f"descendant::*/@{name}[contains(., 'pag') or contains(., 'Pag')]/.." for name in ("class", "id", "aria-label")
    )
)
_PAGE_SIZE = re.compile(r"(?:\b(?:per|pro|par|por|na|на)|每)\s*$")


class PageCount(NamedTuple):
    current: int
    last: int
    wording: str  # as in the page's text


@per_page
def stated_pages(page: Page) -> PageCount | None:
    """Where the page says that it is one of several."""
    stated = page_count_in(page, page.text)
    return stated if stated and stated.last > 1 else None


def page_count_in(page: Page, text: str) -> PageCount | None:
    """Also "Page 1 of 1". `text` is the page's, or the part of it that counts."""
    pairs = list(_pairs(text))
    for stated in islice((stated for stated, named in pairs if named), MAX_COUNTS):
        if any(_is_label(node) and not is_in_gallery(node) for node in _elements_showing(page.body, stated.wording)):
            return stated
    # A bare "12 of 36" counts items, unless this is a later page.
    is_later = bool(paging_of(page.url).word)
    bare = [one for one, named in pairs if not named and (is_later or one.current in (1, *numbers_in(page.url)))]
    titled = (stated for stated, named in _pairs(page.title) if named)
    return _around_a_field(page) or _without_noun(page, text, bare) or next(titled, None)


def names_pages(text: str) -> bool:
    return bool(_noun().search(text.lower()))


@cache
def _noun() -> re.Pattern[str]:
    """Scripts from Thai on are written without spaces."""
    nouns = sorted(words("pager_nouns"), key=lambda noun: (-len(noun), noun))
    spaced = "|".join(noun for noun in nouns if noun < "\u0e00")
    return re.compile("|".join([rf"(?<![^\W\d])(?:{spaced})(?![^\W\d])", *(n for n in nouns if n >= "\u0e00")]))


def _pairs(text: str) -> Iterator[tuple[PageCount, bool]]:
    """Each "2 of 9" and "2 / 9", and whether the word for "page" goes with it."""
    for match in _PAIR.finditer(text):
        order, named = _read_connector(match[2])
        if order:
            current, last = (int(re.sub("[,.]", "", number)) for number in (match[1], match[3])[::order])
            start, end = match.start(), match.end(3)
            before, after = text[max(0, start - REACH) : start].lower(), text[end : end + REACH].lower()
            if 1 <= current <= last and not before.endswith(("- ", "– ", "/ ")):
                lead = _noun_before(before)
                yield PageCount(current, last, text[start - lead : end]), named or lead > 0 or _has_noun_after(after)


@lru_cache(maxsize=5_000)
def _read_connector(between: str) -> tuple[int, bool]:
    """Of the text between two numbers: 1 if the total comes second, -1 if first, else 0; and whether it says "page"."""
    rest, nouns = _noun().subn(" ", between.lower())
    word = _MARKS.sub(" ", rest).strip()
    if word in words("pager_totals") or (not word and between.rstrip()[-1:] in ("/", "／")):
        return 1, nouns > 0
    return (-1, True) if nouns and f"<{word}" in words("pager_totals") else (0, False)


def _noun_before(before: str) -> int:
    """How far back it starts, or 0."""
    noun = next((noun for noun in _noun().finditer(before) if not before[noun.end() :].strip(" .:：#")), None)
    return len(before) - noun.start() if noun and not _PAGE_SIZE.search(before, 0, noun.start()) else 0


def _has_noun_after(after: str) -> bool:
    """As in "1 of 3 pages", but neither "a 1/2 page advert" nor "12 of 36. Page 1"."""
    noun = _noun().match(after.lstrip())
    return noun is not None and noun[0] != "page" and not noun.string[noun.end() :].lstrip(" :")[:1].isdigit()


def _elements_showing(node: Node, wording: str) -> Iterator[Node]:
    """The smallest elements that show the wording."""
    holders = [node]
    while holders:
        node = holders.pop()
        inner = [child for child in node if child.tag not in ("script", "template") and _shows(child, wording)]
        holders += inner[:MAX_COUNTS]
        if not inner:
            yield node


def _shows(node: Node, wording: str) -> bool:
    """Its longest word is looked for first, in the text that is cheap to get."""
    return max(wording.split(), key=len) in raw_text(node) and wording in text_of(node)


def _own_text(node: Node) -> str:
    return " ".join(" ".join([node.text or "", *(child.tail or "" for child in node)]).split())


def _is_label(node: Node) -> bool:
    return len(_own_text(node)) <= MAX_OWN_TEXT


def _around_a_field(page: Page) -> PageCount | None:
    """The current page's number may be in a drop-down list or a box: "Page [2] of 9"."""
    for field in page.tagged_in_body("select", "input"):
        if not (number := shown_number(field)):
            continue
        for node in lineage(field, 2):
            before, after = node.getprevious(), node.getnext()
            lead = next(node.iterancestors()).text if before is None else f"{text_of(before)} {before.tail or ''}"
            rest = f"{node.tail or ''} {'' if after is None else text_of(after)}"
            lead = re.split(r"\d", (lead or "").rstrip()[-REACH:])[-1]
            text = " ".join(f"{lead} {number} {rest.lstrip()[:REACH]}".split())
            for stated, named in _pairs(text):
                if stated.current == number and (named or is_in_pager(field)) and not is_in_gallery(field):
                    return stated
    return None


def _without_noun(page: Page, text: str, pairs: list[PageCount]) -> PageCount | None:
    """Without the word for "page", it must stand in a pager or before an arrow, and count no pictures."""
    if not pairs:
        return None
    bars = [node for node in _NAMED_PAGERS(page.body) if PAGER_NAME.search(names_of(node))]
    for stated in pairs[: MAX_COUNTS**2]:
        onward = text.partition(f"{stated.wording} ")[2][:REACH].partition(" ")[0]
        for bar in [page.body] if labelled_step(onward) == 1 else bars:
            for node in _elements_showing(bar, stated.wording) if _shows(bar, stated.wording) else ():
                if _counts_pages(node, stated):
                    return stated
    return None


def _counts_pages(node: Node, stated: PageCount) -> bool:
    """In "12 of 36 products" and "Showing 12 of 36", other words say what is counted."""
    text = text_of(node)
    labels = text.replace(stated.wording, " ").split()
    is_plain = len(text) <= MAX_BAR_TEXT and all(labelled_step(label) or not label.isalpha() for label in labels)
    return is_plain and not is_in_gallery(node) and not is_beside_pictures(node) and not is_for_scrolling(node)
