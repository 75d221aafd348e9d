"""`navspider train`: learns the distance model from recordings, and the page-type model from labelled pages."""

import argparse
from pathlib import Path

from navspider.cli.lab import add_data_arguments, data_in
from navspider.errors import UserError
from navspider.lab.train_distance import train_distance
from navspider.lab.train_page_type import train_page_type


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="FOLDER", help="where the models go")
    parser.add_argument("--leave-out", action="append", default=[], metavar="NAME", help="a recording to do without")


def run(args: argparse.Namespace) -> int:
    recordings, labelled = data_in(args.folders)
    if unknown := set(args.leave_out) - {folder.name for folder in recordings}:
        raise UserError(f"No recording is called {', '.join(sorted(unknown))}.")
    args.out.mkdir(parents=True, exist_ok=True)
    if labelled:
        train_page_type(args.folders, args.out, args.leave_out)
        print(f"Trained the page-type model; its card is {args.out / 'page_type.md'}.", flush=True)
    if recordings:
        train_distance(args.folders, args.out, args.leave_out, args.target)
        print(f"Trained the distance model; its card is {args.out / 'distance.md'}.")
    print(f"To crawl with {'them' if labelled and recordings else 'it'}: -s NAVSPIDER_MODELS={args.out.resolve()}")
    return 0
