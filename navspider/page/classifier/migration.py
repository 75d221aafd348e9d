"""Converts the page-type weights of releases 0.1 and 0.2, whose files do not name their inputs."""

import numpy as np

from navspider.perceptron import Network

# Those releases read this many elements before and after the headline, and their weights expect the counts of so many.
OLD_REACH = (80, 600)

_TAGS = (
    "a article aside blockquote bold br button code form h1 h2 img input label li main nav option p section select "
    "struck subheading table term textarea th time tr"
)
_NAMES = (
    "add article author avatar blog brand breadcrumb buy card cart category checkout cms comment contact content "
    "count date description docs error event filter footer form forum gallery grid hero home image item items "
    "lastpost list listing login menu message pager pdp plp post price product products profile quantity quick quote "
    "rating related reply review sale search share shipping sidebar signature single size sku slider sort specs stats "
    "step stock subcategory tabs tags thumb thumbs title topic topics user variant vote wishlist"
)
_LABELS = (
    "account ask brand buy byline checkout choice comment description enquire filter forum lastpost member missing "
    "month open pager posts price profile quantity re read related replies reply results review search shipping sku "
    "sort specs stock topics when wishlist amount number date clock ordinal currency money label sentence paragraph"
)
_GROUPS = [
    *(
        (f"{source}.{zone}", cues)
        for zone in ("before", "near", "single", "repeated", "closeness")
        for source, cues in (("tag", _TAGS), ("name", _NAMES), ("label", _LABELS))
    ),
    *((group, _NAMES) for group in ("name.ancestors", "name.body", "url.words")),
    *((group, _LABELS) for group in ("label.headline", "label.title")),
    ("shape.headline", "found agreement words short plural question repeated"),
    ("shape.pictures", "named large"),
    ("shape.headline", "h1"),
    ("shape.page", "before after elements"),
    ("name.html", "price product"),
    ("shape.page", "pictures linked_pictures like_pictures"),
    ("price.cards", "count first"),
    ("price.first", "own repeats before_pictures links_before"),
    ("shape.linked_pictures", "count first text_before"),
    ("shape.repeats", "share near text"),
    ("shape.links", "text twice"),
    ("link.words", "product category thread forum user page sort cart picture anchor query"),
    ("url.shape", "known home depth query slug number dated headline p c t in_products"),
    ("markup.schema", "product offer group list article discussion reply review one_product products"),
    ("markup.graph", "product article website price published"),
    ("markup.analytics", "product category other"),
    ("shape.head", "next"),
]
# In the order of the rows in those files, so never change it.
OLD_INPUTS = [f"{group}.{cue}" for group, cues in _GROUPS for cue in cues.split()]
# Features that are no longer computed, with their means over real pages.
DROPPED = {
    "shape.pictures.named": 0.23,
    "shape.pictures.large": 0.13,
    "name.html.price": 0.29,
    "name.html.product": 0.43,
    "shape.page.linked_pictures": 0.53,
    "shape.page.like_pictures": 0.34,
    "markup.analytics.product": 0.06,
    "markup.analytics.category": 0.03,
    "markup.analytics.other": 0.02,
}


def migrated(old: Network) -> Network:
    """Names the inputs, and adds what the dropped ones gave on average to the first layer's bias."""
    means = np.array([DROPPED.get(name, 0) for name in OLD_INPUTS], np.float32)
    return Network(old.weights, [old.biases[0] + means @ old.weights[0], *old.biases[1:]], OLD_INPUTS)
