"""Notices a pager that needs JavaScript or a POST, so that one page is not taken for a whole thread."""

import re

from navspider.page import Node, Page, text_of
from navspider.page.pagination.buttons import controls, is_disabled_or_hidden
from navspider.page.pagination.drop_downs import current_option, is_for_pages, numbered_options
from navspider.page.pagination.labels import (
    BAR_REACH,
    declared_step,
    is_beside_pictures,
    is_in_gallery,
    is_in_pager,
    label_of,
    normalised_label,
    read_label,
)
from navspider.page.pagination.page_count import PageCount, page_count_in
from navspider.page.pagination.page_urls import numbers_in
from navspider.page.tree import lineage, text_outside
from navspider.words import words

# "Previous 1 2 3 ... 12 Next", with room to spare.
MAX_BAR_TEXT = 120

_NAMES_A_PAGE = re.compile(r"pag(?:e|in)|seite", re.I)
_ASIDES = ("aside", "template", "dialog")


def unlinked_pages(page: Page, items: set[Node]) -> PageCount | None:
    """This page's number, and the fewest pages that there are. Pagers inside the `items` are ignored."""
    if said := page_count_in(page, text_outside(page.body, items)):
        return said
    for select in page.tagged_in_body("select"):
        if (options := numbered_options(select)) and is_for_pages(select) and _is_main_pager(select, items):
            return PageCount(current_option(select, options) or 1, max(options), "")
    for node in controls(page):
        if _leads_to_next_page(node) and not is_disabled_or_hidden(node) and _is_main_pager(node, items):
            return PageCount(1, 2, "")
    return None


def _is_main_pager(node: Node, items: set[Node]) -> bool:
    is_inner = any(above in items or above.tag in _ASIDES for above in node.iterancestors())
    return not is_inner and not is_in_gallery(node) and (is_in_pager(node) or not is_beside_pictures(node))


def _leads_to_next_page(node: Node) -> bool:
    label = label_of(node)
    number, step = read_label(label)
    if number:
        return number > 1 and _bar_numbers(node)[:2] == [1, 2] and not _is_a_rating(node)
    wording = normalised_label(label)
    if wording in words("pager_more_posts"):
        return True
    code = " ".join(f"{name} {text}" for name, text in node.items() if name.startswith(("on", "data-", "href")))
    names_a_page = bool(_NAMES_A_PAGE.search(code))
    if label and not step and not names_a_page:
        return False
    if not label and (step := declared_step(node, labelled=False)) != 1:
        return False
    is_pager = names_a_page or is_in_pager(node)
    if node.tag == "a" and code.strip() in ("", "href #") and (not code or _bar_numbers(node) == [1]):
        return False  # how a pager of one page switches its arrows off
    if not step:  # in a language that no list has
        return bool(node.get("onclick")) and numbers_in(code) == [2]
    return step == 1 and (is_pager or (bool(wording) and wording not in words("pager_vague")))


def _bar_numbers(node: Node) -> list[int]:
    texts = (text_of(above) for above in lineage(node, BAR_REACH)[1:])
    rows = [numbers_in(text) for text in texts if len(text) <= MAX_BAR_TEXT]
    return next((row for row in rows if len(row) > 1), rows[-1] if rows else [])


def _is_a_rating(node: Node) -> bool:
    """A thread's rating is a row of numbers too."""
    said = " ".join(text for above in lineage(node, 3) for _, text in above.items())
    return not is_in_pager(node) and bool(re.search(r"\brat(?:e|ing)|star(?!t)|vote", said.replace("_", " "), re.I))
