"""The neural prior: how many clicks a link is from the nearest new target."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from navspider.navigate.link_features import INPUTS, Role, SeenLink, link_features
from navspider.navigate.places import Places
from navspider.page import Link, Page
from navspider.page.pagination.pager import pager
from navspider.page.url_parts import address_of, is_variant
from navspider.perceptron import Matrix, load_network

MODEL = "distance"
# The model's classes: the link is a new target, lists some, leads to such a list, or is further off.
DISTANCES = np.array([0, 1, 2, 3], np.float32)
# What a request at each distance gains, in targets. A list is worth less than what it lists, so it waits its turn.
WORTHS = np.array([1.0, 0.45, 0.15, 0.0], np.float32)
MAX_TEXT = 80


def seen_links(page: Page, links: Iterable[Link], places: Places, role: Role) -> list[SeenLink]:
    here = address_of(page.url)
    pagination = pager(page).nodes if role != "target" else frozenset()
    found = []
    for link in links:
        address, flips = address_of(link.url), link.node in pagination
        variant = not flips and is_variant(address, here)
        found.append(SeenLink(link.url, address, link.node, places.of(link.node), link.text[:MAX_TEXT], flips, variant))
    alike = Counter((link.place, link.address.pattern) for link in found)
    for seen in found:
        seen.alike = alike[seen.place, seen.address.pattern]
    return found


class Prior:
    def __init__(self, target: str, models: str | None) -> None:
        self._target = target
        self._network = load_network(MODEL, INPUTS, models)

    def distances(self, links: list[SeenLink], source: str | None, role: Role | None) -> Matrix:
        """For each link, the probability of each distance."""
        return self._network.probabilities(
            link_features(links, address_of(source) if source else None, role, self._target)
        )

    def worths(self, links: list[SeenLink], source: str | None, role: Role | None) -> list[float]:
        worths: list[float] = (self.distances(links, source, role) @ WORTHS).tolist()
        return worths


def link_distances(
    page: Page, target: str = "product", models: str | None = None, role: Role = "other"
) -> list[tuple[Link, float]]:
    """Each URL that the page links to with its expected distance, the nearest first."""
    if not page.links:
        return []
    expected = (
        Prior(target, models).distances(seen_links(page, page.links, Places(page.root), role), page.url, role)
        @ DISTANCES
    )
    nearest: dict[str, tuple[Link, float]] = {}
    for link, distance in sorted(zip(page.links, expected.tolist(), strict=True), key=lambda pair: pair[1]):
        nearest.setdefault(link.url, (link, distance))
    return list(nearest.values())
