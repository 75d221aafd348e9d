"""How a site leads to each of its pages: under which heading of its menu, and whether by a picture."""

from enum import IntFlag
from functools import lru_cache
from urllib.parse import unquote

from navspider.page import Node, Page, text_of
from navspider.page.phrases import fold_name, phrases
from navspider.page.tree import lineage
from navspider.page.urls import origin_of
from navspider.store.state import SiteState, Table

# A longer label is the name of one thing, not of a section.
MAX_SECTION_LABEL = 30
# A drop-down menu's heading is within this many levels above its links.
MENU_LEVELS = 8
MAX_ROUTES = 50_000


class Route(IntFlag):
    """The values are saved."""

    GOODS = 1  # under "Products" or the like
    OTHER = 2  # under "News", "Team" or the like
    PICTURED = 4
    LISTED = 8  # first seen on an inner page, and so not in the menu


_SECTION = Route.GOODS | Route.OTHER


class Routes:
    def __init__(self, state: SiteState) -> None:
        self._routes: Table[int] = state.table("product.routes", lasting=True)

    def to(self, url: str) -> Route:
        return Route(self._routes.get(_key(url), 0))

    def note(self, page: Page) -> dict[str, Route]:
        """A link that names no section is in its page's. Gives the earlier route of each URL that has a new one."""
        inherited = self.to(page.url) & _SECTION or section_of_url(page.url)
        listed = Route.LISTED if self._routes else 0
        origin, found = origin_of(page.url), dict[str, int]()
        for url, node in page.anchors if len(self._routes) < MAX_ROUTES else ():
            known = self._routes.get(_key(url))
            is_settled = known is not None and (known & _SECTION or not inherited)
            if is_settled or url == page.url or not url.startswith(origin):
                continue
            pictured = Route.PICTURED if _is_pictured(node) else 0
            # The home page may have shown a product first. An unpictured link that comes again is the menu's.
            if known is None or pictured:
                earlier = found.get(url, 0)
                found[url] = earlier | pictured | listed | (earlier & _SECTION or _section_in_menu(node))
        before = {url: self.to(url) for url in found}
        for url, route in found.items():
            self._routes[_key(url)] = int(route if route & _SECTION else route | (section_of_url(url) or inherited))
        return {url: route for url, route in before.items() if route != self.to(url)}


def section_of_url(url: str) -> Route:
    *folders, last = unquote(url[len(origin_of(url)) :]).partition("?")[0].rstrip("/").split("/")
    return section_named(" ".join([*folders, last if len(last) <= MAX_SECTION_LABEL // 2 else ""]))


@lru_cache(maxsize=2_000)
def section_named(text: str) -> Route:
    """ "Product news" is news."""
    kinds = phrases("site_sections").kinds(fold_name(text))
    return Route.OTHER if "other" in kinds else Route.GOODS if kinds else Route(0)


def _section_in_menu(link: Node) -> Route:
    items = (node for node in lineage(link, MENU_LEVELS) if node.tag in ("li", "dl") and len(node))
    for label in (text_of(link), *((item.text or "").strip() or text_of(item[0]) for item in items)):
        if len(label) <= MAX_SECTION_LABEL and (section := section_named(label)):
            return section
    return Route(0)


def _is_pictured(link: Node) -> bool:
    return next(link.iter("img"), None) is not None


def _key(url: str) -> str:
    return url.partition("//")[2].rstrip("/")
