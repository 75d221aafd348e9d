"""What the distance model sees of a link."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from math import log1p
from typing import Literal

import numpy as np

from navspider.navigate.cards import Cards, has_image
from navspider.navigate.places import Place, Region, words_in
from navspider.page import Node
from navspider.page.url_parts import SplitUrl
from navspider.perceptron import Matrix
from navspider.words import words

Role = Literal["target", "listing", "other"]
ROLES: tuple[Role, ...] = ("target", "listing", "other")
TARGETS = ("product", "thread")  # any other kind of target sets neither
CONCEPTS = ("item", "listing", "thread", "board", "side_listing", "view", "paging", "service")
_DIGITS = re.compile(r"\d+")


@dataclass(slots=True)
class SeenLink:
    """A link as one page shows it. In a sitemap it has no node and no place."""

    url: str
    address: SplitUrl
    node: Node | None = None
    place: Place | None = None
    text: str = ""
    flips: bool = False
    variant: bool = False
    alike: int = 1  # links on the page with the same place and pattern


@cache
def _concepts_by_word() -> dict[str, int]:
    masks: dict[str, int] = {}
    for bit, concept in enumerate(CONCEPTS):
        for word in words(f"link_{concept}"):
            masks[word] = masks.get(word, 0) | 1 << bit
    return masks


@lru_cache(maxsize=10_000)
def _concepts(text: str) -> int:
    masks, found = _concepts_by_word(), 0
    for word in words_in(text):
        found |= masks.get(word, 0)
    return found


def _short(text: str, separator: str) -> str:
    """In a long name, a word such as "order" or "all" is chance."""
    return text if text.count(separator) < 3 else ""


def _row(link: SeenLink, source: SplitUrl | None, cards: Cards) -> tuple[list[float], list[int]]:
    address, node, text = link.address, link.node, link.text
    last = address.segments[-1] if address.segments else ""
    longest_number = max(map(len, _DIGITS.findall(last)), default=0)
    image, price = cards.around(node) if node is not None else (False, False)
    numbers = [
        log1p(len(address.segments)),
        log1p(len(address.query)),
        not address.query,
        log1p(last.count("-") + last.count("_")),
        log1p(len(last)) / 3,
        longest_number > 0,
        longest_number > 3,
        last.isdigit(),
        last.endswith((".html", ".htm")),
        any(value.isdigit() for _, value in address.query),
        any(len(value) > 24 for _, value in address.query),
        source is not None and len(source.path) > 1 and address.path.startswith(source.path.removesuffix(".html")),
        source is not None and address.pattern == source.pattern,
        node is None,
        log1p(text.count(" ") + bool(text)),
        text.isdigit(),
        node is not None and has_image(node),
        node is not None and "nofollow" in node.get("rel", ""),
        link.place is not None and any(step[:2] in ("h2", "h3", "h4", "h5") for step in link.place.steps),
        image,
        price,
        link.flips,
        link.variant,
        log1p(link.alike - 1) / 3,
    ]
    masks = [
        _concepts(address.pattern),
        _concepts(_short(last, "-")),
        _concepts(_short(text, " ")),
        _concepts(link.place.name) if link.place else 0,
        link.place.regions if link.place else 0,
    ]
    return numbers, masks


assert len(CONCEPTS) <= 8 and len(Region) <= 8  # each mask is unpacked from one byte
NUMBERS = 24
INPUTS = NUMBERS + 5 * 8 + len(ROLES) + len(TARGETS)


def link_features(links: list[SeenLink], source: SplitUrl | None, role: Role | None, target: str) -> Matrix:
    cards = Cards()
    numbers, masks = zip(*(_row(link, source, cards) for link in links), strict=True)
    context = [role == name for name in ROLES] + [target == name for name in TARGETS]
    bits = np.unpackbits(np.array(masks, np.uint8), axis=1)
    rows = np.empty((len(links), INPUTS), np.float32)
    rows[:, :NUMBERS], rows[:, NUMBERS : -len(context)], rows[:, -len(context) :] = numbers, bits, context
    return rows
