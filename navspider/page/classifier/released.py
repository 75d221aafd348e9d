"""Keeps page-type weights that were trained with release 0.1.0 working: they get the features that they learned."""

import re
from collections import Counter
from importlib.resources import files

import numpy as np

from navspider.page import Page
from navspider.page.classifier.cues import TAGS, scaled
from navspider.page.classifier.features import feature_names, page_features
from navspider.page.classifier.outline import AFTER, BEFORE, headline, outline, word_set
from navspider.perceptron import Matrix

SAMPLED_PICTURES = 30

_ANALYTICS_TYPE = re.compile(r"""ype(?<=[aA]ge[tT]ype)["']?\s{0,3}[:=]\s{0,3}["']([\w -]{1,30})""")
_ANALYTICS_TYPES = {
    "product": ("product", "pdp", "item"),
    "category": ("cat", "collection", "plp", "list", "search", "browse", "product list", "productlist", "subcat"),
    "other": ("home", "index", "page", "article", "blog", "other", "content", "post", "cart"),
}


def released_inputs() -> list[str]:
    """In the order of the weights, whose files do not name them."""
    lines = (files("navspider.words") / "type_released_inputs.txt").read_text(encoding="utf-8").splitlines()
    groups = (line.split(":") for line in lines if not line.startswith("#"))
    return [f"{group}.{name}" for group, names in groups for name in names.split()]


def wide_features(page: Page) -> Matrix:
    """Today's features over the whole window, and those that have since been dropped for their cost."""
    return np.concatenate([page_features(page, (BEFORE, AFTER)), list(_dropped(page).values())], dtype=np.float32)


def wide_feature_names() -> list[str]:
    return [*feature_names(), *_dropped(Page("", ""))]


def _dropped(page: Page) -> dict[str, float]:
    pictures = list(page.body.iter("img"))
    sampled = pictures[:: len(pictures) // SAMPLED_PICTURES + 1]
    cards = [link for picture in sampled if (link := next(picture.iterancestors("a"), None)) is not None]
    boxes = Counter(parent.get("class") for link in cards if (parent := link.getparent()) is not None)
    told = found[1].lower() if (found := _ANALYTICS_TYPE.search(page.html)) else ""
    shape, name = outline(page, BEFORE, AFTER), word_set(headline(page).text)
    first = [shape.nodes[index] for index in np.flatnonzero(shape.tags[:, TAGS.column["img"]])[:12]]
    named = sum(len(name & word_set(picture.get("alt", ""))) > 0.7 * len(name) for picture in first)
    widths = [int(width) for picture in first if (width := picture.get("width", "")[:5]).isdecimal()]
    return {
        "shape.pictures.named": min(named, 3) / 2,
        "shape.pictures.large": scaled(sum(width >= 400 for width in widths)),
        "name.html.price": scaled(page.html.count("rice")) / 2,
        "name.html.product": scaled(page.html.count("roduct")) / 2,
        "shape.page.linked_pictures": len(cards) / (len(sampled) + 1),
        "shape.page.like_pictures": max(boxes.values(), default=0) / (len(sampled) + 1),
        **{f"markup.analytics.{cue}": told.startswith(starts) for cue, starts in _ANALYTICS_TYPES.items()},
    }
