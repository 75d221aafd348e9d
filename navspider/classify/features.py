"""The numbers from which the page-type model judges a page. Each is named `source.where.cue`."""

import re
from collections import Counter
from functools import cache
from itertools import islice
from math import log1p
from urllib.parse import unquote

import numpy as np

from navspider.classify.cues import LABELS, MAX_LABEL, NAMES, TAGS, name_cues, text_cues
from navspider.classify.markup import markup_evidence
from navspider.classify.outline import AFTER, MIN_REPEATS, Flags, Outline, headline, matrix, outline, word_set
from navspider.network import Matrix
from navspider.page import Page
from navspider.page.urls import origin_of

# A product's price, options and buy button lie within this many elements of its name.
NEAR = 70
# And a card's picture within this many before its price.
CARD = 20
SAMPLED_PICTURES = 30
ZONES = ("before", "near", "single", "repeated", "closeness")

_CLOSENESS = (1 - np.log1p(np.arange(AFTER + 1)) / np.log1p(AFTER)).astype(np.float32)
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
_LONG_NUMBER = re.compile(r"\d{4}")
_DATED = re.compile(r"/(?:19|20)\d\d/")


def page_features(page: Page) -> Matrix:
    shape = outline(page)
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
    return [*zoned, *around, *_measures(page, outline(page))]


def _path_and_query(page: Page) -> tuple[str, str]:
    """A saved page may come with only its site's address, and know its own."""
    is_bare = page.url.rstrip("/") == origin_of(page.url)
    url = (page.canonical or page.meta.get("og:url") if is_bare else None) or page.url
    address, _, query = url.partition("#")[0].partition("?")
    return address[len(origin_of(address)) :], query


def _scaled(count: float) -> float:
    return log1p(count) / 3


def _by_zone(shape: Outline) -> Matrix:
    """How often each cue occurs in each zone, and how soon after the headline."""
    cues = np.hstack([shape.tags, shape.names, shape.labels])
    offset = np.arange(len(cues)) - shape.start
    after, repeated = offset >= 0, shape.repeats >= MIN_REPEATS
    zones = np.array([~after, after & (offset < NEAR), after & ~repeated, after & repeated], np.float32)
    counts = zones @ cues.astype(np.float32)
    closeness = _CLOSENESS[cues[shape.start :].argmax(axis=0)] * (counts[2] + counts[3] > 0)
    return np.concatenate([np.log1p(counts).ravel() / 3, closeness])


def _surroundings(page: Page) -> dict[str, Flags]:
    head = headline(page)
    parents = [] if head.node is None else [head.node, *islice(head.node.iterancestors(), 30)]
    names = [f"{node.get('class', '')} {node.get('id', '')}" for node in parents if node.tag not in ("body", "html")]
    path, query = _path_and_query(page)
    *folders, last = path.rstrip("/").split("/")
    # The words of a long slug tell the page's subject, not its type.
    route = " ".join([*folders, last if last.count("-") < 2 else "", query])
    return {
        "name.ancestors": matrix(map(name_cues, ["", *names]), len(NAMES.names)).max(axis=0),
        "name.body": np.frombuffer(name_cues(f"{page.body.get('class', '')} {page.body.get('id', '')}"), np.uint8),
        "url.words": np.frombuffer(name_cues(route), np.uint8),
        "label.headline": np.frombuffer(text_cues(head.text[:MAX_LABEL]), np.uint8),
        "label.title": np.frombuffer(text_cues(page.title[:MAX_LABEL]), np.uint8),
    }


def _measures(page: Page, shape: Outline) -> dict[str, float]:
    return (
        _headline(page, shape)
        | _whole(page, shape)
        | _cards(shape)
        | _links(shape)
        | _url(page)
        | markup_evidence(page)
    )


def _headline(page: Page, shape: Outline) -> dict[str, float]:
    head = headline(page)
    name = word_set(head.text)
    pictures = [shape.nodes[index] for index in np.flatnonzero(shape.tags[:, TAGS.column["img"]])[:12]]
    named = sum(len(name & word_set(picture.get("alt", ""))) > 0.7 * len(name) for picture in pictures)
    widths = [int(width) for picture in pictures if (width := picture.get("width", "")[:5]).isdecimal()]
    return {
        "shape.headline.found": head.node is not None,
        "shape.headline.agreement": head.agreement,
        "shape.headline.words": _scaled(len(name)),
        "shape.headline.short": 0 < len(name) <= 2,
        "shape.headline.plural": head.text.lower().endswith("s"),
        "shape.headline.question": "?" in head.text,
        "shape.headline.repeated": shape.repeats[min(shape.start + 2, len(shape.nodes) - 1)] >= MIN_REPEATS,
        "shape.pictures.named": min(named, 3) / 2,
        "shape.pictures.large": _scaled(sum(width >= 400 for width in widths)),
        "shape.headline.h1": head.node is not None and head.node.tag == "h1",
    }


def _whole(page: Page, shape: Outline) -> dict[str, float]:
    """A long column of filters may fill the outline, and a headline may stand below the list that it names."""
    pictures = list(page.body.iter("img"))
    sampled = pictures[:: len(pictures) // SAMPLED_PICTURES + 1]
    cards = [link for picture in sampled if (link := next(picture.iterancestors("a"), None)) is not None]
    boxes = Counter(parent.get("class") for link in cards if (parent := link.getparent()) is not None)
    return {
        "shape.page.before": _scaled(shape.skipped[0]) / 2,
        "shape.page.after": _scaled(shape.skipped[1]) / 2,
        "shape.page.elements": _scaled(len(shape.nodes) - shape.start) / 2,
        # Without their first letter, in either case; in scripts too, where some shops keep their whole list.
        "name.html.price": _scaled(page.html.count("rice")) / 2,
        "name.html.product": _scaled(page.html.count("roduct")) / 2,
        "shape.page.pictures": _scaled(len(pictures)),
        "shape.page.linked_pictures": len(cards) / (len(sampled) + 1),
        "shape.page.like_pictures": max(boxes.values(), default=0) / (len(sampled) + 1),
    }


def _cards(shape: Outline) -> dict[str, float]:
    """Whether the page's first price is its own, or one of many beside linked pictures."""
    start = shape.start
    tags, labels, repeats = shape.tags[start:], shape.labels[start:], shape.repeats[start:]
    links, pictures = tags[:, TAGS.column["a"]], tags[:, TAGS.column["img"]]
    linked = np.flatnonzero(pictures & (np.convolve(links, np.ones(4, np.uint8))[: len(links)] > 0))
    prices = np.flatnonzero(labels[:, LABELS.column["currency"]] | labels[:, LABELS.column["amount"]])
    cards = linked[np.searchsorted(prices, linked + CARD) > np.searchsorted(prices, linked)]
    first_price = prices[0] if len(prices) else len(links)
    first_linked = linked[0] if len(linked) else len(links)
    text = labels[:, LABELS.column["label"]] + 3 * labels[:, LABELS.column["sentence"]]
    return {
        "price.cards.count": _scaled(len(cards)),
        "price.cards.first": _CLOSENESS[cards[0]] if len(cards) else 0,
        "price.first.own": len(prices) > 0 and repeats[first_price] < MIN_REPEATS,
        "price.first.repeats": _scaled(repeats[first_price]) if len(prices) else 0,
        "price.first.before_pictures": first_price < first_linked,
        "price.first.links_before": _scaled(links[:first_price].sum()) if len(prices) else 0,
        "shape.linked_pictures.count": _scaled(len(linked)),
        "shape.linked_pictures.first": _CLOSENESS[first_linked] if len(linked) else 0,
        "shape.linked_pictures.text_before": _scaled(text[:first_linked].sum()),
        "shape.repeats.share": float(np.mean(repeats >= MIN_REPEATS)),
        "shape.repeats.near": float(np.mean(repeats[:NEAR] >= MIN_REPEATS)),
        "shape.repeats.text": float(text[repeats >= MIN_REPEATS].sum() / (text.sum() + 1)),
        "shape.links.text": float((text * links).sum() / (text.sum() + 1)),
    }


def _links(shape: Outline) -> dict[str, float]:
    anchors = np.flatnonzero(shape.tags[shape.start :, TAGS.column["a"]]) + shape.start
    targets = Counter([shape.nodes[index].get("href", "") for index in anchors.tolist()])
    joined = " ".join(targets).lower()
    return {
        "shape.links.twice": _scaled(sum(count in (2, 3) for count in targets.values())),
        **{f"link.words.{cue}": _scaled(sum(map(joined.count, parts))) for cue, parts in _LINK_WORDS.items()},
    }


def _url(page: Page) -> dict[str, float]:
    path, query = _path_and_query(page)
    segments = [segment for segment in path.split("/") if segment]
    last = segments[-1] if segments else ""
    name = word_set(headline(page).text)
    return {
        "url.shape.known": 1,
        "url.shape.home": not query and len(segments) <= 1 and (len(last) in (0, 2) or last.startswith("index.")),
        "url.shape.depth": _scaled(len(segments)),
        "url.shape.query": bool(query),
        "url.shape.slug": _scaled(last.count("-") + last.count("_")),
        "url.shape.number": bool(_LONG_NUMBER.search(last + query)),
        "url.shape.dated": bool(_DATED.search(path)),
        "url.shape.headline": len(name & word_set(unquote(path))) / max(len(name), 1),
        "url.shape.p": not {"p", "dp", "ip", "pd", "itm"}.isdisjoint(segments),
        "url.shape.c": not {"c", "b", "shop"}.isdisjoint(segments),
        "url.shape.t": "t" in segments or "t=" in query,
        "url.shape.in_products": bool(segments[1:]) and segments[-2].startswith(("produ", "item")),
    }
