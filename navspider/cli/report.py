"""`navspider report`: a job's last run as an HTML page, or its health as JSON."""

import argparse
import json
import sys

from navspider.cli.stored import add_job_options, chosen_job, writing
from navspider.report.job_health import job_health
from navspider.report.text import printable

DEFAULT_PAGE = "report.html"
ALARM = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add_job_options(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help=f"default: {DEFAULT_PAGE}; JSON is printed")
    parser.add_argument("--json", action="store_true", help="health only; exits with 1 if a site needs attention")
    parser.add_argument("--run", type=int, dest="number", metavar="N", help="an earlier run than the last")
    parser.add_argument("--site", metavar="HOST", help="only this site")


def run(args: argparse.Namespace) -> int:
    with chosen_job(args) as (store, job):
        health = job_health(store, job, args.number, args.site)
        if args.json:
            with writing(args.output) as stream:
                print(json.dumps(health.as_json(), indent=2), file=stream)
            return 0 if health.ok else ALARM

        from navspider.report.html_page import report_page

        with writing(args.output or DEFAULT_PAGE) as stream:
            stream.write(report_page(store, health))
    if args.output != "-":
        print(f"Wrote {printable(args.output or DEFAULT_PAGE)}: open it in a browser.", file=sys.stderr)
    return 0
