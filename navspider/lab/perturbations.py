"""Rewrites a page as a poorer site would have written it, so that a model does not lean on what such sites lack."""

from collections.abc import Callable
from copy import deepcopy
from random import Random
from zlib import crc32

from lxml import etree

from navspider.kinds.product.catalogue_inputs import PICTURE_FILE
from navspider.page import Node, Page
from navspider.page.classifier.cues import LABELS, NAMES, name_cues, text_cues
from navspider.page.urls import origin_of

# An element with more in it than this is a part of the page, whatever its class says.
MAX_OFFER_ELEMENTS = 30

_MARKUP_ATTRIBUTES = "itemscope itemtype itemprop itemid itemref typeof property vocab prefix about resource"
_GRAPH_NAMES = ("og:", "product:", "article:", "twitter:")
_BUYING = ("buy", "stock", "quantity", "wishlist", "checkout", "shipping"), ("cart", "buy", "quantity", "stock")
_PRICING = ("price", "currency", "amount"), ("price", "sale")


def without_structured_data(page: Page) -> Page:
    """The page as it would be written without JSON-LD, microdata, RDFa, Open Graph and Twitter cards."""
    return _rewritten(page, [_drop_markup])


def perturbed(page: Page) -> Page:
    """Without structured data, and by chance with one title for all pages, no buy button or no price."""
    random = Random(page.url + page.title)
    edits = [edit for edit in (_drop_title, _drop_buying, _drop_prices) if random.random() < 0.5]
    return _rewritten(page, [_drop_markup, *edits])


def without_offers(page: Page) -> Page:
    """As a maker's catalogue shows it."""
    return _rewritten(page, [_drop_markup, _drop_buying, _drop_prices])


def without_names(page: Page) -> Page:
    """As an old or hand-made site shows it: no form, and neither class names nor URLs that say what a page is."""
    plain = _rewritten(page, [_drop_markup], _numbered(page.url))
    etree.strip_attributes(plain.root, "class", "id")
    etree.strip_elements(plain.root, "base", "link", "select", "button", "input", with_tail=False)
    for link in plain.root.iter("a"):
        url = page.resolve(link.get("href", "")) or ""
        link.set("href", _numbered(url) if url and not PICTURE_FILE.search(url) else url)
    return plain


def _numbered(url: str) -> str:
    origin = origin_of(url)
    return url if url.rstrip("/") == origin else f"{origin}/{crc32(url.encode()) % 10**7}.html"


def _rewritten(page: Page, edits: list[Callable[[Node], None]], url: str = "") -> Page:
    copy = Page(page.html, url or page.url)
    copy.root = deepcopy(page.root)
    for edit in edits:
        edit(copy.root)
    etree.strip_elements(copy.root, "unwanted", with_tail=False)
    return copy


def _drop_markup(root: Node) -> None:
    for node in list(root.iter("script", "meta", "link")):
        is_json_ld = "ld+json" in node.get("type", "").lower()
        is_property = node.tag != "script" and not {"property", "itemprop"}.isdisjoint(node.keys())
        if is_json_ld or is_property or node.get("name", "").lower().startswith(_GRAPH_NAMES):
            node.tag = "unwanted"
    etree.strip_attributes(root, *_MARKUP_ATTRIBUTES.split())


def _drop_title(root: Node) -> None:
    for title in root.iter("title"):
        title.text = "Fenlom Tavru"


def _drop_buying(root: Node) -> None:
    _drop_cues(root, *_BUYING)


def _drop_prices(root: Node) -> None:
    _drop_cues(root, *_PRICING)


def _drop_cues(root: Node, labels: tuple[str, ...], names: tuple[str, ...]) -> None:
    said, named = sum(LABELS.flag[cue] for cue in labels), sum(NAMES.flag[cue] for cue in names)
    for node in root.iterfind("body//*"):
        text = (node.text or node.get("value") or "").strip()
        has_cue = int.from_bytes(text_cues(text), "little") & said
        has_cue |= int.from_bytes(name_cues(f"{node.get('class', '')} {node.get('name', '')}"), "little") & named
        if has_cue and node.tag != "h1" and sum(1 for _ in node.iter()) <= MAX_OFFER_ELEMENTS:
            node.tag = "unwanted"
