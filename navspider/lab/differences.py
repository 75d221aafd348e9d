"""Says how two snapshots of one recording, or of one folder of labelled pages, differ."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import commonprefix

from navspider.lab.snapshot import Json

SAMPLES = 3
VALUE_WIDTH = 100
CONTEXT = 30  # characters shown before the place where two long values part


def differences(old: Json, new: Json) -> Iterator[str]:
    for part, after in new["parts"].items():
        if (before := old["parts"].get(part)) is None:
            yield f"{part}: not in the saved run"
            continue
        lines = [
            *(f"{name}: {change}" for name, change in _changes(before["outcome"], after["outcome"]).items()),
            *_requests(before["requests"], after["requests"]),
            *_records(before["records"], after["records"], each=part == "pages"),
        ]
        yield from (f"{part}: {line}" for line in lines)


def _requests(old: list[str], new: list[str]) -> Iterator[str]:
    added, dropped = Counter(new) - Counter(old), Counter(old) - Counter(new)
    if added or dropped:
        yield f"requests: {len(old)} -> {len(new)}"
        yield from _sampled("requests added", list(added.elements()))
        yield from _sampled("requests dropped", list(dropped.elements()))
    elif old != new:
        place = next(place for place, url in enumerate(old) if url != new[place])
        yield f"same requests, in another order from number {place + 1}: {old[place]} -> {new[place]}"


def _records(old: Json, new: Json, *, each: bool) -> Iterator[str]:
    yield from _sampled("records added", [new[name].get("url", name) for name in new if name not in old])
    yield from _sampled("records lost", [old[name].get("url", name) for name in old if name not in new])
    by_field = defaultdict(list)
    for name, record in new.items():
        changes = _changes(old[name], record) if name in old else {}
        for field, change in changes.items():
            by_field[field].append(f"{record.get('url', name)}: {change}")
        if changes and each:
            yield f"{name}: {', '.join(changes)}"
    for field, samples in by_field.items():
        yield f"{field} changed in {len(samples)}, such as {samples[0]}"


def _changes(old: Json, new: Json) -> dict[str, str]:
    """Values are compared as JSON, in which 1 is neither 1.0 nor true."""
    changes = {}
    for name in old | new:
        pair = [
            json.dumps(one[name], ensure_ascii=False, sort_keys=True) if name in one else "absent" for one in (old, new)
        ]
        if pair[0] != pair[1]:
            start = max(0, len(commonprefix(pair)) - CONTEXT)  # noqa: RUF071 (text, not paths)
            changes[name] = " -> ".join(_excerpt(text, start) for text in pair)
    return changes


def _excerpt(text: str, start: int) -> str:
    end = start + VALUE_WIDTH
    return f"{'…' if start else ''}{text[start:end]}{'…' if text[end:] else ''}"


def _sampled(what: str, urls: list[str]) -> Iterator[str]:
    if urls:
        yield f"{what} ({len(urls)}): {' '.join(urls[:SAMPLES])}{' …' if urls[SAMPLES:] else ''}"
