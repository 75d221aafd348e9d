"""Cheap evidence, in plain HTML, that a script has yet to put something in."""

import re
from collections import defaultdict
from enum import StrEnum
from itertools import islice

from lxml import etree

from navspider.browser.elements import FRAME, is_addressable, is_aside, is_in_frame, is_link, is_placeholder, roles_of
from navspider.browser.more import loads_more
from navspider.page import Node, Page, text_of
from navspider.page.classifier.page_type import page_type
from navspider.page.money import read_money
from navspider.page.structured import all_things

# A heading and a sentence or two. Real content is longer, or has links, prices or a form.
THIN_TEXT = 300
# So many links make a listing.
ROW_LINKS = 3
# Few pages are prices alone, so one shows early if there is any.
MONEY_REACH = 5_000

_FIGURE = re.compile("[1-9]")
_BOXES = ("div", "ul", "ol", "section", "main", "tbody", "app-root")
_NAMED = (*_BOXES, "span", "p", "button", "a", "strong", "dd")
_UNFRAMED = " or ".join(f"ancestor::{tag}" for tag in (*FRAME, "script", "style"))
_FOLLOWS_HEADING = etree.XPath("boolean(preceding::*[self::h1 or self::h2][1])")
_OWN_TEXT = etree.XPath(f"descendant::text()[normalize-space()][not({_UNFRAMED})]", smart_strings=False)


class Gap(StrEnum):
    """What a page seems to lack."""

    CONTENT = "its content"
    LISTING = "its listing"
    PRICE = "its price"
    MORE = "the rest of its listing"


def find_gap(page: Page, models: str | None = None) -> Gap | None:
    if all("json" in script.get("type", "") for script in page.scripts):
        return None
    named: dict[str, list[Node]] = defaultdict(list)
    for node in page.body.iter(*_NAMED):
        for role in roles_of(node):
            named[role].append(node)
    main = next(iter(page.tagged_in_body("main")), page.body)
    if _lacks_content(page, main) and not _is_priced_product(page, models):
        return Gap.CONTENT
    prices = _own_prices(named["price"])
    has_price = any(_FIGURE.search(text_of(node)) for node in prices)
    if not has_price and _lacks_listing(main, named["listing"]) and not _is_priced_product(page, models):
        return Gap.LISTING
    if not has_price and _lacks_price(page, prices, models):
        return Gap.PRICE
    return Gap.MORE if loads_more(page, named["more"], models) else None


def has_empty_grid(page: Page) -> bool:
    boxes = (box for box in page.body.iter(*_BOXES) if "listing" in roles_of(box) and _is_for_products(box))
    return any(is_placeholder(box) and not is_aside(box) for box in boxes)


def has_pictures(page: Page) -> bool:
    """More than a banner, outside the site's header and footer."""
    main = next(iter(page.tagged_in_body("main")), page.body)
    return sum(not is_in_frame(picture) for picture in main.iter("img")) > 1


def shows_price(page: Page) -> bool:
    prices = _own_prices([node for node in page.body.iter(*_NAMED) if "price" in roles_of(node)])
    return any(_FIGURE.search(text_of(node)) for node in prices)


def own_text(region: Node) -> str:
    """Without the site's header, menus and footer."""
    return "\n".join(piece.strip() for piece in _OWN_TEXT(region))


def _lacks_content(page: Page, main: Node) -> bool:
    """An empty box with next to nothing around it."""
    if _has_row(main) or len(text := own_text(main)) > THIN_TEXT or has_money(text):
        return False
    if not page.links and not text:
        return True
    boxes = (box for box in main.iter(*_BOXES) if is_placeholder(box) and not is_aside(box))
    has_form = any(not is_in_frame(field) for field in main.xpath(".//textarea | .//input[@type='password']"))
    return not has_form and any(
        is_addressable(box) or box.tag in ("main", "app-root") or "listing" in roles_of(box) for box in boxes
    )


def _is_priced_product(page: Page, models: str | None) -> bool:
    """Its record is there, whatever else a script adds."""
    from navspider.kinds.product.candidates import winner  # a crawl of another kind seldom needs these
    from navspider.kinds.product.price import price_candidates

    return page_type(page, models).kind == "product" and winner(price_candidates(page)) is not None


def _lacks_listing(main: Node, listings: list[Node]) -> bool:
    """A list of links may be the page's listing; but one without prices is not the products that a box is for."""
    boxes = [box for box in listings if box.tag in _BOXES]
    empty = [box for box in boxes if is_placeholder(box) and not is_aside(box)]
    if any(map(_is_for_products, empty)):
        boxes = list(filter(_is_for_products, boxes))
    elif not any(map(is_addressable, empty)):
        return False
    return not any(_has_row(box) and not is_aside(box) for box in boxes) and not has_money(own_text(main))


def _is_for_products(box: Node) -> bool:
    return "produ" in f"{box.get('id')} {box.get('class')}".lower()


def _own_prices(prices: list[Node]) -> list[Node]:
    """The places for the page's own price: not the cart's, nor those in teasers for other pages."""
    own = (node for node in prices if not is_aside(node) and not _is_teaser(node))
    return [_with_figure(node) for node in islice(own, 20)]


def _with_figure(node: Node) -> Node:
    """A currency sign may have an element to itself."""
    parent = node.getparent()
    return parent if parent is not None and len((node.text or "").strip()) == 1 and len(parent) == 1 else node


def _lacks_price(page: Page, prices: list[Node], models: str | None) -> bool:
    return (
        any(is_placeholder(node) and _FOLLOWS_HEADING(node) for node in prices)
        and not any(thing.get("price") or thing.get("lowPrice") for thing in all_things(page))
        and page_type(page, models).kind != "category"
    )


def _is_teaser(node: Node) -> bool:
    return any(one.tag in ("a", "li") for one in islice(node.iterancestors(), 3))


def has_money(text: str) -> bool:
    """A row of prices, or a product's; not "free shipping over $50" in a sentence."""
    short_lines = (line for line in text[:MONEY_REACH].split("\n") if len(line) < 25 and _FIGURE.search(line))
    return any(money and money.sign for money in map(read_money, short_lines))


def _has_row(node: Node) -> bool:
    links = (link for link in node.iter("a") if is_link(link) and not is_in_frame(link))
    return len(list(islice(links, ROW_LINKS))) == ROW_LINKS
