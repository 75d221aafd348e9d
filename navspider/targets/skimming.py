"""Spares the parser the menus and footers of a site's product pages, once leaving them out has changed nothing."""

from collections import Counter

from navspider.classify.outline import window
from navspider.extraction.controls import buy_controls
from navspider.extraction.name import product_name
from navspider.extraction.product import explain_product, product_fields
from navspider.page import Node, Page
from navspider.page.boilerplate import Boilerplate
from navspider.targets.signs import content_nodes, signs_of
from navspider.traps.patterns import kin_of

# Smaller pages, and less boilerplate, save too little.
MIN_PAGE, MIN_BOILERPLATE = 20_000, 4_000
# So many pages must read the same either way before one is only skimmed.
TRIALS = 4
# After a difference the boilerplate is learned anew, from the page that showed it.
MAX_ATTEMPTS = 3
# Elements kept before the first that a field may come from, so that a sidebar's offers stay far from the title.
MARGIN = 30
# Any other page is parsed twice, which takes about what two products save.
MIN_SHARE_OF_PRODUCTS = 0.7


class Skimmer:
    """One site's. It is not checkpointed: after a resume, a few pages teach it again."""

    def __init__(self) -> None:
        self._is_in_use = False
        self._earlier_html = ""
        self._boilerplate: Boilerplate | None = None
        self._attempts = self._whole_readings = 0
        self._pages: Counter[str] = Counter()  # by the look of their URLs, as the next
        self._products: Counter[str] = Counter()

    def skim(self, page: Page) -> Page:
        """The page itself, unless it is likely to be a product's and the boilerplate has passed its trials."""
        self._is_in_use = True
        if self._boilerplate is None or self._whole_readings < TRIALS or len(page.html) < MIN_PAGE:
            return page
        if Skimmer not in page.memo:
            look = kin_of(page.url).text
            is_likely = self._products[look] > MIN_SHARE_OF_PRODUCTS * self._pages[look]
            page.memo[Skimmer] = self._boilerplate.skim(page) if is_likely else None
        return page.memo[Skimmer] or page

    def learn(self, page: Page, may_be_skimmed: bool) -> None:
        """From each page, as it was read."""
        if not self._is_in_use or len(page.whole.html) < MIN_PAGE:
            return
        look = kin_of(page.url).text
        self._pages[look] += 1
        self._products[look] += may_be_skimmed
        if may_be_skimmed and page is page.whole:
            if self._boilerplate is not None and not self._passes(self._boilerplate, page):
                self._boilerplate = None
            if self._boilerplate is None and self._attempts < MAX_ATTEMPTS:
                self._attempt(page)

    def _attempt(self, page: Page) -> None:
        if self._earlier_html:
            self._attempts, self._whole_readings = self._attempts + 1, 0
            boilerplate = Boilerplate(page, _own_part(page), self._earlier_html)
            self._boilerplate = boilerplate if len(boilerplate) >= MIN_BOILERPLATE else None
        self._earlier_html = page.html

    def _passes(self, boilerplate: Boilerplate, page: Page) -> bool:
        """After the trials, only audited and unusual pages are read whole. Their 8th, 16th and so on are compared."""
        self._whole_readings += 1
        is_due = self._whole_readings <= TRIALS or self._whole_readings.bit_count() == 1
        return not is_due or _reading(boilerplate.skim(page)) == _reading(page)


def _reading(page: Page) -> tuple[object, ...]:
    return page.layout, product_fields(page), signs_of(page, product_name(page))


def _own_part(page: Page) -> tuple[Node, Node]:
    """From the first to the last element of the main content, the buy button and all that may be a field."""
    places = {node: place for place, node in enumerate(page.elements)}
    start = window(page).headline
    sources = [each.node for ranking in explain_product(page).values() for each in ranking if each.score > 0]
    used = [places[node] for source in (*sources, *buy_controls(page)) if source in places for node in source.iter()]
    used += [start, start + len(content_nodes(page))]
    return page.elements[max(min(used) - MARGIN, 0)], page.elements[min(max(used), len(places) - 1)]
