"""`scope=section`: keeps a crawl to what one category or board lists."""

from navspider.navigate.address import Address, address_of
from navspider.navigate.features import surroundings
from navspider.navigate.places import CHROME, Places, Region
from navspider.page import Link, Page
from navspider.page.pager import pager
from navspider.state import SiteState

# How a page of the section offered a link.
OWN, CARD, BESIDE = "own", "card", "beside"


class Section:
    def __init__(self, state: SiteState) -> None:
        self._roots = state.table("section-roots")
        self._listings = state.table("section-listings")
        self._offered = state.table("section-links")

    def links(self, page: Page, asked: str, is_start: bool, is_listing: bool) -> list[Link]:
        """The links to follow from a page that is not itself a target. `asked` is its URL before redirects."""
        places, flipping = Places(page.root), pager(page)
        names = {page.url, *(link.url for link in flipping.links if link.number == 1)}
        if is_start:
            for url in names:
                self._roots[url] = True
        elif not self._belongs(page, places, self._offered.get(asked), is_listing):
            return []
        for url in (*names, *(link.url for link in flipping.links)):
            self._listings[url] = True
        followed = []
        for link in page.links:
            if offer := OWN if link.node in flipping.nodes else self._offer(link, places.of(link.node).regions, page):
                followed.append(link)
                if self._offered.get(link.url, BESIDE) == BESIDE:
                    self._offered[link.url] = offer
        return followed

    def _offer(self, link: Link, regions: int, page: Page) -> str | None:
        if regions & (Region.TRAIL | Region.TEASER):
            return None
        has_image, has_price = surroundings(link.node)
        if not regions & CHROME:
            return CARD if has_price else OWN
        address = address_of(link.url)
        like_a_subcategory = regions & (Region.SIDE | Region.FILTER) and address.pattern == address_of(page.url).pattern
        return BESIDE if not has_price and (self._is_under(address) or (like_a_subcategory and not has_image)) else None

    def _belongs(self, page: Page, places: Places, offer: str | None, is_listing: bool) -> bool:
        if page.url in self._listings or self._is_under(address_of(page.url)):
            return True
        if trail := [link.url for link in page.links if places.of(link.node).regions & Region.TRAIL]:
            return any(url in self._listings for url in trail)
        # With no breadcrumbs: a listing that the section's own content names, and that links back.
        return is_listing and offer == OWN and any(link.url in self._listings for link in page.links)

    def _is_under(self, address: Address) -> bool:
        return any(_extends(address, address_of(root)) for root in self._roots)


def _extends(address: Address, root: Address) -> bool:
    if address.path != root.path:
        return not root.query and address.path.startswith(root.path.removesuffix(".html").rstrip("/") + "/")
    values = dict(address.query)
    return all(values.get(key) == value or values.get(key, "").startswith(f"{value}_") for key, value in root.query)
