"""Decides which of a site's pages are products: each by itself where that is sure, else with the pages like it."""

from collections.abc import Mapping
from math import exp, log
from typing import NamedTuple

from navspider.kinds.identity.signs import is_side_page
from navspider.kinds.product.candidates import winner
from navspider.kinds.product.catalogue import Catalogue, template_of
from navspider.kinds.product.frame_headings import FrameHeadings
from navspider.kinds.product.name import title_node
from navspider.kinds.product.price import price_candidates
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.classifier.templates import PROOF, Templates
from navspider.page.walls import says_not_found
from navspider.store.state import SiteState, Table

# Beyond these probabilities a page is judged by itself, whatever the others of its template are.
SURELY, SURELY_NOT = 0.9, 0.03
# A template starts as if this many of its pages had been as likely a product as not.
UNDECIDED_PAGES = 1
# Missing a listing costs products; taking another page for one costs a few requests.
MIN_LISTING = 0.2
# A shop with this many sure products for each doubtful one is spared the cost of the catalogue model.
SURE_PER_DOUBTFUL = 10


class Recognised(NamedTuple):
    probability: float  # that it is a product
    listing: bool
    again: list[str]  # the URLs of rejected pages that have since turned out to be products


class Recogniser:
    def __init__(self, state: SiteState, models: str | None) -> None:
        self._models = models
        self._votes: Table[list[float]] = state.table("product.layouts")  # pages, and the sum of their probabilities
        self._products: Table[int] = state.table("product.counts", lasting=True)  # sure ones, and doubtful ones
        self._templates, self._headings = Templates(models, self._confirms), FrameHeadings(state)
        self._catalogue = Catalogue(state, models)

    def recognise(self, page: Page, layout: int) -> Recognised | None:
        """None for a side page of a product, and for a "not found" notice that looks like one."""
        view, shares = self._classify(page, layout)
        own, is_clear_shop = shares["product"], self._is_clear_shop()
        if own > SURELY_NOT and (is_side_page(page) or (own < SURELY and says_not_found(page))):
            return None
        probability = self._with_template_prior(own, layout, page.url)
        if probability >= 0.5:
            if not is_clear_shop:
                self._catalogue.count_in(view, layout, shares)
        elif not is_clear_shop or own > SURELY_NOT or self._catalogue.has_accepted(page.url):
            if not (is_side_page(page) or says_not_found(page)):
                probability = max(probability, self._catalogue.judge(view, layout, shares))
            self._catalogue.note_links(page)
        if probability >= 0.5:
            count = "sure" if own >= SURELY else "doubtful"
            self._products[count] = self._products.get(count, 0) + 1
        return Recognised(probability, shares["category"] >= MIN_LISTING, self._catalogue.reconsidered())

    def _classify(self, page: Page, layout: int) -> tuple[Page, Mapping[str, float]]:
        """A heading that all pages have may have drawn the model's eye from the page's own."""
        shares = self._templates.page_type(page, layout).probabilities
        if max(shares["product"], shares["category"]) < SURELY and (view := self._headings.looking_past(page, layout)):
            return view, min(shares, page_type(view, self._models).probabilities, key=lambda one: one.get("other", 0))
        return page, shares

    def _is_clear_shop(self) -> bool:
        return self._products.get("sure", 0) >= max(PROOF, SURE_PER_DOUBTFUL * self._products.get("doubtful", 0))

    def _confirms(self, page: Page, kind: str) -> bool:
        """A product shows a name and a price of its own. A listing is one if products have another template."""
        if kind == "product":
            return title_node(page) is not None and winner(price_candidates(page)) is not None
        return kind == "category" and self._templates.has_proven("product")

    def _with_template_prior(self, own: float, layout: int, url: str) -> float:
        """The page's probability, with what its template's earlier pages were as the prior."""
        template = template_of(url, layout)
        pages, products = self._votes.get(template, (0, 0.0))
        self._votes[template] = [pages + 1, products + own]
        if not SURELY_NOT < own < SURELY:
            return own
        prior = (products + UNDECIDED_PAGES / 2) / (pages + UNDECIDED_PAGES)
        return 1 / (1 + exp(-_log_odds(own) - _log_odds(prior)))


def _log_odds(probability: float) -> float:
    return log(probability / (1 - probability))
