"""A record is a plain dict. These are its keys, in order."""

from typing import Any

Record = dict[str, Any]

COMMON_FIELDS = (
    *("id", "type", "url", "site", "job", "run"),
    *("crawled_at", "first_seen", "change", "previous", "checked_at"),
)
CHANGES = ("new", "changed", "gone")  # the other values of `change` are unchanged and unchecked
FIELDS = {
    "product": (
        *("name", "price", "regular_price", "currency", "availability", "sku", "mpn", "gtin", "brand"),
        *("description", "image", "breadcrumbs", "variants", "probability"),
    ),
    "thread": ("title", "board", "posts", "pages", "complete"),
    "page": ("name", "description", "keywords", "text", "page_type", "schema"),
    "error": (),
}
INPUT_FIELDS = ("input", "error")  # with scope=urls

OFFER_FIELDS = ("price", "regular_price", "currency", "availability")
VARIANT_OFFER_FIELDS = ("price", "availability")
HISTORY_FIELDS = (
    *("id", "url", "site", "job", "run", "crawled_at", "change", "name", *OFFER_FIELDS),
    *("checked_at", "sku", "options"),
)


def own_fields(record: Record) -> Record:
    """What the site says, without what we say about it."""
    return {name: value for name, value in record.items() if name not in COMMON_FIELDS}


def unchecked(record: Record) -> Record:
    """A stored record that a run could not confirm."""
    return record | {"change": "unchecked", "previous": None}


def is_filled(value: Any) -> bool:
    return value is not None and value != "" and value != [] and value != {}
