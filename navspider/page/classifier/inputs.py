"""The numbers from which the page-type model judges a page. Each is named `source.where.cue`."""

from collections import Counter
from functools import cache
from itertools import islice

import numpy as np

from navspider.page import Page
from navspider.page.classifier.address import path_and_query, url_evidence
from navspider.page.classifier.cues import LABELS, MAX_LABEL, NAMES, TAGS, name_cues, scaled, text_cues
from navspider.page.classifier.markup import markup_evidence
from navspider.page.classifier.outline import AFTER, MIN_REPEATS, Flags, Outline, headline, matrix, outline, word_set
from navspider.page.classifier.survey import survey
from navspider.perceptron import Matrix

# A product's price, options and buy button lie within this many elements of its name.
NEAR = 70
# And a card's picture within this many before its price.
CARD = 20
# The elements before and from the headline that are read one by one. The survey makes up for the rest.
REACH = (20, 250)
ZONES = ("before", "near", "single", "repeated", "closeness")

_CLOSENESS = (1 - np.log1p(np.arange(AFTER + 1)) / np.log1p(AFTER)).astype(np.float32)
_LINK_REACH = np.ones(4, np.uint8)  # a picture or price so soon after a link is taken to belong to it
_LINK_WORDS = {
    "product": ("product", "/p/", "/dp/", "/item"),
    "category": ("categor", "collection", "/c/"),
    "thread": ("thread", "topic", "/t/", "discussion"),
    "forum": ("forum", "board"),
    "user": ("member", "user", "profile", "/u/"),
    "page": ("page=", "/page", "start=", "?p="),
    "sort": ("sort", "order"),
    "cart": ("cart",),
    "picture": (".jpg", ".png", ".webp", ".jpeg"),
    "anchor": ("#p", "#msg", "#comment", "#entry"),
    "query": ("?",),
}


def page_features(page: Page, reach: tuple[int, int] = REACH) -> Matrix:
    shape = outline(page, *reach)
    around = _surroundings(page)
    return np.concatenate(
        [_by_zone(shape), *around.values(), np.fromiter(_measures(page, shape).values(), np.float32)], dtype=np.float32
    )


@cache
def feature_names() -> list[str]:
    page = Page("", "http://shop.example/")
    cues = [("tag", TAGS), ("name", NAMES), ("label", LABELS)]
    zoned = [f"{source}.{zone}.{cue}" for zone in ZONES for source, kind in cues for cue in kind.names]
    around = [
        f"{where}.{cue}" for where in _surroundings(page) for cue in (LABELS if "label" in where else NAMES).names
    ]
    return [*zoned, *around, *_measures(page, outline(page, *REACH))]


def _by_zone(shape: Outline) -> Matrix:
    """How often each cue occurs in each zone, and how soon after the headline."""
    cues = np.concatenate([shape.tags, shape.names, shape.labels], axis=1)
    offset = np.arange(len(cues)) - shape.start
    after, repeated = offset >= 0, shape.repeats >= MIN_REPEATS
    zones = np.array([~after, after & (offset < NEAR), after & ~repeated, after & repeated], np.float32)
    counts = zones @ cues.astype(np.float32)
    closeness = _CLOSENESS[cues[shape.start :].view(bool).argmax(axis=0)] * (counts[2] + counts[3] > 0)
    return np.concatenate([np.log1p(counts).ravel() / 3, closeness])


def _surroundings(page: Page) -> dict[str, Flags]:
    head = headline(page)
    parents = [] if head.node is None else [head.node, *islice(head.node.iterancestors(), 30)]
    names = [f"{node.get('class', '')} {node.get('id', '')}" for node in parents if node.tag not in ("body", "html")]
    path, query = path_and_query(page)
    *folders, last = path.rstrip("/").split("/")
    # The words of a long slug tell the page's subject, not its type.
    route = " ".join([*folders, last if last.count("-") < 2 else "", query])
    return {
        "name.ancestors": matrix(map(name_cues, ["", *names]), NAMES.width).max(axis=0),
        "name.body": np.frombuffer(name_cues(f"{page.body.get('class', '')} {page.body.get('id', '')}"), np.uint8),
        "url.words": np.frombuffer(name_cues(route), np.uint8),
        "label.headline": np.frombuffer(text_cues(head.text[:MAX_LABEL]), np.uint8),
        "label.title": np.frombuffer(text_cues(page.title[:MAX_LABEL]), np.uint8),
    }


def _measures(page: Page, shape: Outline) -> dict[str, float]:
    return (
        _headline(page, shape)
        | _cards(shape)
        | _links(shape)
        | url_evidence(page)
        | survey(page)
        | markup_evidence(page)
    )


def _headline(page: Page, shape: Outline) -> dict[str, float]:
    head = headline(page)
    name = word_set(head.text)
    return {
        "shape.headline.found": head.node is not None,
        "shape.headline.agreement": head.agreement,
        "shape.headline.words": scaled(len(name)),
        "shape.headline.short": 0 < len(name) <= 2,
        "shape.headline.plural": head.text.lower().endswith("s"),
        "shape.headline.question": "?" in head.text,
        "shape.headline.repeated": shape.repeats[min(shape.start + 2, len(shape.nodes) - 1)] >= MIN_REPEATS,
        "shape.headline.h1": head.node is not None and head.node.tag == "h1",
    }


def _cards(shape: Outline) -> dict[str, float]:
    """Whether the page's first price is its own, or one of many beside linked pictures."""
    start = shape.start
    tags, labels, repeats = shape.tags[start:], shape.labels[start:], shape.repeats[start:]
    links, pictures = tags[:, TAGS.column["a"]], tags[:, TAGS.column["img"]]
    at_link = np.convolve(links, _LINK_REACH)[: len(links)] > 0
    linked = (pictures & at_link).nonzero()[0]
    prices = (labels[:, LABELS.column["currency"]] | labels[:, LABELS.column["amount"]]).nonzero()[0]
    cards = linked[prices.searchsorted(linked + CARD) > prices.searchsorted(linked)]
    first_price = prices[0] if len(prices) else len(links)
    first_linked = linked[0] if len(linked) else len(links)
    text = labels[:, LABELS.column["label"]] + 3 * labels[:, LABELS.column["sentence"]]
    repeated, all_text = repeats >= MIN_REPEATS, text.sum() + 1
    return {
        "price.cards.count": scaled(len(cards)),
        "price.cards.first": _CLOSENESS[cards[0]] if len(cards) else 0,
        "price.first.own": len(prices) > 0 and repeats[first_price] < MIN_REPEATS,
        "price.first.at_link": len(prices) > 0 and at_link[first_price],
        "price.cards.only": len(prices) > 1 and bool(at_link[prices].all()),
        "price.first.repeats": scaled(repeats[first_price]) if len(prices) else 0,
        "price.first.before_pictures": first_price < first_linked,
        "price.first.links_before": scaled(links[:first_price].sum()) if len(prices) else 0,
        "shape.linked_pictures.count": scaled(len(linked)),
        "shape.linked_pictures.first": _CLOSENESS[first_linked] if len(linked) else 0,
        "shape.linked_pictures.text_before": scaled(text[:first_linked].sum()),
        "shape.repeats.share": np.count_nonzero(repeated) / len(repeated),
        "shape.repeats.near": np.count_nonzero(repeated[:NEAR]) / len(repeated[:NEAR]),
        "shape.repeats.text": float(text[repeated].sum() / all_text),
        "shape.links.text": float((text * links).sum() / all_text),
    }


def _links(shape: Outline) -> dict[str, float]:
    anchors = shape.tags[shape.start :, TAGS.column["a"]].nonzero()[0] + shape.start
    targets = Counter([shape.nodes[index].get("href", "") for index in anchors.tolist()])
    joined = " ".join(targets).lower()
    return {
        "shape.links.twice": scaled(sum(count in (2, 3) for count in targets.values())),
        **{f"link.words.{cue}": scaled(sum(map(joined.count, parts))) for cue, parts in _LINK_WORDS.items()},
    }
