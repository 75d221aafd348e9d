"""A record is a plain dict. These are the keys that it has beside those of its kind."""

from collections.abc import Iterable, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from math import isfinite
from typing import Any

Record = dict[str, Any]

COMMON_FIELDS = (
    *("id", "type", "url", "site", "job", "run"),
    *("crawled_at", "first_seen", "change", "previous", "checked_at"),
)
CHANGES = ("new", "changed", "gone")  # the other values of `change` are unchanged and unchecked
INPUT_FIELDS = ("input", "error")  # with scope=urls
RESERVED_FIELDS = (*COMMON_FIELDS, *INPUT_FIELDS)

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


def json_data(value: Any) -> Any:
    """Any value from a user's code as it will come back from a store, and alike in every run."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, Mapping):
        return {str(name): json_data(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(json_data, value))
    if isinstance(value, set | frozenset):
        return sorted(map(json_data, value), key=repr)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Enum):
        return json_data(value.value)
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, Decimal):
        return f"{value:f}" if value.is_finite() else None
    if isinstance(value, date | time):
        return value.isoformat()
    from itemadapter import ItemAdapter, is_item  # it imports Scrapy

    if is_item(value):
        return json_data(ItemAdapter(value))
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return json_data(value.tolist())
    return list(map(json_data, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
