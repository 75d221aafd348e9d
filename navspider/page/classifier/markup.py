"""What a page's structured data says of its type, read from markers without parsing them."""

import re
from collections import Counter

from lxml import etree

from navspider.page import Page, per_page
from navspider.page.classifier.cues import scaled

_JSON_TYPES = re.compile(r'"@type"\s*:[\s\[]{0,40}"(?:https?:[\\/]+schema.org[\\/]+)?(\w+)')
_ITEM_TYPES = etree.XPath("descendant::*/@itemtype", smart_strings=False)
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
    meta, graph_type = page.meta, page.meta.get("og:type", "").lower()
    return {
        **{f"markup.schema.{cue}": count > 0 for cue, count in counts.items()},
        "markup.schema.one_product": counts["product"] == 1,
        "markup.schema.products": scaled(counts["product"]),
        "markup.graph.product": "product" in graph_type and "group" not in graph_type,
        "markup.graph.article": graph_type == "article",
        "markup.graph.website": graph_type == "website",
        "markup.graph.price": "product:price:amount" in meta or "og:price:amount" in meta,
        "markup.graph.published": "article:published_time" in meta,
        "shape.head.next": bool(page.related("next") or page.related("prev")),
    }
