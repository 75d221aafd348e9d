"""python -m benchmarks [FEATURE ...] [--size N] [--recordings FOLDER]"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest import skip

os.environ.setdefault("OMP_NUM_THREADS", "1")  # before numpy is imported: idle threads would count as CPU time

from benchmarks.features import FEATURES, Job
from navspider.lab.recording import recording_folders

ROW = "{:<30}{:>9}{:>9}{:>8}{:>9}{:>13}   {:<20}{:>10}{:>7}"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", epilog=f"Features: {', '.join(FEATURES)}")
    parser.add_argument("features", nargs="*", metavar="FEATURE", help="default: all")
    parser.add_argument(
        "--size", type=int, metavar="N", help="products, threads, sites or records, in place of each default"
    )
    parser.add_argument(
        "--recordings", type=Path, action="append", default=[], metavar="FOLDER", help="one, or a folder of them"
    )
    args = parser.parse_args()
    recordings = recording_folders(folder.resolve() for folder in args.recordings)
    if unknown := set(args.features) - set(FEATURES):
        parser.error(f"there is no feature {min(unknown)!r}; they are {', '.join(FEATURES)}")
    if not recordings and (args.recordings or "recordings" in args.features):
        parser.error("--recordings must name a folder with a WARC file in it or in its subfolders")
    if args.size is not None and args.size < 10:
        parser.error("--size must be 10 or more")

    print("Work is requests, pages or records. The ratio compares work per CPU-second: higher is better.")
    print(ROW.format("", "work", "records", "CPU s", "peak MB", "per s", "reference", "per s", "ratio"))
    for name in args.features or FEATURES:
        function, size = FEATURES[name]
        with TemporaryDirectory() as folder:
            try:
                for row in function(Job(Path(folder), args.size or size, recordings)):
                    print(line(*row), flush=True)
            except skip.Exception as missing:
                print(f"{name}: {missing}")


def line(name, cost, reference_name, reference):
    rate, reference_rate = cost.work / cost.cpu, reference.work / reference.cpu
    records = "" if cost.records is None else f"{cost.records:,}"
    peak = "" if cost.peak_mb is None else f"{cost.peak_mb:.0f}"
    figures = (f"{cost.work:,}", records, f"{cost.cpu:.2f}", peak, f"{rate:,.1f}")
    return ROW.format(name, *figures, reference_name, f"{reference_rate:,.1f}", f"{rate / reference_rate:.2f}")


main()
