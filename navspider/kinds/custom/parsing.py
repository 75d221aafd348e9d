"""Calls a kind's `parse`, and converts what it yields by the declared fields."""

from collections.abc import Mapping
from traceback import extract_tb
from typing import Any

from itemadapter import ItemAdapter, is_item
from parsel import Selector

from navspider.errors import KindError
from navspider.items import RESERVED_FIELDS, Record
from navspider.kinds.field import Field
from navspider.kinds.kind import Kind
from navspider.page import Page


def parsed_records(kind: Kind, page: Page, locale: str | None) -> list[Record]:
    """Each has the `id` that `parse` gave it, or None, and then every declared field."""
    try:
        parsed = kind.parse(page)
        items = [parsed] if is_item(parsed) else list(parsed or ())
        shared = kind.read_fields(page, locale) if items else {}
        return [_record(kind, ItemAdapter(item), shared, page, locale) for item in items if item is not None]
    except Exception as error:
        own = [frame for frame in extract_tb(error.__traceback__) if frame.filename == kind.parse.__code__.co_filename]
        place = f" in line {own[-1].lineno}" if own else ""
        raise KindError(f"{type(kind).__name__}.parse failed on {page.url} with {error!r}{place}.") from error


def _record(kind: Kind, item: Mapping[str, Any], shared: Record, page: Page, locale: str | None) -> Record:
    if taken := next((name for name in item if name in RESERVED_FIELDS and name != "id"), None):
        raise ValueError(f"navspider fills in {taken!r} itself; give your field another name")
    empty = {name: field.stored(None) for name, field in kind.declared.items()}
    given = {str(name): _value(kind.field(str(name)), value, page, locale) for name, value in item.items()}
    return {"id": None} | empty | shared | given


def _value(field: Field, value: Any, page: Page, locale: str | None) -> Any:
    """Selectors and a string are converted as a selector in NAVSPIDER_SITES is. Anything else is taken as it is."""
    parts = value if isinstance(value, list) else [value]
    if isinstance(value, str):
        return field.from_texts(field.texts(parts), page, locale)
    if hasattr(value, "getall") or (parts and all(isinstance(part, Selector) for part in parts)):
        return field.from_texts(field.texts([part.root for part in parts]), page, locale)
    return field.stored(value)
