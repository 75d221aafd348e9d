"""The folders that `train`, `evaluate` and `compare` are given."""

import argparse
from pathlib import Path

from navspider.errors import UserError
from navspider.kinds.registry import kind_named, target_names
from navspider.lab.labelled_pages import labelled_files
from navspider.lab.recording import recording_folders


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="recordings, or labelled pages")
    parser.add_argument(
        "--target",
        choices=[name for name in target_names() if kind_named(name).page_types],
        default="product",
        help="what is wanted in recordings that have no truth.json (default: product)",
    )


def data_in(folders: list[Path]) -> tuple[list[Path], list[Path]]:
    """The recordings, and the files of labelled pages."""
    for folder in folders:
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder.")
        if not recording_folders([folder]) and not labelled_files([folder]):
            raise UserError(f"{folder} holds neither a recording (*.warc, *.warc.gz) nor labelled pages (*.jsonl).")
    return recording_folders(folders), labelled_files(folders)
