"""Recognises the products of a catalogue whose pages, taken one by one, leave the page-type model in doubt."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from navspider.kinds.product.catalogue_inputs import page_evidence, url_form
from navspider.kinds.product.routes import Route, Routes
from navspider.page import Page
from navspider.perceptron import Matrix, Network, load_network
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

MODEL = "catalogue"
# Fewer pages are no catalogue, and so many tell all that there is to tell of a group.
MIN_GROUP, FULL_GROUP = 3, 48
ACCEPT = 0.5
# Among products, a page is one too unless it is clearly something else.
LOWEST_AMONG_PRODUCTS = 0.15
# A page that has been a product stays one down to this, or records would come and go between runs.
KEEP = 0.1
MAX_REJECTED_IN_GROUP = 200


def template_of(url: str, layout: int) -> str:
    depth, start = url_form(url)
    # A folder may be a category's name, but a script is part of the template.
    return f"{layout}:{depth}:{start if '?' in url else ''}"


class Group(NamedTuple):
    """The pages of one template to which the site leads in the same way."""

    template: str
    route: Route

    @property
    def key(self) -> str:
        return f"{self.template} {self.route:d}"


class Groups:
    """The mean of each group's rows."""

    def __init__(self, state: SiteState) -> None:
        self._groups: Table[list[float]] = state.table("product.groups", lasting=True)  # a count, then the means

    def size(self, group: Group) -> int:
        return int(self._groups.get(group.key, [0])[0])

    def add(self, group: Group, row: Sequence[float]) -> None:
        count, *means = self._groups.get(group.key) or [0, *row]
        if count < FULL_GROUP:
            means = [round(mean + (value - mean) / (count + 1), 4) for mean, value in zip(means, row, strict=True)]
            self._groups[group.key] = [count + 1, *means]

    def inputs(self, group: Group, rows: Sequence[Sequence[float]]) -> Matrix:
        """For each row, and last for the group's average page."""
        means = self._groups[group.key][1:]
        # How surely the site's products are in another template.
        others = (other for key, other in self._groups.items() if not key.startswith(f"{group.template} "))
        rival = max([0.0, *(other[1] for other in others if other[0] >= MIN_GROUP)])
        shared = [*means, *(way in group.route for way in Route), rival]
        return np.array([[*row, *shared] for row in (*rows, means)], np.float32)


def row_of(shares: Mapping[str, float], evidence: Sequence[float]) -> list[float]:
    """The page-type model's answer, as log odds of about unit size, and the page's own evidence."""
    odds = (log((shares[kind] + 0.005) / (1.005 - shares[kind])) / 3 for kind in ("product", "category"))
    return [round(float(value), 3) for value in (*odds, *evidence)]


def probabilities(network: Network, inputs: Matrix, group_size: int) -> list[float]:
    """That each page is a product, given the `Groups.inputs` of some pages of a group."""
    *pages, average = network.probabilities(inputs)[:, 1].tolist()
    # The average of a few pages is less sure, and a record cannot be taken back.
    if average < ACCEPT + 1 / group_size:
        return [page * average for page in pages]
    return [max(page, ACCEPT) if page >= LOWEST_AMONG_PRODUCTS else page for page in pages]


class Catalogue:
    """One site's. What it has learned outlives the run."""

    def __init__(self, state: SiteState, models: str | None) -> None:
        self._models, self._groups, self._routes = models, Groups(state), Routes(state)
        self._accepted: Table[bool] = state.table("product.accepted", lasting=True)
        self._rejected: Table[list[float]] = state.table("product.rejected")  # by URL: a layout, then a row
        self._rejected_in: dict[Group, set[str]] = defaultdict(set)
        for url, (layout, *_) in self._rejected.items():
            self._rejected_in[self._group_of(url, layout)].add(url)
        self._changed = set[Group]()

    def has_accepted(self, url: str) -> bool:
        return url in self._accepted

    def count_in(self, page: Page, layout: int, shares: Mapping[str, float]) -> None:
        """A page that is a product by itself speaks for the others of its group."""
        group = self._group_of(page.url, layout)
        if self._groups.size(group) < FULL_GROUP:
            self._add(group, row_of(shares, list(page_evidence(page).values())))

    def judge(self, page: Page, layout: int, shares: Mapping[str, float]) -> float:
        """The probability that the page is a product. If it is not, `reconsidered` may still name it later."""
        group, row = self._group_of(page.url, layout), row_of(shares, list(page_evidence(page).values()))
        was_accepted = self.has_accepted(page.url)
        if not was_accepted or self._groups.size(group) < MIN_GROUP:
            self._add(group, row)
        is_judged = was_accepted or self._groups.size(group) >= MIN_GROUP
        probability = self._probabilities(group, [row])[0] if is_judged else 0.0
        logger.debug("Among the pages like it, %r is a product with probability %.2f", page.url, probability)
        if probability >= (KEEP if was_accepted else ACCEPT):
            self._accepted[page.url] = True
            return max(probability, ACCEPT)
        if not was_accepted and len(self._rejected_in[group]) < MAX_REJECTED_IN_GROUP:
            self._rejected[page.url] = [layout, *row]
            self._rejected_in[group].add(page.url)
        return probability

    def note_links(self, page: Page) -> None:
        """A page that a sitemap gave before its listing did now joins its group."""
        for url, earlier in self._routes.note(page).items():
            if url in self._rejected:
                layout, *row = self._rejected[url]
                group = self._group_of(url, layout)
                self._rejected_in[group._replace(route=earlier)].discard(url)
                self._rejected_in[group].add(url)
                self._add(group, row)

    def reconsidered(self) -> list[str]:
        """The URLs of rejected pages that their group has since shown to be products. Each is named once."""
        found = []
        for group in sorted(self._changed):
            if self._groups.size(group) >= MIN_GROUP and (urls := sorted(self._rejected_in[group])):
                judged = self._probabilities(group, [self._rejected[url][1:] for url in urls])
                found += [url for url, probability in zip(urls, judged, strict=True) if probability >= ACCEPT]
                self._rejected_in[group].difference_update(found)
        self._changed.clear()
        for url in found:
            logger.debug("%r is fetched again: the pages like it have turned out to be products", url)
            del self._rejected[url]
            self._accepted[url] = True
        return found

    def _group_of(self, url: str, layout: float) -> Group:
        return Group(template_of(url, int(layout)), self._routes.to(url))

    def _add(self, group: Group, row: list[float]) -> None:
        if self._groups.size(group) < FULL_GROUP:
            self._groups.add(group, row)
            self._changed.add(group)

    def _probabilities(self, group: Group, rows: list[list[float]]) -> list[float]:
        inputs = self._groups.inputs(group, rows)
        return probabilities(load_network(MODEL, inputs.shape[1], self._models), inputs, self._groups.size(group))
