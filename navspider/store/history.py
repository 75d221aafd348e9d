"""The history of offers: what a run adds to it for one product, and the rows that this stands for."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from navspider.items import HISTORY_FIELDS, OFFER_FIELDS, VARIANT_OFFER_FIELDS, Record

_OF_PRODUCT = tuple(name for name in HISTORY_FIELDS if name not in ("checked_at", "options"))


def history_entry(record: Record) -> Record | None:
    """The product's offer, with those of its variants that came, went or changed theirs. None if there is no news."""
    if record["type"] != "product" or record["change"] not in ("new", "changed", "gone"):
        return None
    previous, now = record["previous"] or {}, record.get("variants")
    before = previous.get("variants", now)
    if record["change"] != "changed":
        before, now = (None, now) if record["change"] == "new" else (now, None)
    variants = [
        {name: (new or old).get(name) for name in ("options", "sku", *VARIANT_OFFER_FIELDS)}
        | {"change": "gone" if not new else "changed" if old else "new"}
        for old, new in (paired_variants(before, now) if before is not now else ())
        if _offer(old) != _offer(new)
    ]
    entry = {name: record.get(name) for name in _OF_PRODUCT}
    if record["change"] != "changed" or any(name in previous for name in OFFER_FIELDS):
        return entry | {"variants": variants} if variants else entry
    return entry | {"variants": variants, "only_variants": True} if variants else None


def history_rows(entry: Record) -> Iterator[Record]:
    row = {name: entry.get(name) for name in HISTORY_FIELDS} | {"checked_at": entry["crawled_at"]}
    if not entry.get("only_variants"):
        yield row
    for variant in entry.get("variants", ()):
        yield row | variant | {"regular_price": None, "options": variant["options"] or {}}


def paired_variants(before: object, after: object) -> list[tuple[Record, Record]]:
    """Each variant, before and after. One of them is empty for a variant that came or went."""
    old, new = _by_identity(before), _by_identity(after)
    return [(old.get(identity, {}), new.get(identity, {})) for identity in new | old]


def _by_identity(variants: object) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for variant in variants if isinstance(variants, list) else ():
        if isinstance(variant, dict):  # a user's pipeline may have put anything there
            options = variant.get("options")
            identity = repr(sorted(options.items()) if isinstance(options, dict) else options)
            if not options or identity in found:
                identity += repr(variant.get("sku") or variant.get("gtin") or len(found))
            found[identity] = variant
    return found


def _offer(variant: Record) -> tuple[object, object]:
    price = variant.get("price")
    try:
        return price and Decimal(str(price)), variant.get("availability")
    except InvalidOperation:
        return price, variant.get("availability")
