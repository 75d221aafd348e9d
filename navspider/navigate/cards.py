"""What the small box around a link holds."""

import re

from navspider.page.money import Adjacency, find_money
from navspider.page.tree import Node, lineage, raw_text

# A card's price is at most this many levels above its link.
CARD_LEVELS = 3
CARD_TEXT = 300
CARD_CHILDREN = 12
# Now and before, each with and without tax. A box with more holds several cards.
CARD_PRICES = 4
_PRICE = re.compile(r"[$€£¥₹₽₺₩]|\d[.,]\d\d\b|\b(?:Rp|kr|zł|Kč|Ft|lei|CHF|EUR|USD)")


class Cards:
    """One page's. Neighbouring links share their cards, so each is looked at once."""

    def __init__(self) -> None:
        self._priced: dict[Node, bool | None] = {}

    def around(self, link: Node) -> tuple[bool, bool]:
        """Whether the link's card holds an image, and what looks like a price."""
        card, price = self._card_of(link)
        return card is not None and has_image(card), price

    def is_offer(self, link: Node) -> bool:
        """Its card has an image and a price with a currency. Slower than `around`, which takes a date for a price."""
        card, price = self._card_of(link)
        if card is None or not price or not has_image(card):
            return False
        text = " ".join(raw_text(card).split())
        prices = sum(
            bool(money.sign) for money in find_money(text, 0, len(text), lambda one, other: Adjacency.ONE_PRICE)
        )
        return 1 <= prices <= CARD_PRICES

    def _card_of(self, link: Node) -> tuple[Node | None, bool]:
        card, price = None, False
        for box in lineage(link, 1 + CARD_LEVELS):
            if box not in self._priced:
                self._priced[box] = _has_price(box)
            if (priced := self._priced[box]) is None:
                break
            card, price = box, priced
            if price:
                break
        return card, price


def has_image(node: Node) -> bool:
    return len(node) > 0 and next(node.iter("img"), None) is not None


def _has_price(box: Node) -> bool | None:
    """None for an element with too much in it to be a card."""
    if len(box) > CARD_CHILDREN:
        return None
    text = " ".join(raw_text(box).split(maxsplit=CARD_TEXT))
    return bool(_PRICE.search(text)) if len(text) <= CARD_TEXT else None
