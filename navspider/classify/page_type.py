"""Tells product, category, thread, board and other pages apart."""

from dataclasses import dataclass

from navspider.classify.features import page_features
from navspider.network import load_network
from navspider.page import Page, per_page

KINDS = ("product", "category", "thread", "board", "other")
MODEL = "page_type"


@dataclass(frozen=True, slots=True)
class PageType:
    kind: str
    probabilities: dict[str, float]


def page_type(page: Page, models: str | None = None) -> PageType:
    """Computed once for each page. `models` is a folder of weights to use in place of the shipped ones."""
    return _classified(page, models)


@per_page
def _classified(page: Page, models: str | None) -> PageType:
    features = page_features(page)
    shares = load_network(MODEL, len(features), models).probabilities(features)
    return PageType(KINDS[int(shares.argmax())], dict(zip(KINDS, shares.tolist(), strict=True)))
