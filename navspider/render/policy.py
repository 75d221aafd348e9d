"""Learns which of a site's pages are worth a browser, by comparing rendered pages with their plain HTML."""

from collections import Counter
from dataclasses import dataclass

from navspider.page import Page
from navspider.page.layout import Layout
from navspider.page.urls import site_of
from navspider.render.elements import is_aside
from navspider.render.gaps import find_gap, has_money, own_text, shows_price

# Pages of a kind that are rendered before its gap is taken for harmless; the first may be an empty category.
TRIALS = 3
# A kind that has gained is rendered until so many pages in a row gain nothing.
PATIENCE = 20
# Looking for a gap costs half as much as parsing, so of big pages with one layout and no gap, only the 1st, 2nd,
# 4th, 8th and so on are looked at.
BIG_PAGE = 20_000
# Pages of one template share at least this much of their layout.
SAME_TEMPLATE = 0.7
A_SENTENCE = 60
MAX_KINDS = 200
MAX_LAYOUTS = 10_000


@dataclass
class Kind:
    """Pages of one template that lack the same thing."""

    gap: str
    layout: Layout
    pages: int = 0
    gains: int = 0
    misses: int = 0  # in a row

    def wants_browser(self) -> bool:
        """Once given up, it is tried again at its 8th page, its 16th, and so on."""
        self.pages += 1
        return self.misses < (PATIENCE if self.gains else TRIALS) or (self.pages >= 8 and self.pages.bit_count() == 1)

    def learn(self, gained: bool) -> None:
        self.gains += gained
        self.misses = 0 if gained else self.misses + 1


class RenderPolicy:
    """One site's."""

    def __init__(self) -> None:
        self._kinds: list[Kind] = []
        self._seen: Counter[int] = Counter()  # big pages, by the hash of their layout
        self._gapped: set[int] = set()  # layouts in which a gap was found

    def kind_to_render(self, page: Page) -> Kind | None:
        """None for a page that will do as it is."""
        key = hash(page.layout) if len(page.html) > BIG_PAGE else None
        if key is not None and key not in self._gapped:
            if len(self._seen) > MAX_LAYOUTS:
                self._seen.clear()
            self._seen[key] += 1
            if self._seen[key].bit_count() > 1:
                return None
        if (gap := find_gap(page)) is None:
            return None
        if key is not None:
            self._gapped.add(key)
        kind = self._kind_of(gap, page.layout)
        return kind if kind.wants_browser() else None

    def _kind_of(self, gap: str, layout: Layout) -> Kind:
        for kind in self._kinds:
            shared = len(kind.layout & layout) >= SAME_TEMPLATE * len(kind.layout | layout)
            if kind.gap == gap and (shared or len(self._kinds) >= MAX_KINDS):
                return kind
        self._kinds.append(Kind(gap, layout))
        return self._kinds[-1]


def has_gained(plain: Page, rendered: Page) -> bool:
    """Links on the site, a price, or most of the text. Banners and menus that a script adds are no gain."""
    site, known = site_of(plain.url), {link.url for link in plain.links}
    new_links = (link for link in rendered.links if link.url not in known and site_of(link.url) == site)
    before, after = own_text(plain.body), own_text(rendered.body)
    return (
        any(not is_aside(link.node) for link in new_links)
        or (shows_price(rendered) and not shows_price(plain))
        or (has_money(after) and not has_money(before))
        or len(after) > 2 * len(before) + A_SENTENCE
    )
