"""Reads the URLs in a JSON or JSON Lines file: strings, or objects such as exported records."""

import json
import re
from pathlib import Path

from navspider.errors import UserError
from navspider.options.addresses import Address
from navspider.options.url_tables import row_address, table_addresses, url_column

# Neither a title in brackets nor an IPv6 address starts so.
_JSON_START = re.compile(r'\s*(?:\[\s*["\[\]{]|\{\s*["}]|\[\s*\n)')
_NO_SPACE = re.compile(r"\S")
_ENDINGS = (".json", ".jsonl", ".ndjson", ".jl")


def is_json(path: Path, text: str) -> bool:
    return bool(_JSON_START.match(text)) or (path.suffix.lower() in _ENDINGS and text.lstrip().startswith(tuple('[{"')))


def json_addresses(path: Path, text: str) -> list[Address]:
    values = _values(path, text)
    if len(values) == 1:
        entries = [(f"Entry {number} of {path}", entry) for number, entry in enumerate(_entries(values[0][1]), 1)]
    else:
        entries = [(f"Line {line} of {path}", value) for line, value in values]
    if all(isinstance(entry, list) for _, entry in entries):
        return list(table_addresses([(where, _cells(entry)) for where, entry in entries]))
    return [
        row_address(where, _cells(entry), url_column(list(entry)) if isinstance(entry, dict) else None)
        for where, entry in entries
        if entry is not None and entry != ""
    ]


def _values(path: Path, text: str) -> list[tuple[int, object]]:
    """One after another, each with the line on which it starts."""
    decoder, values = json.JSONDecoder(strict=False), []
    line, begun, end = 1, 0, 0
    try:
        while start := _NO_SPACE.search(text, end):
            line, begun = line + text.count("\n", begun, start.start()), start.start()
            value, end = decoder.raw_decode(text, begun)
            values.append((line, value))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise UserError(f"Line {error.lineno} of {path} is not valid JSON: {cause}.") from None
    except (ValueError, RecursionError):
        raise UserError(f"{path} has JSON that is nested too deeply, or a number that is too long.") from None
    return values


def _entries(whole: object) -> list[object]:
    """Of an array, of an object around one such as `{"urls": [...]}`, or of one that maps names to URLs."""
    if isinstance(whole, list):
        return whole
    if not isinstance(whole, dict):
        return [whole]
    values = list(whole.values())
    if (column := url_column(list(whole))) is not None:
        return values[column] if isinstance(values[column], list) else [whole]
    arrays = [value for value in values if isinstance(value, list)]
    return [entry for array in arrays for entry in array] if arrays else values


def _cells(entry: object) -> list[str]:
    values = entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else [entry]
    return [str(value) if isinstance(value, str | int | float) else "" for value in values]
