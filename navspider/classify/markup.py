"""What a page's structured data and analytics say of its type, read from markers without parsing them."""

import re
from collections import Counter
from math import log1p

from lxml import etree

from navspider.page import Page, per_page

_JSON_TYPES = re.compile(r'"@type"\s*:[\s\[]{0,40}"(?:https?:[\\/]+schema.org[\\/]+)?(\w+)')
_ITEM_TYPES = etree.XPath("descendant::*/@itemtype", smart_strings=False)
# Shops tell their analytics scripts which kind of page this is: `"pageType": "collection"`.
_ANALYTICS_TYPE = re.compile(r"""ype(?<=[aA]ge[tT]ype)["']?\s{0,3}[:=]\s{0,3}["']([\w -]{1,30})""")
_ANALYTICS_TYPES = {
    "product": ("product", "pdp", "item"),
    "category": ("cat", "collection", "plp", "list", "search", "browse", "product list", "productlist", "subcat"),
    "other": ("home", "index", "page", "article", "blog", "other", "content", "post", "cart"),
}
_SCHEMA_TYPES = {
    "product": ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car"),
    "offer": ("Offer", "AggregateOffer"),
    "group": ("ProductGroup", "ItemPage"),
    "list": ("ItemList", "CollectionPage", "OfferCatalog", "SearchResultsPage"),
    "article": ("Article", "NewsArticle", "BlogPosting", "TechArticle", "Recipe", "Event", "JobPosting"),
    "discussion": ("DiscussionForumPosting", "QAPage", "SocialMediaPosting"),
    "reply": ("Comment", "Answer"),
    "review": ("Review", "AggregateRating"),
}


@per_page
def schema_types(page: Page) -> Counter[str]:
    types = Counter(kind.rpartition("/")[2] for kind in (_ITEM_TYPES(page.root) if "itemtype" in page.html else ()))
    for script in page.scripts:
        if script.get("type") == "application/ld+json":
            types.update(_JSON_TYPES.findall(script.text or ""))
    return types


def markup_evidence(page: Page) -> dict[str, float]:
    types = schema_types(page)
    counts = {cue: sum(types[kind] for kind in kinds) for cue, kinds in _SCHEMA_TYPES.items()}
    told = found[1].lower() if (found := _ANALYTICS_TYPE.search(page.html)) else ""
    meta, graph_type = page.meta, page.meta.get("og:type", "").lower()
    return {
        **{f"markup.schema.{cue}": count > 0 for cue, count in counts.items()},
        "markup.schema.one_product": counts["product"] == 1,
        "markup.schema.products": log1p(counts["product"]) / 3,
        "markup.graph.product": "product" in graph_type and "group" not in graph_type,
        "markup.graph.article": graph_type == "article",
        "markup.graph.website": graph_type == "website",
        "markup.graph.price": "product:price:amount" in meta or "og:price:amount" in meta,
        "markup.graph.published": "article:published_time" in meta,
        **{f"markup.analytics.{cue}": told.startswith(starts) for cue, starts in _ANALYTICS_TYPES.items()},
        "shape.head.next": bool(page.related("next") or page.related("prev")),
    }
