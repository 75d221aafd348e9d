"""Tells the part of a page that is about its product from the frame and from other products."""

import re
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import islice, takewhile

from navspider.kinds.product.decimals import Notation
from navspider.kinds.product.declared import declared_offers
from navspider.kinds.product.hints import Hints, InheritedHints
from navspider.kinds.product.name import title_node
from navspider.kinds.product.shown_prices import ShownPrice, shown_prices
from navspider.page import Node, Page, per_page
from navspider.page.layout import class_name
from navspider.page.lazy import lazy
from navspider.page.phrases import Found, phrases
from navspider.page.shown import nearness, shown_text
from navspider.page.tree import lineage, way_down
from navspider.page.urls import resolve

ELSEWHERE = frozenset({"frame", "related", "basket", "popup"})
# A teaser for another product is a small box: a picture, a name, prices, stars and a button.
MAX_CARD_ELEMENTS = 120
# A price, the element that marks it, and its box.
TEASER_LEVELS = 3
# Half of all prices, codes and stock notes are within about this many lines after the title.
HALF_NEAR_AFTER = 30
HALF_NEAR_BEFORE = 6
# Some layouts put the whole buy box before the title.
LINES_BEFORE = 70
PRICES_BEFORE, PRICES_AFTER = 8, 16
PRICE_LINES_AFTER = 300
# The other prices of the product follow the first that is marked as one within this many lines.
BUY_BOX_LINES = 40
# Where that one follows the title closely, what stands further above the title is the site's.
BUY_BOX_LINES_BEFORE = 12
# Stock notes and buttons follow the price within this many lines.
NOTE_LINES = 14
_NOT_A_PAGE = re.compile(r"^\s*(?:#|javascript:|mailto:|tel:|$)|\.(?:jpe?g|png|gif|webp|pdf)\b", re.I)


class Focus:
    """Whatever also holds the title is the product's own, whatever its classes say."""

    def __init__(self, page: Page) -> None:
        self.title = title_node(page)
        self.shown = shown_text(page)
        self.line = 0 if self.title is None else self.shown.position(self.title)
        self.around_title = frozenset(() if self.title is None else self.title.iterancestors())
        self.hints = InheritedHints(ignoring=self.around_title)
        # Not the page itself, which keeps this object: in a cycle, its tree would wait for the garbage collector.
        self._url, self._resolve = page.url, partial(resolve, page.base_url, encoding=page.encoding)
        self._notation = Notation(page.language, declared_offers(page))
        self._teaser_sizes: dict[Node, int] = {}
        self._in_card: dict[Node | None, bool] = dict.fromkeys((None, *self.around_title), False)

    def nearness(self, line: int) -> float:
        return nearness(line - self.line, HALF_NEAR_AFTER if line >= self.line else HALF_NEAR_BEFORE)

    def prices_between(self, first_line: int, end_line: int, after: int = 0) -> Iterator[ShownPrice]:
        for price in shown_prices(self.shown, first_line, end_line, after):
            yield self._notation.corrected(price, self.shown.text[price.start : price.end])

    @lazy
    def prices(self) -> list[ShownPrice]:
        """Those closest to the title, in document order. Beyond them there are only other products'."""
        passed, own = self._up_to_own
        after, lines_before = list(passed), LINES_BEFORE
        if own:
            rest = self.prices_between(own.line, own.line + BUY_BOX_LINES, own.end)
            after += islice(takewhile(lambda other: not self.in_card(other.node), rest), PRICES_AFTER - len(after))
            if own.line < self.line + BUY_BOX_LINES:
                lines_before = BUY_BOX_LINES_BEFORE
        return [*deque(self.prices_between(self.line - lines_before, self.line), maxlen=PRICES_BEFORE), *after]

    @property
    def own_price(self) -> ShownPrice | None:
        """The first after the title that is marked as the product's."""
        _, own = self._up_to_own
        return own

    @lazy
    def buy_box(self) -> list[int]:
        """The lines right after the title, and those around the product's price."""
        price_line = self.own_price.line if self.own_price else self.line
        lines = {*range(self.line + 1, self.line + NOTE_LINES // 2), *range(price_line - 3, price_line + NOTE_LINES)}
        return [line for line in sorted(lines) if self.line < line < len(self.shown.lines)]

    @lazy
    def _up_to_own(self) -> tuple[list[ShownPrice], ShownPrice | None]:
        passed = []
        for price in islice(self.prices_between(self.line, self._end(PRICE_LINES_AFTER)), PRICES_AFTER):
            passed.append(price)
            if self._is_own_price(price):
                return passed, price
        return passed, None

    def _is_own_price(self, price: ShownPrice) -> bool:
        hints = self.close_hints(price.node)
        is_marked = bool(price.symbol and price.amount) and "price" in hints and "other_amount" not in hints
        return is_marked and "hidden" not in self.hints(price.node) and not self.is_elsewhere(price.node)

    def find(self, word_list: str, lines_after: int) -> list[Found]:
        """The list's phrases from a little before the title on. What comes earlier is the site's menus."""
        start, end = self.shown.offset(self.line - LINES_BEFORE), self.shown.offset(self._end(lines_after))
        return phrases(word_list).find(self.shown.folded, start, end)

    def _end(self, lines_after: int) -> int:
        return len(self.shown.lines) if self.title is None else self.line + lines_after

    def close_hints(self, node: Node, levels: int = 3) -> Hints:
        """The hints of the node and its closest ancestors: those that describe it rather than its region."""
        hints: Hints = frozenset()
        for part in lineage(node, levels):
            if part not in self.around_title:
                hints |= self.hints.own(part)
        return hints

    def is_elsewhere(self, node: Node) -> bool:
        return not ELSEWHERE.isdisjoint(self.hints(node)) or self.in_card(node)

    def in_card(self, node: Node) -> bool:
        """Whether the node is in one of a row of boxes that each lead to another page."""
        above, unknown = way_down(node, self._in_card)
        found = self._in_card[above]
        for below in unknown:
            found = self._in_card[below] = found or self._is_card(below)
        return found

    def in_lone_teaser(self, node: Node) -> bool:
        """Whether a small box around the node has a picture and a name that lead to the same other page."""
        for box in takewhile(lambda box: box not in self.around_title, lineage(node, TEASER_LEVELS)):
            if self._teaser_size(box):
                links = [(link.get("href", ""), next(link.iter("img"), None) is None) for link in box.iter("a")]
                return any(is_name and (href, False) in links and self._leads_away(href) for href, is_name in links)
        return False

    def _is_card(self, node: Node) -> bool:
        if not len(node):
            return False
        for twin in (node.getprevious(), node.getnext()):
            if twin is not None and _alike(node, twin) and twin not in self.around_title:
                size = self._teaser_size(node)
                return size > 0 and size / 2 <= self._teaser_size(twin) <= size * 2
        return False

    def _teaser_size(self, node: Node) -> int:
        """Its number of elements, or 0 if it is no teaser."""
        if node not in self._teaser_sizes:
            pictured = next(node.iter("img", "picture"), None) is not None
            size = len(list(islice(node.iter(), MAX_CARD_ELEMENTS))) if pictured else 0
            hrefs = (link.get("href", "") for link in node.iter("a")) if 0 < size < MAX_CARD_ELEMENTS else ()
            leads = any(map(self._leads_away, hrefs))
            self._teaser_sizes[node] = size if leads else 0
        return self._teaser_sizes[node]

    def _leads_away(self, href: str) -> bool:
        return not _NOT_A_PAGE.search(href) and self._resolve(href) != self._url


@per_page
def focus_of(page: Page) -> Focus:
    return Focus(page)


@per_page
def shown_amounts(page: Page) -> frozenset[Decimal]:
    return frozenset([price.amount for price in focus_of(page).prices])


def _alike(one: Node, other: Node) -> bool:
    return one.tag == other.tag and class_name(one.get(b"class", "")) == class_name(other.get(b"class", ""))
