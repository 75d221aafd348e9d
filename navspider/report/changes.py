"""Says what changed in a record, down to each of its variants."""

from typing import Any

from navspider.items import Record
from navspider.store.history import paired_variants


def changed_values(record: Record) -> list[tuple[str, Any, Any]]:
    """What changed, each with its old and its new value."""
    previous = record["previous"] or {}
    changed = [(name, old, record.get(name)) for name, old in previous.items() if name != "variants"]
    for old, new in paired_variants(previous["variants"], record.get("variants")) if "variants" in previous else ():
        if old and new:
            names = [name for name in old | new if old.get(name) != new.get(name)]
            changed += [(f"{_label(new)}: {name}", old.get(name), new.get(name)) for name in names]
        else:
            changed.append(("variant", _label(old) if old else None, _label(new) if new else None))
    return changed


def _label(variant: Record) -> str:
    options = variant.get("options")
    named = ", ".join(f"{name} {value}" for name, value in options.items()) if isinstance(options, dict) else ""
    return str(named or variant.get("sku") or variant.get("gtin") or "variant")
