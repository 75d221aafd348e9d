"""`navspider crawl URL`: `scrapy crawl navigator` from any folder, with the spider's arguments as options."""

import argparse
from pathlib import Path

from navspider.cli.project import add_settings_option, project_settings
from navspider.errors import UserError
from navspider.options.arguments import ARGUMENTS

# The spider checks the values, so that both ways to start it give the same messages.
OPTIONS = [name for name in ARGUMENTS if name not in ("start", "thorough")]
SETTINGS = {
    "store": ("NAVSPIDER_STORE", "STORE", "a SQLite file (default: navspider.db) or a mongodb:// URI"),
    "render": ("NAVSPIDER_RENDER", "WHEN", "use a browser: auto (default), never or always"),
    "models": ("NAVSPIDER_MODELS", "FOLDER", "weights from 'navspider train', in place of the shipped ones"),
    "log_level": ("LOG_LEVEL", "LEVEL", "DEBUG shows every request; ERROR leaves out progress and summary"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("start", nargs="*", metavar="URL", help="start URLs or bare domains, or a file of them")
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "-O", dest="overwrite", action="append", default=[], metavar="FILE", help="write records to a .jsonl or .csv"
    )
    output.add_argument("-o", dest="append", action="append", default=[], metavar="FILE", help="append them instead")
    for name in OPTIONS:
        parser.add_argument(f"--{name.replace('_', '-')}", help=ARGUMENTS[name])
    parser.add_argument("--thorough", action="store_true", help="follow every link that is not a trap")
    for name, (_, metavar, purpose) in SETTINGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=purpose)
    parser.add_argument(
        "-a", dest="arguments", action="append", default=[], metavar="NAME=VALUE", help="an argument, as for Scrapy"
    )
    add_settings_option(parser)


def run(args: argparse.Namespace) -> int:
    from scrapy.cmdline import execute

    given = {name: value for name, value in vars(args).items() if value is not None}
    assignments = [f"{setting}={given[name]}" for name, (setting, _, _) in SETTINGS.items() if name in given]
    settings = project_settings([*assignments, *args.set], check=False)  # `scrapy crawl` checks them
    if not (args.start or args.arguments or args.examples is not None or settings["NAVSPIDER_SITES"]):
        raise UserError("There is nothing to crawl: give a URL, as in: navspider crawl https://shop.example")
    formats = list(settings.getwithbase("FEED_EXPORTERS"))
    words = [f"-a{name}={given[name]}" for name in OPTIONS if name in given]
    words += [f"-astart={','.join(args.start)}"] if args.start else []
    words += [f"-a{argument}" for argument in args.arguments]
    words += ["-athorough=1"] if args.thorough else []
    words += [f"--overwrite-output={_feed(name, formats)}" for name in args.overwrite]
    words += [f"--output={_feed(name, formats)}" for name in args.append]
    try:
        execute(["scrapy", "crawl", "navigator", *words], settings)
    except SystemExit as ending:
        if isinstance(ending.code, str):
            raise
        return ending.code or 0
    return 0


def _feed(name: str, formats: list[str]) -> str:
    """As Scrapy takes it, FILE:FORMAT."""
    file, colon, form = name.rpartition(":")
    if not colon or form not in formats:
        file, form = name, "jsonl" if name == "-" else Path(name).suffix[1:].lower()
    if form not in formats:
        raise UserError(f"Cannot tell the format of {name}: end it in .jsonl, .json, .csv or .xml.")
    return f"{file}:{form}"
