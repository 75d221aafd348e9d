"""`navspider evaluate`: compares crawl policies on recordings, and scores reading on labelled pages."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from navspider.cli.lab import add_data_arguments, data_in
from navspider.cli.tables import print_table
from navspider.errors import UserError
from navspider.lab.evaluate_fields import evaluate_fields
from navspider.lab.evaluate_navigation import navigation_table, trials
from navspider.lab.evaluate_posts import evaluate_posts
from navspider.lab.evaluate_types import evaluate_types
from navspider.lab.labelled_pages import labelled_pages
from navspider.lab.policies import POLICIES
from navspider.lab.scores import Scores
from navspider.options.arguments import check_models
from navspider.report.plot import curves_svg


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--models", metavar="FOLDER", help="weights from 'navspider train' (default: the shipped ones)")
    parser.add_argument(
        "--policy",
        action="append",
        metavar="NAME",
        help=f"{', '.join(POLICIES)} (default: all four), or module:Class of your own; may be repeated",
    )
    parser.add_argument("--max-pages", type=int, default=20_000, metavar="N", help="each replay's budget (%(default)s)")
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="write SITE.svg, targets against requests")
    parser.add_argument("--held-out", action="store_true", help="score fields and posts on one fifth of the domains")


def run(args: argparse.Namespace) -> int:
    recordings, labelled = data_in(args.folders)
    check_models(args.models)
    if args.max_pages < 1:
        raise UserError("--max-pages must be 1 or more.")
    sys.path.append("")  # a user's policy lies in the working directory
    if recordings:
        _show(_navigation(recordings, args))
    for table in _reading(args) if labelled else ():
        _show(table)
    return 0


def _navigation(recordings: list[Path], args: argparse.Namespace) -> Scores:
    results = []
    for folder in recordings:
        of_site = list(trials(folder, args.policy or list(POLICIES), args.target, args.models, args.max_pages))
        results += of_site
        if args.plots:
            args.plots.mkdir(parents=True, exist_ok=True)
            plot = curves_svg({trial.policy: trial.curve for trial in of_site})
            (args.plots / f"{of_site[0].site}.svg").write_text(plot, encoding="utf-8")
    return navigation_table(results)


def _reading(args: argparse.Namespace) -> Iterator[Scores]:
    labels = _labels_in(args.folders)
    if not labels:
        raise UserError("None of the pages has a label: 'page_type', 'product' or 'posts'.")
    if "page_type" in labels:
        yield evaluate_types(args.folders, args.models)
    if "product" in labels:
        yield evaluate_fields(args.folders, held_out=args.held_out)
    if "posts" in labels:
        yield evaluate_posts(args.folders, held_out=args.held_out)


def _labels_in(folders: list[Path]) -> set[str]:
    kinds, found = ("page_type", "product", "posts"), set[str]()
    for page in labelled_pages(folders):
        found.update(filter(page.get, kinds))
        if len(found) == len(kinds):
            break
    return found


def _show(table: Scores) -> None:
    print(table.title)
    print_table([dict(zip(table.header, row, strict=True)) for row in table.rows])
    print("" if table.rows else "None of the pages that this covers has such labels.\n", flush=True)
