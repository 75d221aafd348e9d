"""What a page says about being one of a product's variants, each of which has a page of its own."""

import re
from itertools import islice
from typing import NamedTuple

from navspider.kinds.identity.url_keys import address_key
from navspider.kinds.product.declared import main_product, text, values
from navspider.kinds.product.focus import ELSEWHERE, focus_of
from navspider.kinds.product.sections import sections_of
from navspider.page import Node, Page, per_page
from navspider.page.structured import Thing
from navspider.page.tree import lineage
from navspider.page.urls import site_of

MAX_SIBLINGS = 100
MAX_SWATCHES = 200
# Swatches stand in the buy box. Further down, they are those of other products' cards.
LINES_BEFORE, LINES_AFTER = 10, 80
_GROUP_ATTRIBUTE = re.compile(r"data-(?:product-?)?(?:group|parent|master|family)(?:-?product)?(?:-?id)?")
_NO_PAGE = re.compile(r"\s*(?:#|$)|.*\.(?:jpe?g|png|webp|gif)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[\W0]*|-1|none|null|undefined|default|n/?a|.*[{}].*", re.IGNORECASE)


class GroupSigns(NamedTuple):
    keys: list[str]  # `id` and the shop's id of the group, or `page` and the address of one of its pages
    siblings: list[str]  # the URLs of its other pages
    name: str | None = None
    code: str | None = None


@per_page
def group_signs(page: Page) -> GroupSigns | None:
    """None for a page that shows a whole product, or does not say."""
    product, own = main_product(page), address_key(page.url)
    parent = next((each for each in values(product, "isVariantOf") if isinstance(each, dict | str)), {})
    group = ({"@id": parent} if isinstance(parent, str) else parent) or product
    code = text(product, "inProductGroupWithID") or text(group, "productGroupID")
    code = None if _PLACEHOLDER.fullmatch(code or "") else code
    listed = [url for each in values(group, "hasVariant") if isinstance(each, dict) and (url := _url_of(each))]
    siblings = _other_pages(page, listed)
    swatches, swatch_group = _swatches(page)
    parents = _other_pages(page, [text(group, "url", "@id") or ""]) if parent else []
    is_part = bool(parent or text(product, "inProductGroupWithID")) and len(values(product, "offers")) <= 1
    if siblings or parents or (code and (swatches or (is_part and not listed))):
        pages = [f"page {address_key(url)}" for url in (*parents, *siblings, page.url)]
        keys = [f"id {code}", *pages] if code else pages
        name = text(group, "name") if parent or values(group, "hasVariant") else None
        return GroupSigns(keys, [*parents, *siblings] or swatches, name, code)
    # A canonical alone may name the head of a range, and a swatch alone another model.
    parents = _other_pages(page, [page.canonical or ""]) if swatches else []
    parents = [url for url in parents if _extends(own, address_key(url))]
    is_parent = bool(swatches) and all(_extends(address_key(url), own) for url in swatches)
    if swatch_group:
        # The same number may be that of the option "colour" on every page, so it counts only with a link.
        return GroupSigns([f"swatch {swatch_group} {address_key(url)}" for url in (page.url, *swatches)], swatches)
    if parents or is_parent:
        return GroupSigns([f"page {address_key(parents[0]) if parents else own}"], [*parents, *swatches])
    return None


def _extends(address: str, parent: str) -> bool:
    return bool(parent) and address.startswith(tuple(parent.removesuffix(".html") + mark for mark in "-_/"))


def _url_of(variant: Thing) -> str | None:
    offers = (text(offer, "url") for offer in values(variant, "offers") if isinstance(offer, dict))
    return text(variant, "url") or next(offers, None)


def _other_pages(page: Page, hrefs: list[str]) -> list[str]:
    """A parameter such as `?variant=` makes no other page, nor does the category in the path."""
    urls = filter(None, (page.resolve(href) for href in dict.fromkeys(hrefs) if not _NO_PAGE.match(href)))
    own = address_key(page.url)
    found = {address_key(url): url for url in islice(urls, MAX_SWATCHES) if site_of(url) == site_of(page.url)}
    others = (url for address, url in found.items() if not own.endswith(address))
    return list(islice(others, MAX_SIBLINGS))


def _swatches(page: Page) -> tuple[list[str], str]:
    """The other pages that the buy box's swatches lead to, and the group id that those links share."""
    boxes = sections_of(page).classed("swatch")[:MAX_SWATCHES]
    links = dict.fromkeys(link for box in boxes for link in box.iter("a") if not _NO_PAGE.match(link.get("href", "")))
    focus = focus_of(page)
    near = (link for link in links if -LINES_BEFORE <= focus.shown.position(link) - focus.line <= LINES_AFTER)
    own = [link for link in islice(near, MAX_SIBLINGS) if ELSEWHERE.isdisjoint(focus.hints(link))]
    ids = set(map(_group_id, own))
    urls = _other_pages(page, [link.get("href", "") for link in own])
    return urls, ids.pop() if urls and len(ids) == 1 else ""


def _group_id(link: Node) -> str:
    attributes = (pair for node in lineage(link, 4) for pair in node.items())
    return next((value for name, value in attributes if _GROUP_ATTRIBUTE.fullmatch(name)), "")
