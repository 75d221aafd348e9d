"""Reads a product with what the other pages of its template have taught.

A lesson has these keys, each only if there is something to say:

- `name`: the place of the name, and `is_name_sure` if each page by itself had its name there;
- `price`: the places of the price, each with the wordings that it has there; empty on a template without prices;
- `other_amounts`: the places of amounts that stand on most pages beside their price, such as a banner's;
- `anchors`: the places of the name and the price, by which the teacher tells this template from a redesign;
- `frame`: sayings that would be taken for a name, a price or a stock note, and are about no product;
- `defaults`: for other fields, the digests of values that the template gives to any product.
"""

import logging
import re
from collections.abc import Callable, Container
from copy import copy
from decimal import Decimal
from typing import Any
from zlib import crc32

from navspider.kinds.product.availability import availability_candidates
from navspider.kinds.product.candidates import Candidate, chosen, winner
from navspider.kinds.product.declared import main_product
from navspider.kinds.product.description import description_candidates
from navspider.kinds.product.details import image_candidates
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.heading_text import MAX_NAME_LENGTH, heading_text
from navspider.kinds.product.identifiers import gtin_candidates, mpn_candidates, sku_candidates
from navspider.kinds.product.name import name_candidates, title_node
from navspider.kinds.product.price import price_candidates
from navspider.kinds.product.regular_price import regular_price_candidates
from navspider.kinds.product.shown_prices import ShownPrice
from navspider.kinds.product.stated_prices import stated_prices
from navspider.kinds.product.stock_notes import read_stock
from navspider.kinds.product.titles import declared_name
from navspider.kinds.teacher import Lesson
from navspider.page import Node, Page, text_of
from navspider.page.frame import (
    Place,
    nodes_at,
    own_words,
    place_of,
    saying_of,
    without,
)

logger = logging.getLogger(__name__)

Rank = Callable[[Page], list[Candidate[Any]]]

# Behind one constant heading, banner or default there may be another.
MAX_LAYERS = 3
# Beside an amount there is room for "Our price:". More words make it part of a sentence.
MAX_LABEL = 16
# Such a candidate has no rivals, so its weight only has to be above 0.
AT_ITS_PLACE = {"usual_place": 1.0}

CODES: dict[str, Rank] = {"sku": sku_candidates, "mpn": mpn_candidates, "gtin": gtin_candidates}
DEFAULTED: dict[str, Rank] = {"description": description_candidates, "image": image_candidates, **CODES}
NUMBER = re.compile(r"\d(?:[\d.,' ]*\d)?")


def skip_search(page: Page, lesson: Lesson) -> None:
    """Before the page is read. Only where the search found the same, as a record's id must not depend on a lesson."""
    if lesson.get("is_name_sure") and (name := name_at(page, lesson["name"])) and _is_repeated(page, name):
        take_name(page, name)


def taught(page: Page, lesson: Lesson) -> Page:
    """A view of the page whose rankers give what the lesson says. Most pages need no correction."""
    if frame := lesson.get("frame"):
        read = (winner(rank(page)) for rank in (price_candidates, availability_candidates, name_candidates))
        if any(saying_of(node) in frame for best in read if best for node in sources_of(page, best)):
            logger.debug("Reading %r again without what all pages of its template say.", page.url)
            page = without(page, frame)
    if "name" in lesson and name_place(page) != lesson["name"] and name_at(page, lesson["name"]):
        own = winner(name_candidates(page))
        if not (own and own.node is not None and _is_repeated(page, own)):
            page = without(page, frame) if frame else page.unparsed()
            take_name(page, name_at(page, lesson["name"]))
            logger.debug("The name of %r is taken from its place on other pages.", page.url)
    if "price" in lesson and (found := _price_by_place(page, lesson)) is not None:
        page = _with_prices(page, found)
        logger.debug("The price of %r is %s, going by other pages.", page.url, chosen(price_candidates(page)))
    for name, digests in lesson.get("defaults", {}).items():
        page = without_default(page, name, digests)
    return page


def name_at(page: Page, place: Place) -> Candidate[str] | None:
    nodes = nodes_at(page, place)
    if len(nodes) == 1 and 1 < len(name := heading_text(page, nodes[0])) <= MAX_NAME_LENGTH:
        return Candidate(name, "template", AT_ITS_PLACE, nodes[0])
    return None


def take_name(page: Page, name: Candidate[str] | None) -> Page:
    """For a page of which no field has been read."""
    if name:
        page.assume(name_candidates, [name])
        page.assume(title_node, name.node)
    return page


def _is_repeated(page: Page, name: Candidate[str]) -> bool:
    """The page's own word for its name outweighs a lesson, which may be from before a change."""
    return name.value in page.title or name.value == declared_name(page)


def sources_of(page: Page, best: Candidate[Any]) -> list[Node]:
    """The elements whose words gave the candidate."""
    if best.source == "title":
        return title_nodes(page)
    if best.node is None or best.source == "control":
        return []
    return [best.node] if best.source == "text" else [node for node in best.node.iter() if own_words(node)]


def title_nodes(page: Page) -> list[Node]:
    titles = (node for node in page.tagged("meta") if "og:title" in (node.get("property"), node.get("name")))
    return [*page.tagged("title"), *titles]


def without_default(page: Page, name: str, digests: Container[int]) -> Page:
    """The rankers look no further once something is declared, so a default must go before they run again."""
    rank = DEFAULTED[name]
    for _ in range(MAX_LAYERS):
        best = winner(rank(page))
        if best is None or digest_of(best.value) not in digests:
            return page
        page = page.forgetting(rank)
        if best.source == "meta":
            page.meta = {key: value for key, value in page.meta.items() if name not in key}
        elif best.source == "markup" and name in main_product(page):
            page.assume(main_product, {key: value for key, value in main_product(page).items() if key != name})
        else:
            break
    page.assume(rank, [each for each in rank(page) if digest_of(each.value) not in digests])
    return page


def name_place(page: Page) -> str | None:
    best = winner(name_candidates(page))
    return place_of(best.node) if best and best.node is not None else None


def _price_by_place(page: Page, lesson: Lesson) -> list[ShownPrice] | None:
    """The price, or none. None if the page's own reading stands."""
    best, places = winner(price_candidates(page)), lesson["price"]
    if best and best.node is not None and (place_of(best.node) in places or is_stated(page, best)):
        return None
    focus = focus_of(page)
    found = ((node, wordings) for place, wordings in places.items() for node in nodes_at(page, place))
    own = [(node, wording_of(node) in wordings) for node, wordings in found if _is_plainly_shown(page, node)]
    worded = [node for node, is_as_usual in own if is_as_usual]
    # "Price on request": markup and other amounts are then left over from something else.
    if own and not worded and all(_says_no_price(node) for node, _ in own):
        return [] if best and not _is_beside(best.node, own[0][0]) else None
    if best and (best.node is None or (is_sure(page, best) and place_of(best.node) not in lesson["other_amounts"])):
        return None
    if len(worded) == 1:
        line = focus.shown.position(worded[0])
        amounts = [price for price in focus.prices_between(line - 1, line + 3) if price.node is worded[0]]
        if len(amounts) == 1 and amounts[0].amount:
            return amounts
    return [] if best else None


def _with_prices(page: Page, prices: list[ShownPrice]) -> Page:
    page, focus = page.forgetting(regular_price_candidates), copy(focus_of(page))
    page.assume(price_candidates, [Candidate(one.amount, "template", AT_ITS_PLACE, one.node) for one in prices])
    # The currency is read from the signs around the title, and the price may lie beyond those.
    focus.prices = list(dict.fromkeys([*focus.prices, *prices]))
    page.assume(focus_of, focus)
    return page


def _is_plainly_shown(page: Page, node: Node) -> bool:
    focus = focus_of(page)
    return focus.hints(node).isdisjoint(("hidden", "struck")) and not focus.is_elsewhere(node)


def _says_no_price(node: Node) -> bool:
    """An empty place waits for a script, and a product that is sold out still has its price."""
    return bool(text_of(node)) and not NUMBER.search(wording_of(node)) and not read_stock(text_of(node))


def _is_beside(node: Node | None, place: Node) -> bool:
    return node is not None and place.getparent() in (node, *node.iterancestors())


def is_stated(page: Page, price: Candidate[Decimal]) -> bool:
    return price.value in stated_prices(page).all


def is_sure(page: Page, price: Candidate[Decimal]) -> bool:
    """Whether anything but its nearness to the title says that the amount is a price."""
    if price.node is None or is_stated(page, price) or "called_price" in price.evidence:
        return True
    return "price" in focus_of(page).close_hints(price.node) or is_bare(price.node)


def is_bare(node: Node) -> bool:
    words, numbers = NUMBER.subn("", own_words(node))
    return len(words) <= MAX_LABEL and numbers < 2


def wording_of(node: Node) -> str:
    """Of the element and the one around it, where "per month" or "members" would stand."""
    parent = node.getparent()
    return NUMBER.sub("0", f"{text_of(node)} {'' if parent is None else own_words(parent)}")[:MAX_NAME_LENGTH]


def digest_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))
