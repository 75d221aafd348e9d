"""Tells product, category, thread, board and other pages apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from navspider.page import Page, per_page
from navspider.page.classifier.features import feature_names, page_features
from navspider.page.classifier.markup import markup_evidence
from navspider.perceptron import Matrix, Network, load_network, read_network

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
    network, features = _model(models)
    if _is_blank(page):
        return PageType("other", {kind: float(kind == "other") for kind in KINDS})
    shares = network.probabilities(features(page))
    return PageType(KINDS[int(shares.argmax())], dict(zip(KINDS, shares.tolist(), strict=True)))


def _is_blank(page: Page) -> bool:
    """A download that broke off, or an app's empty frame, holds no product, whatever its URL and title promise."""
    texts = (text for node in page.elements for text in (node.tail, node.tag not in _UNSHOWN and node.text) if text)
    if any(map(str.strip, texts)):
        return False
    return not any(markup_evidence(page).values()) and "price" not in page.html.lower()


@cache
def _model(models: str | None) -> tuple[Network, Callable[[Page], Matrix]]:
    """Weights are matched to features by name, so that they outlast changes to the features."""
    network = read_network(MODEL, models)
    if network.inputs:
        return network.reading(feature_names()), page_features

    from navspider.page.classifier.released import released_inputs, wide_feature_names, wide_features

    inputs = released_inputs()
    network = replace(load_network(MODEL, len(inputs), models), inputs=inputs)
    return network.reading(wide_feature_names()), wide_features
