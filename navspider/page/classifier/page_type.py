"""Tells product, category, thread, board and other pages apart."""

import logging
from dataclasses import dataclass
from functools import cache

from navspider.page import Page, per_page
from navspider.page.classifier.inputs import REACH, feature_names, page_features
from navspider.page.classifier.markup import markup_evidence
from navspider.page.classifier.migration import OLD_INPUTS, OLD_REACH, migrated
from navspider.perceptron import Network, load_network, read_network

logger = logging.getLogger(__name__)

KINDS = ("product", "category", "thread", "board", "other")
MODEL = "page_type"

_UNSHOWN = ("title", "script", "style", "noscript")


@dataclass(frozen=True, slots=True)
class PageType:
    kind: str
    probabilities: dict[str, float]


def page_type(page: Page, models: str | None = None) -> PageType:
    """Computed once for each page. `models` is a folder of weights to use in place of the shipped ones."""
    return _classified(page, models)


@per_page
def _classified(page: Page, models: str | None) -> PageType:
    network, reach = _model(models)
    if _is_blank(page):
        logger.debug("Page type of %r is other: it is blank", page.url)
        return PageType("other", {kind: float(kind == "other") for kind in KINDS})
    shares = network.probabilities(page_features(page, reach))
    judged = PageType(KINDS[int(shares.argmax())], dict(zip(KINDS, shares.tolist(), strict=True)))
    logger.debug(
        "Page type of %r is %s, with probability %.2f", page.url, judged.kind, judged.probabilities[judged.kind]
    )
    return judged


def _is_blank(page: Page) -> bool:
    """A download that broke off, or an app's empty frame, holds no product, whatever its URL and title promise."""
    texts = (text for node in page.elements for text in (node.tail, node.tag not in _UNSHOWN and node.text) if text)
    if any(map(str.strip, texts)):
        return False
    return not any(markup_evidence(page).values()) and "price" not in page.html.lower()


@cache
def _model(models: str | None) -> tuple[Network, tuple[int, int]]:
    """The network and the reach that it was trained with. Weights are matched to features by name."""
    network, reach = read_network(MODEL, models), REACH
    if not network.inputs:
        network, reach = migrated(load_network(MODEL, len(OLD_INPUTS), models)), OLD_REACH
    return network.reading(feature_names()), reach
