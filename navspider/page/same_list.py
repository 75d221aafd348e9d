"""Whether a URL is another page of the list that a page shows."""

import re

from navspider.page.page import Page
from navspider.page.paging import paging_of
from navspider.page.urls import site_of
from navspider.words import words

_ONE_COUNT = re.compile(r"[?&;][a-z_]+=\d+")
_NO_PAGE_WORDS = ("action_commands", "action_verbs", "action_weak_verbs", "pager_parts")


def list_address(page: Page) -> str:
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


def flips(page: Page, url: str) -> bool:
    """Whether an arrow with no numbers beside it stays in this list: "next" also leads to the next article."""
    here, there = paging_of(list_address(page)), paging_of(url)
    if not there.word:
        return bool(here.word) and here.word != "p" and there.rest == here.rest
    if there.word == "p" and (there.value is None or abs(there.value - (here.value or 1)) > 1):
        return False
    return is_same_list(page, url) or (there.value is None and len(there.word) > 2 and here.rest <= there.rest)


def only_shows(page: Page, url: str) -> bool:
    """A button may do anything. Its URL must stay on the site, and add no word for an action or a script's data."""
    added = paging_of(url).rest - paging_of(page.url).rest
    return site_of(url) == site_of(page.url) and all(added.isdisjoint(words(name)) for name in _NO_PAGE_WORDS)
