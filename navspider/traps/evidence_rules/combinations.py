"""Filters, sort orders and tags that combine without end, and list only what is known."""

import re

from navspider.page.url_parts import is_pager, split_url
from navspider.traps.family import Detection, Family, PageSummary, multiply

MIN_BARREN_VIEWS = 8
# A tree of folders grows as well, so paths get more patience than queries.
MIN_BARREN_PATHS = 14
_CHOICE = re.compile(r"/|[,+~;]|%2[BC]|%7C|--")


def filter_combinations(family: Family) -> Detection | None:
    if family.pattern.sort not in ("views", "folder"):
        return None
    pages = family.barren_pages(MIN_BARREN_VIEWS if family.pattern.sort == "views" else MIN_BARREN_PATHS)
    if not multiply(pages, per_page=1) or any(page.new_words for page in pages[len(pages) // 2 :]):
        return None
    if family.pattern.sort == "folder" and not (family.leads_on_from_anywhere or any(page.items for page in pages)):
        return None  # filters list something, unlike the upper levels of a tree
    if sum(_combines(page, pages) for page in pages) < len(pages) / 4:
        return None
    return Detection(
        "filters", f"{len(pages)} combinations in a row listed nothing new, and offered more of them", pages
    )


def _combines(page: PageSummary, pages: list[PageSummary]) -> bool:
    """Whether it offers to add a choice that another page has made without this page's own."""
    chosen = _choices(page.fetched.url)
    if split_url(page.fetched.url).query:
        return any(chosen < _choices(link) for link in page.onward_links)
    elsewhere = {choice for other in pages if not chosen <= (made := _choices(other.fetched.url)) for choice in made}
    return any(chosen < (offered := _choices(link)) and offered - chosen <= elsewhere for link in page.onward_links)


def _choices(url: str) -> set[str]:
    address = split_url(url)
    values = (f"{name}={part}" for name, value in address.query if not is_pager(name) for part in _CHOICE.split(value))
    return {*values, *(part for part in _CHOICE.split(address.path) if not part.isdigit())}
