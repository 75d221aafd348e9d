"""`navspider compare`: replays recordings and reads labelled pages, and prints what differs from a saved run."""

import argparse
import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from operator import call
from pathlib import Path

from navspider.cli.lab import add_data_arguments, data_in
from navspider.errors import UserError
from navspider.lab.differences import differences
from navspider.lab.snapshot import Json, snapshot_of_pages, snapshot_of_recording
from navspider.report.text import counted, printable

FORMAT = "navspider compare 1"


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--save", type=Path, metavar="FILE", help="save this run, as .json or .json.gz")
    action.add_argument("--with", type=Path, metavar="FILE", dest="saved", help="compare this run with a saved one")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="worker processes (default: 1)")


def run(args: argparse.Namespace) -> int:
    if args.jobs < 1:
        raise UserError("--jobs must be 1 or more.")
    snapshots = _snapshots(_tasks(args.folders, args.target), args.jobs)
    return _save(snapshots, args.save) if args.save else _compare(snapshots, _load(args.saved))


def _tasks(folders: list[Path], target: str) -> dict[str, Callable[[], Json]]:
    recordings, labelled = data_in(folders)
    tasks = [(path.parent, " (labelled)", partial(snapshot_of_pages, path.parent)) for path in labelled]
    tasks += [(folder, "", partial(snapshot_of_recording, folder, target)) for folder in recordings]
    named: dict[str, Callable[[], Json]] = {}
    owners: dict[str, Path] = {}
    for folder, suffix, task in tasks:
        name = "/".join(folder.resolve().parts[-2:]) + suffix
        if not owners.setdefault(name, folder).samefile(folder):
            raise UserError(f"{owners[name]} and {folder} would both be saved as {name}; rename one.")
        named[name] = task
    return named


def _snapshots(tasks: dict[str, Callable[[], Json]], jobs: int) -> Iterator[tuple[str, Json]]:
    with ProcessPoolExecutor(jobs) as pool:  # it starts no process until it is used
        yield from zip(tasks, (pool.map if jobs > 1 else map)(call, tasks.values()), strict=True)


def _save(snapshots: Iterable[tuple[str, Json]], path: Path) -> int:
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path} is not a file in an existing folder.")
    saved = {}
    for name, snapshot in snapshots:
        saved[name] = snapshot
        requests, records = (counted(_total([snapshot], f"{noun}s"), noun) for noun in ("request", "record"))
        print(printable(f"{name}: {requests}, {records}, {snapshot['cpu']:.1f} s"), flush=True)
    text = json.dumps({"format": FORMAT, "snapshots": saved}, indent=1).encode() + b"\n"
    path.write_bytes(gzip.compress(text, compresslevel=6) if path.suffix == ".gz" else text)
    return 0


def _load(path: Path) -> Json:
    data = path.read_bytes()
    try:
        saved = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error):
        saved = None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise UserError(f"{path} is not a run saved by 'navspider compare --save'.")
    return dict(saved["snapshots"])


def _compare(snapshots: Iterable[tuple[str, Json]], saved: Json) -> int:
    old, new, differing = [], [], []
    for name, snapshot in snapshots:
        lines = list(differences(saved[name], snapshot)) if name in saved else ["not in the saved run"]
        differing.append(bool(lines))
        if name in saved:
            old.append(saved[name])
            new.append(snapshot)
        if lines:
            print(*map(printable, [name, *(f"  {line}" for line in lines)]), sep="\n", flush=True)
    print(f"{sum(differing)} of {len(differing)} differ.")
    for what in ("requests", "records"):
        print(_ratio(what, _total(old, what), _total(new, what)))
    print(_ratio("CPU seconds", *(round(sum(snapshot["cpu"] for snapshot in side), 1) for side in (old, new))))
    return int(any(differing))


def _total(snapshots: list[Json], what: str) -> int:
    return sum(len(part[what]) for snapshot in snapshots for part in snapshot["parts"].values())


def _ratio(what: str, old: float, new: float) -> str:
    return f"{what}: {old:,} -> {new:,}" + (f" (x{new / old:.3f})" if old else "")
