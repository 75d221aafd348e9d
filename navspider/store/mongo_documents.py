"""Records as MongoDB's users want them, with Decimal128 prices and real dates, and back again without loss."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from decimal import DecimalException
from functools import lru_cache
from typing import Any

import bson
from bson.decimal128 import Decimal128
from bson.errors import BSONError

from navspider.items import Record
from navspider.store.data import timestamp

Document = dict[str, Any]

MAX_BYTES = 15_000_000  # MongoDB takes 16 MiB
MAX_DEPTH = 90  # and 100 levels
CACHED = 10_000  # prices and times repeat, and converting them is most of the work
_PRICES = ("price", "regular_price")
_NESTING = {dict, list}
_FLAT = ("posts", "variants")  # long, and of a known shape
_TIMES = ("crawled_at", "checked_at", "first_seen", "changed_at", "started_at", "active_at", "ended_at")

_timestamp = lru_cache(maxsize=CACHED)(timestamp)


def to_document(record: Record) -> Document:
    return _with_times(_converted(record, _to_decimal, _to_dated_post), str, _to_date)


def to_record(document: Mapping[str, Any]) -> Record:
    return _with_times(_converted(document, _from_decimal, _from_dated_post), datetime, _timestamp)


def fits(document: Document) -> bool:
    """A page's JSON or a user's field may have what BSON has not: huge integers, NUL in a key, endless nesting."""
    try:
        fields = [value for name, value in document.items() if name not in _FLAT]
        return _is_shallow(fields, MAX_DEPTH) and len(bson.encode(document)) <= MAX_BYTES
    except (BSONError, OverflowError):
        return False


def _is_shallow(value: object, levels: int) -> bool:
    if isinstance(value, dict):  # with "$ref" it would be read back as a database reference
        return "$ref" not in value and _is_shallow(list(value.values()), levels)
    parts = [part for part in value if type(part) in _NESTING] if isinstance(value, list) else ()
    return levels > 1 and all(_is_shallow(part, levels - 1) for part in parts)


def _converted(given: Mapping[str, Any], price: Callable[[Any], Any], post: Callable[[Record], Record]) -> Record:
    fields = dict(given)
    for name in _PRICES:
        if fields.get(name) is not None:
            fields[name] = price(fields[name])
    if isinstance(given.get("previous"), dict):
        fields["previous"] = _converted(given["previous"], price, post)
    if isinstance(given.get("variants"), list):
        fields["variants"] = [
            _converted(one, price, post) if isinstance(one, dict) else one for one in given["variants"]
        ]
    if isinstance(given.get("posts"), list):
        fields["posts"] = [post(one) if isinstance(one, dict) else one for one in given["posts"]]
    return fields


def _with_times(fields: Record, given_as: type, convert: Callable[[Any], Any]) -> Record:
    for name in _TIMES:
        if isinstance(fields.get(name), given_as):
            fields[name] = convert(fields[name])
    return fields


@lru_cache(maxsize=CACHED)
def _to_date(text: str) -> datetime | str:
    """A user's own `ended_at` may hold anything, so only what will read back the same becomes a date."""
    with suppress(ValueError, OverflowError, OSError):
        if _timestamp(moment := datetime.fromisoformat(text)) == text:
            return moment
    return text


def _to_decimal(price: object) -> object:
    return _decimal_of(price) if isinstance(price, str) else price


def _from_decimal(price: object) -> object:
    return _text_of(price.bid) if isinstance(price, Decimal128) else price


@lru_cache(maxsize=CACHED)
def _decimal_of(price: str) -> Decimal128 | str:
    with suppress(DecimalException):
        if _from_decimal(number := Decimal128(price)) == price:
            return number
    return price


@lru_cache(maxsize=CACHED)
def _text_of(bid: bytes) -> str:
    return f"{Decimal128.from_bid(bid).to_decimal():f}"


def _to_dated_post(post: Record) -> Record:
    """The text is kept too: a date without a time or a zone says less than a BSON date seems to."""
    try:
        moment = datetime.fromisoformat(post["date"])
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (KeyError, TypeError, ValueError, OverflowError):
        return post
    return post | {"date": moment, "date_text": post["date"]}


def _from_dated_post(post: Record) -> Record:
    if "date_text" not in post:
        return post
    return {name: post["date_text"] if name == "date" else value for name, value in post.items() if name != "date_text"}
