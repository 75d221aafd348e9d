"""A site's state, as a series of compressed JSON entries that each hold what changed."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from navspider.store.state import LASTING, Changes

NO_RUN = 0  # no entry is of this run, so it keeps only the lasting tables

# Compaction rereads everything, so it waits until the journal has multiplied: its cost per change stays constant.
GROWTH = 4
MIN_BYTES = 2_000_000
MAX_ENTRIES = 2_000  # a slow crawl's tiny entries: MongoDB lists them in one document
KEYS_PER_ENTRY = 20_000  # bounds the memory of compacting and of loading
KEYS_PER_PIECE = 2_000

DAMAGED = b""  # stands in for an entry that is missing or cannot be read


class DamagedJournal(Exception):
    """An entry cannot be read. Without it the others contradict each other, so none of them is used."""


def entry(run: int, changes: Changes, afresh: bool = False) -> bytes:
    """`afresh`: the entries before it no longer count."""
    packer, pieces = zlib.compressobj(level=1), _json_pieces(run, changes, afresh)
    return b"".join([*(packer.compress(piece.encode()) for piece in pieces), packer.flush()])


def _json_pieces(run: int, changes: Changes, afresh: bool) -> Iterator[str]:
    """A few sitemaps bring 200,000 links between two checkpoints: written at once, they would take 200 MB."""
    yield '{"afresh":true,' if afresh else "{"
    yield f'"run":{run},"tables":{{'
    for number, (name, table) in enumerate(changes.items()):
        yield f"{',' * bool(number)}{json.dumps(name)}:{{"
        items, comma = iter(table.items()), ""
        while batch := dict(islice(items, KEYS_PER_PIECE)):
            yield comma + json.dumps(batch, separators=(",", ":"))[1:-1]
            comma = ","
        yield "}"
    yield "}}"


def replay(oldest_first: Iterable[bytes], run: int) -> Changes:
    tables: Changes = defaultdict(dict)
    is_damaged = False
    for data in oldest_first:
        try:
            read, afresh = _read(data, run)
        except DamagedJournal:
            is_damaged = True
            continue
        if afresh:
            tables.clear()
            is_damaged = False
        for name, changes in read.items():
            table = tables[name]
            for key, value in changes.items():
                if value is None:
                    table.pop(key, None)
                else:
                    table[key] = value
    if is_damaged:
        raise DamagedJournal
    return dict(tables)


def is_overgrown(entries: int, size: int, compacted_size: int) -> bool:
    return entries > MAX_ENTRIES or size > max(MIN_BYTES, GROWTH * compacted_size)


def compact(newest_first: Iterable[bytes], run: int) -> Iterator[bytes]:
    """Entries that hold only the last value of each key, so that their order does not matter."""
    seen: dict[str, set[int]] = defaultdict(set)  # 64-bit hashes: a million URLs themselves would take 200 MB
    kept: Changes = defaultdict(dict)
    for data in newest_first:
        try:
            read, afresh = _read(data, run)
        except DamagedJournal:  # whoever loads the site next must know
            yield DAMAGED
            return
        for name, changes in read.items():
            later = seen[name]
            last = ((key, value) for key, value in changes.items() if value is not None and hash(key) not in later)
            kept[name].update(last)
            later.update(map(hash, changes))
        if afresh:
            break
        if sum(map(len, kept.values())) >= KEYS_PER_ENTRY:
            yield entry(run, kept)
            kept.clear()
    if any(kept.values()):
        yield entry(run, kept)


def _read(data: bytes, run: int) -> tuple[Changes, bool]:
    """An entry's tables that count in that run, and whether it starts afresh."""
    try:
        read = json.loads(zlib.decompress(data))
        tables = {name: one for name, one in read["tables"].items() if read["run"] == run or name.startswith(LASTING)}
    except (zlib.error, ValueError, TypeError, KeyError, AttributeError):
        raise DamagedJournal from None
    return tables, "afresh" in read
