"""A site's state, as a series of compressed JSON entries that each hold what changed."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from navspider.state import LASTING, Changes

NO_RUN = 0  # no entry is of this run, so it keeps only the lasting tables

# Compaction rereads everything, so it waits until the journal has multiplied: its cost per change stays constant.
GROWTH = 4
MIN_BYTES = 2_000_000
MAX_ENTRIES = 2_000  # a slow crawl's tiny entries: MongoDB lists them in one document
KEYS_PER_ENTRY = 20_000  # bounds the memory of compacting and of loading
KEYS_PER_PIECE = 2_000


def entry(run: int, changes: Changes) -> bytes:
    packer = zlib.compressobj(level=1)
    return b"".join([*(packer.compress(piece.encode()) for piece in _json_pieces(run, changes)), packer.flush()])


def _json_pieces(run: int, changes: Changes) -> Iterator[str]:
    """A few sitemaps bring 200,000 links between two checkpoints: written at once, they would take 200 MB."""
    yield f'{{"run":{run},"tables":{{'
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
    for data in oldest_first:
        for name, changes in _tables(data, run):
            table = tables[name]
            for key, value in changes.items():
                if value is None:
                    table.pop(key, None)
                else:
                    table[key] = value
    return dict(tables)


def is_overgrown(entries: int, size: int, compacted_size: int) -> bool:
    return entries > MAX_ENTRIES or size > max(MIN_BYTES, GROWTH * compacted_size)


def compact(newest_first: Iterable[bytes], run: int) -> Iterator[bytes]:
    """Entries that hold only the last value of each key, so that their order does not matter."""
    seen: dict[str, set[int]] = defaultdict(set)  # 64-bit hashes: a million URLs themselves would take 200 MB
    kept: Changes = defaultdict(dict)
    for data in newest_first:
        for name, changes in _tables(data, run):
            later = seen[name]
            last = ((key, value) for key, value in changes.items() if value is not None and hash(key) not in later)
            kept[name].update(last)
            later.update(map(hash, changes))
        if sum(map(len, kept.values())) >= KEYS_PER_ENTRY:
            yield entry(run, kept)
            kept.clear()
    if any(kept.values()):
        yield entry(run, kept)


def _tables(data: bytes, run: int) -> list[tuple[str, Changes]]:
    read = json.loads(zlib.decompress(data))
    return [(name, table) for name, table in read["tables"].items() if read["run"] == run or name.startswith(LASTING)]
