"""Sorts a page's new links into those that lead to more of its own family, and those that lead out of it."""

from typing import NamedTuple

from navspider.kinds.identity.irrelevant_parameters import has_token
from navspider.page.url_parts import ANYWHERE, Pattern, shape_of
from navspider.traps.family import Families, FetchedPage
from navspider.traps.known_traps import KnownTraps

# After this many empty pages in a row, a link to their family is no exit.
EMPTY_RUN = 3


class NewLinks(NamedTuple):
    total: int
    onward: list[str]
    exits: list[str]  # to families that are not known to be worthless


def sort_links(
    links: dict[str, Pattern], page: FetchedPage, copy: bool, families: Families, known: KnownTraps
) -> NewLinks:
    onward = [url for url, pattern in links.items() if _continues(url, pattern, page, copy, families)]
    exits = [
        url
        for url in links.keys() - onward
        if _is_promising(links[url], families, known) and _is_promising(shape_of(url), families, known)
    ]
    return NewLinks(len(links), onward, exits)


def _continues(url: str, pattern: Pattern, page: FetchedPage, copy: bool, families: Families) -> bool:
    """The linked page's layout is not known yet, only the shape of its URL."""
    same_shape, own = shape_of(url) == shape_of(page.url), page.family
    if same_shape and (copy or (own.sort == "listed" and has_token(url) and families[own].copies)):
        return True
    if pattern != own:
        return own.sort == "counter" and (pattern.sort == "counter" or same_shape)
    listed = families.get(shape_of(url))
    thrives_elsewhere = listed is not None and listed.pages > EMPTY_RUN and not listed.barren_run
    return same_shape or pattern.sort != "folder" or not thrives_elsewhere


def _is_promising(pattern: Pattern, families: Families, known: KnownTraps) -> bool:
    family = families.get(pattern)
    if pattern == ANYWHERE or family is None:
        return True
    if pattern in known or (pattern.sort in ("views", "dated") and family.pages and not family.fresh_pages):
        return False
    pages = family.barren_pages(EMPTY_RUN)
    return not pages or not all(page.empty for page in pages)
