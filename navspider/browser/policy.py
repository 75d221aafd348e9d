"""Learns which of a site's pages are worth a browser, by comparing rendered pages with their plain HTML."""

import logging
from dataclasses import dataclass, field

from navspider.browser.elements import is_aside
from navspider.browser.gaps import Gap, find_gap, has_empty_grid, has_money, has_pictures, own_text, shows_price
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.layout import Layout, LayoutRange, likeness
from navspider.page.urls import site_of
from navspider.runs.site.messages import Doubt

logger = logging.getLogger(__name__)

# Pages of a group that are rendered before its gap is taken for harmless; the first may be an empty category.
TRIALS = 3
# A group that has gained is rendered until so many pages in a row gain nothing.
PATIENCE = 20
# Looking for a gap costs half as much as parsing, so of the big pages whose layout is nothing new in a template
# without gaps, only the 1st, 2nd, 4th, 8th and so on are looked at.
BIG_PAGE = 20_000
# Pages of one template share at least this much of their layout.
SAME_TEMPLATE = 0.7
# Menus are most of a layout, so pages must share more before one's lack of gaps spares another its check.
CLOSE_TEMPLATE = 0.85
# Below this probability, a page with an empty place for a price has only the cart's total in it.
UNLIKELY = 0.1
# A product's page that says so much has not left its own content to a script.
OWN_TEXT = 500
A_SENTENCE = 60
MAX_GROUPS = 200
MAX_TEMPLATES = 60


@dataclass
class PageGroup:
    """Pages of one template that lack the same thing."""

    gap: Gap
    layout: Layout
    pages: int = 0
    gains: int = 0
    misses: int = 0  # in a row

    def wants_browser(self) -> bool:
        """After too many renderings without a gain, it is tried again at its 8th page, its 16th, and so on."""
        self.pages += 1
        return self.misses < (PATIENCE if self.gains else TRIALS) or (self.pages >= 8 and self.pages.bit_count() == 1)

    def learn(self, gained: bool) -> None:
        self.gains += gained
        self.misses = 0 if gained else self.misses + 1


@dataclass
class _BigPages:
    """Big pages that look alike."""

    layout: Layout  # of the first
    whole: LayoutRange = field(default_factory=LayoutRange)  # of those without a gap
    pages: int = 0
    has_gaps: bool = False

    def may_skip(self, layout: Layout) -> bool:
        if self.has_gaps or layout not in self.whole:
            return False
        self.pages += 1
        return self.pages.bit_count() > 1


class RenderPolicy:
    """One site's."""

    def __init__(self, models: str | None = None) -> None:
        self._models = models
        self._pages = 0
        self._groups: list[PageGroup] = []
        self._templates: list[_BigPages] = []

    def gap_of(self, page: Page) -> Gap | None:
        """None for a page that will do as it is."""
        self._pages += 1
        template = self._template_of(page.layout) if len(page.html) > BIG_PAGE else None
        if template and template.may_skip(page.layout):
            return None
        gap = find_gap(page, self._models)
        if template and gap:
            template.has_gaps = True
        elif template:
            template.whole.add(page.layout)
        return gap

    def doubt_of(self, page: Page, gap: Gap) -> Doubt | None:
        """None for a page that cannot wait: its record would lack something, or it is the first and leads nowhere."""
        if gap == Gap.MORE:
            return Doubt.MORE
        guess = page_type(page, self._models)
        may_be_a_product = gap == Gap.PRICE and guess.probabilities["product"] > UNLIKELY
        lacks_only_related = gap == Gap.LISTING and len(own_text(page.body)) >= OWN_TEXT
        if guess.kind == "product" and lacks_only_related:
            return Doubt.ASIDE
        if guess.kind == "product" or may_be_a_product or not (page.links or self._pages > 1):
            return None
        if has_empty_grid(page):
            return Doubt.GRID
        if gap == Gap.PRICE:
            return Doubt.ASIDE
        return Doubt.BOX_AMONG_PICTURES if gap == Gap.CONTENT and has_pictures(page) else Doubt.BOX

    def group_to_render(self, page: Page, gap: Gap) -> PageGroup | None:
        if (group := self._group_of(gap, page.layout)).wants_browser():
            return group
        logger.debug("Not rendering %r, which lacks %s: %d such pages gained nothing", page.url, gap, group.misses)
        return None

    def _template_of(self, layout: Layout) -> _BigPages | None:
        found = next(
            (template for template in self._templates if likeness(template.layout, layout) >= CLOSE_TEMPLATE), None
        )
        if found is None and len(self._templates) < MAX_TEMPLATES:
            self._templates.append(found := _BigPages(layout))
        return found

    def _group_of(self, gap: Gap, layout: Layout) -> PageGroup:
        is_full = len(self._groups) >= MAX_GROUPS
        for group in self._groups:
            if group.gap == gap and (is_full or likeness(group.layout, layout) >= SAME_TEMPLATE):
                return group
        self._groups.append(PageGroup(gap, layout))
        return self._groups[-1]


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
