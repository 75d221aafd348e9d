"""Pagers that are a drop-down list of pages, or a box for the page's number."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from navspider.page import Node, Page, per_page, text_of
from navspider.page.pagination.buttons import urls_of
from navspider.page.pagination.labels import chosen_option, is_in_gallery, is_in_pager, option_value, shown_number
from navspider.page.pagination.page_count import names_pages, stated_pages
from navspider.page.pagination.page_urls import PageLink, is_safe_to_request, is_same_list, numbers_in, paging_of
from navspider.words import words

# Of a longer list, only the pages around the current one are links: each of them leads further.
REACH = 50
# Filters have these parameters too: `from=2`, `max=3`.
_ALSO_FILTERS = ("from", "max", "after", "before")


class DropDown(NamedTuple):
    current: int
    links: list[PageLink]


@per_page
def drop_down(page: Page) -> DropDown | None:
    for field in page.tagged_in_body("select", "input"):
        found = _from_select(page, field) if field.tag == "select" else _from_number_box(page, field)
        if found and not is_in_gallery(field):
            return found
    return None


def numbered_options(select: Node) -> dict[int, Node]:
    """By page number, if the labels count 1, 2, 3 or 1-20, 21-40, whatever their words. Page sizes do neither."""
    first, second = [*islice(_labelled(select), 2), ([], select), ([], select)][:2]
    if not second[0] or first[0][0] != 1:
        return {}
    if second[0][0] == 2:
        return {numbers[0]: option for numbers, option in _labelled(select)}
    is_range = len(first[0]) > 1 and second[0][0] == first[0][1] + 1
    return {number: option for number, (_, option) in enumerate(_labelled(select), 1)} if is_range else {}


def current_option(select: Node, options: dict[int, Node]) -> int | None:
    chosen = chosen_option(select)
    return next((number for number, option in options.items() if option is chosen), None)


def is_for_pages(select: Node) -> bool:
    """By its name, its class, its options or the words beside it."""
    name = select.get("name", "").lower()
    if name in words("pager_parameters") and name not in _ALSO_FILTERS:
        return True
    before, parent = select.getprevious(), select.getparent()
    lead = (before.tail or "").strip() or text_of(before) if before is not None else parent is not None and parent.text
    said = [(lead or "").strip()[-12:], select.get("aria-label", ""), next(select.iter("option"), select).text or ""]
    return is_in_pager(select) or any(map(names_pages, said))


def _labelled(select: Node) -> Iterator[tuple[list[int], Node]]:
    """A first option such as "Go to page" has no number. After two without one, the list is of something else."""
    for place, option in enumerate(select.iter("option")):
        if numbers := numbers_in(option.text or ""):
            yield numbers, option
        elif place:
            return


def _from_select(page: Page, select: Node) -> DropDown | None:
    options = numbered_options(select)
    if not options or not _url_of(page, select, options[2]):
        return None
    here = paging_of(page.url).value
    current = current_option(select, options) or (here if here in options else None) or 1
    near = {n: option for n, option in options.items() if abs(n - current) <= REACH or n in (1, len(options))}
    urls = {n: _url_of(page, select, option, is_first=n == 1) for n, option in near.items()}
    links = [PageLink(url, number, options[number]) for number, url in urls.items() if url]
    if chosen_option(select) is None:
        current = next((link.number for link in links if link.number and link.url == page.url), current)
    return DropDown(current, links) if _count_up(links) else None


def _count_up(links: list[PageLink]) -> bool:
    """Under "2 columns" and "3 columns", the page in the URL stays the same."""
    values = [paging.value for link in links if (paging := paging_of(link.url)).word and paging.value is not None]
    return len({link.url for link in links}) == len(links) and all(low < high for low, high in pairwise(values))


def _url_of(page: Page, select: Node, option: Node, is_first: bool = False) -> str | None:
    for url in (*urls_of(page, option), *urls_of(page, select, option_value(option))):
        word = paging_of(url).word
        if is_safe_to_request(page, url) and (
            (is_first and paging_of(url).rest == paging_of(page.url).rest)
            or (is_same_list(page, url) and word and word not in _ALSO_FILTERS)
            or ((word or is_same_list(page, url)) and is_for_pages(select))
        ):
            return url
    return None


def _from_number_box(page: Page, box: Node) -> DropDown | None:
    """As in "Page [2] of 9"."""
    if box.get(b"type") == "hidden" or box.get(b"name", "").lower() not in words("pager_parameters"):
        return None
    if not any(urls_of(page, box, "2")):  # most are in POST forms, and reading the page count is slow
        return None
    stated, most = stated_pages(page), numbers_in(box.get("max", ""))
    current = stated.current if stated else shown_number(box)
    last = stated.last if stated else max(most, default=0)
    links = [
        PageLink(url, number, box)
        for number in (current - 1, current + 1)
        if current and 1 <= number <= last
        for url in islice(urls_of(page, box, str(number)), 1)
        if is_safe_to_request(page, url) and is_same_list(page, url) and paging_of(url).word not in _ALSO_FILTERS
    ]
    return DropDown(current, links) if links else None
