"""Spares the work on the menus that every target's page repeats."""

from collections import defaultdict

from navspider.page import Link, Page
from navspider.page.links import find_links
from navspider.page.urls import origin_of

# Menus are far smaller; what fills it are the links to related items.
MAX_REMEMBERED = 5_000


class FreshLinks:
    """A link is judged once from each layout. This is only a cache: the frontier knows that too."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, str], set[str]] = defaultdict(set)

    def of(self, page: Page, layout: int) -> list[Link]:
        known = self._known[layout, origin_of(page.base_url)]
        if len(known) > MAX_REMEMBERED:
            known.clear()
        return find_links(page.root, page.base_url, page.encoding, known)
