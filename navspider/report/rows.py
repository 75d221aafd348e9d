"""Records as the rows of a table: for `navspider export` and Scrapy's CSV feed alike."""

import json
import re
from collections.abc import Iterable, Iterator

from navspider.items import COMMON_FIELDS, FIELDS, INPUT_FIELDS, Record

VARIANT_FIELDS = ("options", "sku", "gtin", "price", "availability")
ADDED_COLUMNS = ("checked_at",)  # they come last, so that the others keep their places

# A spreadsheet runs a cell that starts with one of these; East Asian editions take the full-width forms too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def record_type(target: str) -> str:
    return target if target in FIELDS else "page"


def columns(types: Iterable[str], *, inputs: bool = False) -> list[str]:
    """They depend on what was asked for, never on what a record happens to hold."""
    wanted = set(types)
    own = [field for kind, fields in FIELDS.items() if kind in wanted for field in fields]
    names = dict.fromkeys([*COMMON_FIELDS, *own, *(INPUT_FIELDS if inputs else ())])
    return sorted(names, key=ADDED_COLUMNS.__contains__)


def is_older_header(names: list[str]) -> bool:
    """It is that of a table that an earlier release began, and rows that are appended must fit it."""
    first = [name for name in COMMON_FIELDS if name not in ADDED_COLUMNS]
    return names[: len(first)] == first and not set(ADDED_COLUMNS) <= set(names)


def cell(value: object) -> str:
    """Nested values become JSON, and an apostrophe keeps what looks like a formula as text."""
    if value is None:
        return ""
    if not isinstance(value, str):
        return _as_json(value) if isinstance(value, (bool, dict, list, tuple)) else str(value)
    text = value if value.isprintable() else _CONTROL.sub("", value)
    return text if text[:1].isalnum() or not _FORMULA.match(text) else f"'{text}"


def variant_columns(names: list[str]) -> list[str]:
    return ["options" if name == "variants" else name for name in names]


def variant_rows(records: Iterable[Record]) -> Iterator[Record]:
    """A row for each variant. A record whose variants have no price or code, or that has none, keeps its own row."""
    for record in records:
        shared = {name: value for name, value in record.items() if name != "variants"}
        variants = record.get("variants") or ()
        # Lending them the product's price instead could be wrong: a larger size may cost more.
        if not any(variant.get(name) for variant in variants for name in ("price", "sku", "gtin")):
            yield {**shared, "options": None} if "variants" in record else shared
        for variant in variants:
            row = shared | {name: variant.get(name) for name in VARIANT_FIELDS}
            if row["price"] != record.get("price"):
                row["regular_price"] = None
            yield row
