"""The links to the other pages of the listing or thread that a page shows."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from navspider.page import Link, Node, Page, per_page, text_of
from navspider.page.pagination.buttons import page_buttons
from navspider.page.pagination.drop_downs import drop_down
from navspider.page.pagination.labels import (
    MAX_LABEL,
    NOT_LETTERS,
    PAGER_NAME,
    declared_step,
    label_of,
    read_label,
)
from navspider.page.pagination.page_count import stated_pages
from navspider.page.pagination.page_urls import (
    PageLink,
    adjacent_page_links,
    is_page_of_list,
    is_same_list,
    listing_url,
    numbers_in,
    page_number,
    paging_of,
    shape_of,
)

logger = logging.getLogger(__name__)

# From a number to the bar around it: <ul><li><span><a>, or a row of table cells.
MAX_BAR_DEPTH = 4
# Room for "Page 2 of 9, first, previous, next, last, jump to page", but not for a row of a list.
MAX_BAR_LETTERS = 120
# The current page, "of 12" and a total. A calendar has more.
MAX_UNLINKED_NUMBERS = 5

_DIGITS = re.compile(r"\d+")
_CURRENT = re.compile(r"(?<!in)(?<!not_)(?<!un)(?:current|active|selected|highlight)", re.I)


@dataclass(frozen=True, slots=True)
class Pager:
    """False, with no links, for a page that stands alone."""

    links: list[PageLink] = field(default_factory=list)  # to the other pages, each URL once
    current: int | None = None
    next: str | None = None
    previous: str | None = None
    last: int | None = None  # the highest page number in sight
    nodes: frozenset[Node] = frozenset()  # every element that links to one of the pages

    def __bool__(self) -> bool:
        return bool(self.links)


@per_page
def pager(page: Page) -> Pager:
    if found := _find(page):
        logger.debug("Pagination on %r: page %s of %s, next is %r", page.url, found.current, found.last, found.next)
    return found


def _find(page: Page) -> Pager:
    """Buttons and drop-down lists are looked at only where no link leads to the next page."""
    linked = _pager_among(page, page.anchors)
    if linked.next:
        return linked
    controls = page_buttons(page)
    if listed := drop_down(page):
        found = _assemble(page, listed.current, listed.links, [], [Link(link.url, link.node) for link in listed.links])
        return replace(found, nodes=found.nodes | linked.nodes | {link.node for link in controls})
    return (_pager_among(page, page.anchors + controls) if controls else linked) or linked


def control_links(page: Page) -> list[Link]:
    """The pager's links that are buttons or options."""
    others = [Link(link.url, link.node) for link in pager(page).links if link.node.tag != "link"]
    written = {link.url for link in page.anchors} if others else set()
    return [link for link in others if link.url not in written]


def _pager_among(page: Page, links: list[Link]) -> Pager:
    numbered: list[PageLink] = []
    arrows = [(link, step) for rel, step in (("next", 1), ("prev", -1)) for link in page.related(rel)]
    for link in links:
        label = label_of(link.node)
        if len(label) <= MAX_LABEL:
            number, step = read_label(label)
            if number:
                numbered.append(PageLink(link.url, number, link.node))
            elif step := step or declared_step(link.node, labelled=bool(label)):
                arrows.append((link, step))
    bars = [bar for node, row in numbered_rows(numbered).items() if (bar := NumberBar(page, node, row, arrows)).current]
    best = max(bars, key=NumberBar.evidence, default=None)
    if best and best.evidence() >= NumberBar.ENOUGH:
        return _assemble(page, best.current, best.page_links(), arrows, links)
    lone = _assemble(page, None, [], [*arrows, *adjacent_page_links(page, links)], links)
    return lone or (arrows and _by_page_count(page, arrows, links)) or lone


def _by_page_count(page: Page, arrows: list[tuple[Link, int]], shown: list[Link]) -> Pager:
    """Beside "Page 4 of 9", an arrow to a URL that ends in 5 turns the page, though no word in the URL says so."""
    near = [(link, step) for link, step in arrows if is_same_list(page, link.url)]
    if not near or not (stated := stated_pages(page)):
        return Pager()
    links = [
        PageLink(url, stated.current + step, node)
        for (url, node), step in near
        if numbers_in(url)[-1:] == [stated.current + step]
    ]
    return _assemble(page, stated.current, links, [], shown)


def _assemble(
    page: Page, current: int | None, links: list[PageLink], arrows: list[tuple[Link, int]], shown: list[Link]
) -> Pager:
    """Joins numbered links and arrows. `shown` are the links whose elements may belong to the pager."""
    numbers = {link.url: link.number for link in links}
    shapes = {shape_of(url) for url in numbers}
    steps: dict[int, str] = {}
    here = paging_of(listing_url(page)).value or 0
    # "First" and "last" may look like "previous" and "next", but lead further.
    for (url, node), step in sorted(arrows, key=lambda arrow: abs((paging_of(arrow[0].url).value or 0) - here)):
        if url == page.url or url in numbers:
            continue
        if is_page_of_list(page, url) and (not numbers or shape_of(url) in shapes or current == 2):
            steps.setdefault(step, url)
            links = [*links, PageLink(url, None, node)]
    if current:
        by_number = {link.number: link.url for link in reversed(links)}
        steps |= {step: by_number[current + step] for step in (1, -1) if current + step in by_number}
    elif steps:
        current = _number_from_url(page, steps)
    for step, url in steps.items():
        numbers.setdefault(url, current + step if current else None)
    others = {
        link.url: link._replace(number=numbers.get(link.url))
        for link in reversed(links)
        if link.url != page.url and (current is None or numbers.get(link.url) != current)
    }
    if not others:
        return Pager()
    last = max(filter(None, (current, *numbers.values())), default=None)
    nodes = frozenset(link.node for link in shown if link.url in others)
    return Pager(list(others.values())[::-1], current, steps.get(1), steps.get(-1), last, nodes)


def _number_from_url(page: Page, steps: dict[int, str]) -> int | None:
    """This page's number where only arrows show: unknown when the URLs count by offset or cursor."""
    here = paging_of(listing_url(page))
    if not here.word:
        return None if -1 in steps else 1
    after, before = (paging_of(steps[step]).value if step in steps else None for step in (1, -1))
    if here.value == 1 and -1 in steps and not before:  # the site counts from 0
        return 2
    counts = here.value and (after == here.value + 1 or (before or 1) == here.value - 1)
    return here.value if counts else None


def numbered_rows(numbered: list[PageLink]) -> dict[Node, list[PageLink]]:
    """Numbered links, by the smallest element in which they stand beside another number."""
    bars: dict[Node, list[PageLink]] = {}
    counts: dict[Node, int] = {}
    for link in numbered:
        for node in islice(link.node.iterancestors(), MAX_BAR_DEPTH):
            if node not in counts:
                text = text_of(node)
                wordy = len(NOT_LETTERS.sub("", text[:5_000])) > MAX_BAR_LETTERS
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


class NumberBar:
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
        address = listing_url(self.page)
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
