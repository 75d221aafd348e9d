"""`navspider train`: learns the distance model, the page-type model and the weights of product fields."""

import argparse
from pathlib import Path

from navspider.cli.lab import add_data_arguments, data_in
from navspider.errors import UserError
from navspider.lab.recording import recordings_in
from navspider.lab.train_catalogue import train_catalogue
from navspider.lab.train_distance import train_distance
from navspider.lab.train_fields import MIN_SITES, train_fields
from navspider.lab.train_page_type import train_page_type
from navspider.lab.train_phrases import train_phrases

MODELS = ("page_type", "distance", "fields")


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="FOLDER", help="where the models go")
    parser.add_argument("--leave-out", action="append", default=[], metavar="NAME", help="a recording to do without")
    parser.add_argument(
        "--only", action="append", choices=[*MODELS, "phrases"], help="a model to train (default: all but phrases)"
    )


def run(args: argparse.Namespace) -> int:
    recordings, labelled = data_in(args.folders)
    if unknown := set(args.leave_out) - {folder.name for folder in recordings}:
        raise UserError(f"No recording is called {', '.join(sorted(unknown))}.")
    args.out.mkdir(parents=True, exist_ok=True)
    wanted, trained = args.only or MODELS, 0
    if labelled and "page_type" in wanted:
        page_types = train_page_type(args.folders, args.out, args.leave_out)
        trained += 1
        print(f"Trained the page-type model; its card is {args.out / 'page_type.md'}.", flush=True)
        if train_catalogue(recordings_in(args.folders, args.leave_out), page_types, args.out):
            print(f"Trained the catalogue model; its card is {args.out / 'catalogue.md'}.", flush=True)
    if recordings and "distance" in wanted:
        train_distance(args.folders, args.out, args.leave_out, args.target)
        trained += 1
        print(f"Trained the distance model; its card is {args.out / 'distance.md'}.", flush=True)
    if "fields" in wanted and train_fields(args.folders, args.out, args.leave_out):
        trained += 1
        print(f"Fitted the weights of product fields; their card is {args.out / 'fields.md'}.")
    # Only when asked for: it downloads its teacher.
    if labelled and "phrases" in wanted:
        train_phrases(args.folders, args.out)
        print(f"Trained the phrase model; its card is {args.out / 'phrases.md'}. Crawls use the one in the package.")
        if not trained:
            return 0
    if not trained:
        raise UserError(
            "page_type and phrases need labelled pages, distance needs recordings, "
            f"and fields needs labelled products from {MIN_SITES} sites."
        )
    print(f"To crawl with {'them' if trained > 1 else 'it'}: -s NAVSPIDER_MODELS={args.out.resolve()}")
    return 0
