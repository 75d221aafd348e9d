"""Records as the rows of a table: for `navspider export` and Scrapy's CSV feed alike."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from navspider.items import COMMON_FIELDS, INPUT_FIELDS, Record, json_data, own_fields
from navspider.kinds.registry import KINDS, kind_named

VARIANT_FIELDS = ("options", "sku", "gtin", "price", "availability")
ADDED_COLUMNS = ("checked_at",)  # they come last, so that the others keep their places
SAMPLE_COLUMNS = 6

# A spreadsheet runs a cell that starts with one of these; East Asian editions take the full-width forms too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def columns(types: Iterable[str], *, inputs: bool = False, found: Iterable[str] = ()) -> list[str]:
    """For records of these types or targets. Of the fields `found` in them, the undeclared ones come last."""
    wanted = {kind_named(name).record_type or name for name in types} - {"error"}
    in_order = [*(name for name in KINDS if name in wanted), *sorted(wanted - KINDS.keys())]
    own = [field for name in in_order for field in kind_named(name).declared]
    found = list(found)
    if not all(kind_named(name).declared for name in wanted):  # only the records can tell that kind's fields
        own += [name for name in found if name not in INPUT_FIELDS]
    names = dict.fromkeys([*COMMON_FIELDS, *own, *(INPUT_FIELDS if inputs else ())])
    kinds = [kind_named(name).declared for name in in_order]
    added = {name for declared in kinds for name, field in declared.items() if field.added}
    in_place = sorted(names, key=lambda name: (name in added, name in ADDED_COLUMNS))
    return list(dict.fromkeys([*in_place, *found]))


def sample_columns(record: Record) -> list[str]:
    """For the report: the fields that its kind has chosen, or else its first few."""
    chosen = [name for name, field in kind_named(record["type"]).declared.items() if field.in_report]
    return chosen or [name for name in own_fields(record) if name != "name"][:SAMPLE_COLUMNS]


def cell(value: object) -> str:
    """Nested values become JSON, and an apostrophe keeps what looks like a formula as text."""
    if not isinstance(value, str):
        data = json_data(value)
        if isinstance(value, Decimal) and data:  # a negative number is no formula
            return str(data)
        return "" if data is None else cell(data) if isinstance(data, str) else _as_json(data)
    text = value if value.isprintable() else _CONTROL.sub("", value)
    return text if text[:1].isalnum() or not _FORMULA.match(text) else f"'{text}"


def variant_columns(names: list[str]) -> list[str]:
    return ["options" if name == "variants" else name for name in names]


def variant_rows(records: Iterable[Record]) -> Iterator[Record]:
    """A row for each variant. A record whose variants have no price or code, or that has none, keeps its own row."""
    for record in records:
        variants = record.get("variants")
        if not isinstance(variants, list) or not all(isinstance(variant, dict) for variant in variants):
            yield record  # a user's own field may have that name
            continue
        shared = {name: value for name, value in record.items() if name != "variants"}
        # Lending them the product's price instead could be wrong: a larger size may cost more.
        if not any(variant.get(name) for variant in variants for name in ("price", "sku", "gtin")):
            yield {**shared, "options": None}
        for variant in variants:
            row = shared | {name: variant.get(name) for name in VARIANT_FIELDS}
            if row["price"] != record.get("price"):
                row["regular_price"] = None
            yield row
