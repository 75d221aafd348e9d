"""`navspider demo`: serves an invented site on loopback, crawls it as a user would, and shows the records."""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from navspider.cli.project import OWN_SETTINGS, SETTINGS_VARIABLE
from navspider.cli.tables import print_table
from navspider.errors import UserError
from navspider.lab.demo.forum import THREADS, forum
from navspider.lab.demo.server import Site, serving
from navspider.lab.demo.shop import PRODUCTS, shop

SITES: dict[str, tuple[Site, str, int]] = {
    "product": (shop, "shop", len(PRODUCTS)),
    "thread": (forum, "forum", THREADS),
}
RECORDS_SHOWN = 8
FEED, STORE, REPORT = "records.jsonl", "navspider.db", "report.html"
# A pause that a real site would get is cut to one that lets a person watch.
PACE = ("-s", "DOWNLOAD_DELAY=0.02", "-s", "AUTOTHROTTLE_ENABLED=0")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--target", choices=SITES, default="product", help="product: a shop (default); thread: a forum")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the records, the store and a report there")
    what.add_argument("--serve", action="store_true", help="only serve the site, until Ctrl-C, to try commands on")
    parser.add_argument("--port", type=int, default=0, help="default: any free one")


def run(args: argparse.Namespace) -> int:
    site, noun, expected = SITES[args.target]
    if args.keep and any((args.keep / name).exists() for name in (FEED, STORE, REPORT)):
        raise UserError(f"{args.keep} already holds a crawl's files; name another folder.")
    with ExitStack() as stack:
        try:
            url = stack.enter_context(serving(site, args.port))
        except (OSError, OverflowError) as error:
            raise UserError(
                f"Cannot serve on port {args.port}: {getattr(error, 'strerror', None) or 'no such port'}."
            ) from error
        print(f"Serving a small invented {noun} at {url}", flush=True)
        while args.serve:
            time.sleep(60)
        folder = args.keep or Path(stack.enter_context(TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        if status := _navspider(folder, "crawl", url, "--target", args.target, "--job", "demo", "-O", FEED, *PACE):
            return status
        records = [json.loads(line) for line in (folder / FEED).read_bytes().splitlines()]
    print(f"\nIt found {len(records)} of the {expected} {args.target}s.\n")
    print_table([_row(record) for record in records[:RECORDS_SHOWN]])
    print("..." if len(records) > RECORDS_SHOWN else "", end="\n\n", flush=True)
    if args.keep:
        status = _navspider(folder, "report", "-o", REPORT)
        print(f"{FEED}, {STORE} and {REPORT} are in {folder}.")
    else:
        print(f"The demo has removed those files. To keep them, with a report: {_command()} demo --keep demo")
    option = "" if args.target == "product" else f" --target {args.target}"
    print(f"For a real {noun}: {_command()} crawl https://{noun}.example{option} -O {args.target}s.jsonl")
    return status if records else 1


def _navspider(folder: Path, *words: str) -> int:
    """The user's proxy and settings are meant for real sites."""
    own = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    own |= {SETTINGS_VARIABLE: OWN_SETTINGS, "no_proxy": "*"}
    return subprocess.run([sys.executable, "-m", "navspider", *words, "--store", STORE], cwd=folder, env=own).returncode


def _command() -> str:
    """As the user can type it: after `make demo`, the virtualenv is not on the PATH."""
    script = Path(sys.argv[0])
    on_path = str(script.parent) in os.get_exec_path()
    return "navspider" if on_path or script.stem != "navspider" else os.path.relpath(script)


def _row(record: dict[str, Any]) -> dict[str, object]:
    if record["type"] == "thread":
        return {"title": record["title"], "board": record["board"], "posts": len(record["posts"])}
    return {name: record[name] for name in ("name", "price", "regular_price", "currency", "availability", "sku")}
