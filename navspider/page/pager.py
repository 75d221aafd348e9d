"""The page-flipping links of the listing or thread that a page shows."""

from dataclasses import dataclass, field, replace

from navspider.page.arrows import MAX_LABEL, counting_links, declared_step, label_of
from navspider.page.buttons import page_buttons
from navspider.page.drop_downs import drop_down
from navspider.page.links import Link
from navspider.page.number_bars import Bar, PageLink, numbered_rows, read_label
from navspider.page.page import Page, per_page
from navspider.page.paging import numbers_in, paging_of, shape_of
from navspider.page.same_list import flips, is_same_list, list_address
from navspider.page.stated import stated_pages
from navspider.page.tree import Node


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
    linked = _among(page, page.anchors)
    if linked.next:
        return linked
    controls = page_buttons(page)
    if listed := drop_down(page):
        found = _assemble(page, listed.current, listed.links, [], [Link(link.url, link.node) for link in listed.links])
        return replace(found, nodes=found.nodes | linked.nodes | {link.node for link in controls})
    return (_among(page, page.anchors + controls) if controls else linked) or linked


def control_links(page: Page) -> list[Link]:
    """The pager's links that are buttons or options."""
    others = [Link(link.url, link.node) for link in pager(page).links if link.node.tag != "link"]
    written = {link.url for link in page.anchors} if others else set()
    return [link for link in others if link.url not in written]


def _among(page: Page, links: list[Link]) -> Pager:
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
    bars = [bar for node, row in numbered_rows(numbered).items() if (bar := Bar(page, node, row, arrows)).current]
    best = max(bars, key=Bar.evidence, default=None)
    if best and best.evidence() >= Bar.ENOUGH:
        return _assemble(page, best.current, best.page_links(), arrows, links)
    lone = _assemble(page, None, [], [*arrows, *counting_links(page, links)], links)
    return lone or (arrows and _by_statement(page, arrows, links)) or lone


def _by_statement(page: Page, arrows: list[tuple[Link, int]], shown: list[Link]) -> Pager:
    """Beside "Page 4 of 9", an arrow to a URL that ends in 5 flips the page, though no word in the URL says so."""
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
    numbers = {link.url: link.number for link in links}
    shapes = {shape_of(url) for url in numbers}
    steps: dict[int, str] = {}
    here = paging_of(list_address(page)).value or 0
    # "First" and "last" may look like "previous" and "next", but lead further.
    for (url, node), step in sorted(arrows, key=lambda arrow: abs((paging_of(arrow[0].url).value or 0) - here)):
        if url == page.url or url in numbers:
            continue
        if flips(page, url) and (not numbers or shape_of(url) in shapes or current == 2):
            steps.setdefault(step, url)
            links = [*links, PageLink(url, None, node)]
    if current:
        by_number = {link.number: link.url for link in reversed(links)}
        steps |= {step: by_number[current + step] for step in (1, -1) if current + step in by_number}
    elif steps:
        current = _counted_page(page, steps)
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


def _counted_page(page: Page, steps: dict[int, str]) -> int | None:
    """This page's number where only arrows show: unknown when the URLs count by offset or cursor."""
    here = paging_of(list_address(page))
    if not here.word:
        return None if -1 in steps else 1
    after, before = (paging_of(steps[step]).value if step in steps else None for step in (1, -1))
    if here.value == 1 and -1 in steps and not before:  # the site counts from 0
        return 2
    counts = here.value and (after == here.value + 1 or (before or 1) == here.value - 1)
    return here.value if counts else None
