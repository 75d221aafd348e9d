"""Rows of numbered links, and how much each looks like a pager."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from navspider.page.arrows import MAX_LABEL, labelled_step
from navspider.page.links import Link
from navspider.page.page import Page
from navspider.page.paging import page_number, paging_of, shape_of
from navspider.page.same_list import is_same_list, list_address
from navspider.page.tree import Node, text_of
from navspider.page.widgets import PAGER_NAME

# From a number to the bar around it: <ul><li><span><a>, or a row of table cells.
MAX_BAR_DEPTH = 4
# Room for "Page 2 of 9, first, previous, next, last, jump to page", but not for a row of a list.
MAX_BAR_LETTERS = 120
# The current page, "of 12" and a total. A calendar has more.
MAX_UNLINKED_NUMBERS = 5

_NUMBER = re.compile(
    r"[\W_]*(?:(?:page|seite|p[aá]gina|第)\s*)?(?<![#$€£.+-])(\d{1,3}(?:[,.]\d{3})|\d{1,6})[\s\]),|页]*", re.I
)
_DIGITS = re.compile(r"\d+")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CURRENT = re.compile(r"(?<!in)(?<!not_)(?<!un)(?:current|active|selected|highlight)", re.I)


class PageLink(NamedTuple):
    url: str
    number: int | None
    node: Node


@lru_cache(maxsize=5_000)
def read_label(label: str) -> tuple[int, int]:
    """The page number that a label gives, and the step that it names; 0 for neither."""
    if match := _NUMBER.fullmatch(label):
        return int(match[1].replace(",", "").replace(".", "")), 0
    return 0, labelled_step(label)


def numbered_rows(numbered: list[PageLink]) -> dict[Node, list[PageLink]]:
    """Numbered links, by the smallest element in which they stand beside another number."""
    bars: dict[Node, list[PageLink]] = {}
    counts: dict[Node, int] = {}
    for link in numbered:
        for node in islice(link.node.iterancestors(), MAX_BAR_DEPTH):
            if node not in counts:
                text = text_of(node)
                wordy = len(_NOT_LETTERS.sub("", text[:5_000])) > MAX_BAR_LETTERS
                counts[node] = -1 if wordy else len(_DIGITS.findall(text))
            if counts[node] > 1:
                bars.setdefault(node, []).append(link)
            if counts[node] != 1:
                break
    for node in list(bars):  # a scrolling middle part belongs to the bar around it
        outer = next((above for above in islice(node.iterancestors(), 2) if above in bars), None)
        if outer is not None:
            bars[outer] += bars.pop(node)
    return bars


class Bar:
    """A row of numbers. Page sizes, shoe sizes, calendars and the pagers in a board's rows are such rows too."""

    ENOUGH = 3

    def __init__(self, page: Page, node: Node, links: list[PageLink], arrows: list[tuple[Link, int]]) -> None:
        self.page, self.node, self.links, self.arrows = page, node, links, arrows
        self.urls = {link.number: link.url for link in links if link.number}
        self.marked = next((n for n in self._marked_numbers() if self._has_neighbour(n)), None)
        self.own = is_same_list(page, self.urls[max(self.urls)])
        self.current = self.marked or (self._implied_number() if self.own else None)

    def evidence(self) -> float:
        around = [self.node, *islice(self.node.iterancestors(), 2)]
        shapes = {shape_of(url) for number, url in self.urls.items() if number > 1}
        return (
            1.5 * bool(self.marked)
            + 1.5 * self.own
            + 1.0 * bool(paging_of(self.urls[max(self.urls)]).word)
            + 1.0 * any(PAGER_NAME.search(f"{node.get('class')} {node.get('id')}") for node in around)
            + 1.0 * any(link.url in self.urls.values() for link, _ in self.arrows)
            + 0.5 * (1 in (self.current, *self.urls))
            - 2.0 * (len(shapes) > 2)
            - 3.0 * (not self.own and any("none" in node.get("style", "") for node in around))
            - 3.0 * (len(self.node.findall(".//tr")) > 1 or _is_week(self.node))
        )

    def page_links(self) -> list[PageLink]:
        """With "first" and "last", whatever they are called: they count on from the numbered links."""
        parent = self.node.getparent()
        near = set(islice((self.node if parent is None else parent).iter("a"), 200))
        near -= {link.node for link in self.links}
        others = [link for link in self.page.anchors if link.node in near]
        counted = [PageLink(url, number, node) for url, node in others if (number := page_number(url, self.urls))]
        return self.links + counted

    def _has_neighbour(self, number: int) -> bool:
        return number - 1 in self.urls or number + 1 in self.urls

    def _marked_numbers(self) -> Iterator[int]:
        for link in self.links:
            for node in (link.node, link.node.getparent()):
                flagged = node is not None and (node.get("aria-current") or _CURRENT.search(node.get("class", "")))
                if flagged and node is not self.node and link.number:
                    yield link.number
        pieces = [piece.strip() for piece in self.node.itertext()]
        shown = {read_label(piece)[0] for piece in pieces if 0 < len(piece) <= MAX_LABEL}
        unlinked = shown - {0, *self.urls}
        if len(unlinked) <= MAX_UNLINKED_NUMBERS:
            yield from sorted(unlinked, key=lambda n: (n - 1 not in self.urls and n > 1, n))

    def _implied_number(self) -> int | None:
        address = list_address(self.page)
        selves = [number for number, url in self.urls.items() if url == address]
        first = None if paging_of(address).word or not paging_of(self.urls[max(self.urls)]).word else 1
        numbers = {url: number for number, url in self.urls.items()}
        pointed = (numbers[link.url] - step for link, step in self.arrows if link.url in numbers)
        guesses = (*selves, page_number(address, self.urls), paging_of(address).value, first, *pointed)
        return next((number for number in guesses if number and self._has_neighbour(number)), None)


def _is_week(node: Node) -> bool:
    return (
        node.tag == "tr"
        and len(node) == 7
        and any(len(row) == 7 for row in (*node.itersiblings(), *node.itersiblings(preceding=True)))
    )
