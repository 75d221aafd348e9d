"""`scope=section`: keeps a crawl to what one category or board lists."""

import re
from collections import defaultdict
from itertools import islice

from navspider.navigate.cards import Cards
from navspider.navigate.places import BOILERPLATE, Places, Region
from navspider.page import Link, Page, text_of
from navspider.page.content import heading_of
from navspider.page.pagination.pager import pager
from navspider.page.url_parts import SplitUrl, address_of
from navspider.store.state import SiteState

# How a page of the section offered a link.
OWN, CARD, BESIDE = "own", "card", "beside"
BREADCRUMB_LEVELS = 4
_LEADING_MARKS = re.compile(r"^\W+")
# A real sidebar shows fewer products than this.
LEAST_GRID = 8


class Section:
    def __init__(self, state: SiteState) -> None:
        self._roots = state.table("section-roots")
        self._listings = state.table("section-listings")
        self._offered = state.table("section-links")

    def links(self, page: Page, asked: str, is_start: bool, is_listing: bool) -> list[Link]:
        """The links to follow from a page that is not itself a target. `asked` is its URL before redirects."""
        places, cards, pagination = Places(page.root), Cards(), pager(page)
        names = {page.url, *(link.url for link in pagination.links if link.number == 1)}
        if is_start:
            for url in names:
                self._roots[url] = True
        elif not self._belongs(page, places, self._offered.get(asked), is_listing):
            return []
        for url in (*names, *(link.url for link in pagination.links)):
            self._listings[url] = True
        offers = [
            (link, OWN if link.node in pagination.nodes else self._offer(link, places, cards, page))
            for link in page.links
        ]
        if is_listing and not any(offer == CARD and cards.around(link.node)[0] for link, offer in offers):
            offers += [(link, CARD) for link in _largest_grid(page, places, cards)]
        for link, offer in offers:
            if offer and self._offered.get(link.url, BESIDE) == BESIDE:
                self._offered[link.url] = offer
        return [link for link, offer in offers if offer]

    def _offer(self, link: Link, places: Places, cards: Cards, page: Page) -> str | None:
        regions = places.of(link.node).regions
        if regions & (Region.TRAIL | Region.TEASER):
            return None
        has_image, has_price = cards.around(link.node)
        if not regions & BOILERPLATE:
            return CARD if has_price else OWN
        address = address_of(link.url)
        like_a_subcategory = regions & (Region.SIDE | Region.FILTER) and address.pattern == address_of(page.url).pattern
        return BESIDE if not has_price and (self._is_under(address) or (like_a_subcategory and not has_image)) else None

    def _belongs(self, page: Page, places: Places, offer: str | None, is_listing: bool) -> bool:
        if page.url in self._listings or self._is_under(address_of(page.url)):
            return True
        back = [link for link in page.links if link.url in self._listings]
        if any(places.of(link.node).regions & Region.TRAIL for link in back):
            return True
        return is_listing and offer == OWN and any(_in_unmarked_breadcrumb(link, page) for link in back)

    def _is_under(self, address: SplitUrl) -> bool:
        return any(_extends(address, address_of(root)) for root in self._roots)


def _extends(address: SplitUrl, root: SplitUrl) -> bool:
    if address.path != root.path:
        return not root.query and address.path.startswith(root.path.removesuffix(".html").rstrip("/") + "/")
    values = dict(address.query)
    return all(values.get(key) == value or values.get(key, "").startswith(f"{value}_") for key, value in root.query)


def _in_unmarked_breadcrumb(link: Link, page: Page) -> bool:
    """Breadcrumbs by their look: a short line in which the page's own name follows the link."""
    for holder in islice(link.node.iterancestors(), BREADCRUMB_LEVELS):
        _, _, after = text_of(holder).rpartition(link.text or "\0")
        if name := _LEADING_MARKS.sub("", after):
            return name.casefold() in f"{page.title} {heading_of(page)}".casefold()
    return False


def _largest_grid(page: Page, places: Places, cards: Cards) -> list[Link]:
    """The products of a listing whose wrapper has a class that made it look like a sidebar."""
    grids: dict[tuple[str, ...], list[Link]] = defaultdict(list)
    for link in page.links:
        if cards.around(link.node) == (True, True):
            grids[places.of(link.node).steps[-2:]].append(link)
    largest = max(grids.values(), key=len, default=[])
    return largest if len(largest) >= LEAST_GRID else []
