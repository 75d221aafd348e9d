"""`navspider record URL -o FOLDER`: a recording for `train`, `evaluate` and the benchmarks."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from navspider.cli.project import add_settings_option, project_settings
from navspider.errors import UserError
from navspider.options.addresses import may_use_http, one_url
from navspider.report.summary import refusal_list
from navspider.report.text import counted, printable
from navspider.spiders.configuration import read_sites

if TYPE_CHECKING:
    from navspider.lab.warc_recorder import WarcRecorder

ARCHIVE = "pages.warc.gz"
REQUESTS_PER_LINE = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="where to start; the crawl stays on its site")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help=f"gets {ARCHIVE}")
    parser.add_argument("--max-pages", type=int, default=1000, metavar="N", help="URLs to request (default: 1000)")
    add_settings_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = project_settings(["NAVSPIDER_RENDER=never", *args.set])

    from navspider.lab.fetching import fetching
    from navspider.lab.warc_recorder import WarcRecorder

    url, archive = one_url(args.url), args.output / ARCHIVE
    own = read_sites(settings).of(url)
    if args.max_pages < 1:
        raise UserError(f"--max-pages must be 1 or more, not {args.max_pages}.")
    if any(args.output.glob("*.warc*")):
        raise UserError(f"{args.output} already holds a recording; name another folder.")
    is_new = not args.output.exists()
    args.output.mkdir(parents=True, exist_ok=True)
    with archive.open("xb") as stream:
        recorder = WarcRecorder(stream, args.max_pages, own, _show_progress)
        try:
            fetching(settings, lambda fetcher: recorder.record(url, fetcher, or_http=may_use_http(args.url, own)))
        finally:
            if recorder.pages:
                _sum_up(recorder, archive)
            else:
                archive.unlink()
                if is_new:
                    args.output.rmdir()
    return 0


def _show_progress(recorder: "WarcRecorder") -> None:
    if recorder.requests % REQUESTS_PER_LINE == 0:
        print(f"{counted(recorder.requests, 'request')}, {counted(recorder.pages, 'page')}", file=sys.stderr)


def _sum_up(recorder: "WarcRecorder", archive: Path) -> None:
    rest = f"{counted(recorder.waiting, 'known URL')} left" if recorder.waiting else "no URL is left"
    pages, requests = counted(recorder.pages, "page"), counted(recorder.requests, "request")
    lines = [f"Recorded {pages} from {requests} in {archive}; {rest}."]
    if recorder.left_out:
        lines.append(f"Not recorded: {refusal_list(recorder.left_out)}")
    print(*map(printable, lines), sep="\n", file=sys.stderr)
