"""Chooses a command and runs it. A command is a module here with `configure(parser)` and `run(args) -> int`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from navspider.errors import UserError
from navspider.report.text import printable

COMMANDS = {
    "demo": "crawl a small invented site on this machine",
    "crawl": "find a site's products, threads or other pages",
    "export": "print or save a job's records",
    "report": "show how a job went, as an HTML page or as JSON",
    "inspect": "show how one page is classified, read and navigated",
    "record": "save a breadth-first crawl of a site as WARC",
    "train": "learn models from recordings and labelled pages",
    "evaluate": "replay recordings and compare ways to crawl them",
    "compare": "replay recordings and show what differs from a saved run",
}

# Status 1 is left to a crawl or a report that has bad news.
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        args = _parse(list(sys.argv[1:] if words is None else words))
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
    except UserError as error:
        return _refuse(str(error))
    except OSError as error:
        cause = error.strerror or str(error)
        return _refuse(f"{error.filename}: {cause}." if error.filename else f"{cause}.")
    return status


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="navspider",
        description="Learns how a site is laid out, and goes straight to the pages that you want.",
        epilog="New here? Try: navspider demo",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.set_defaults(run=lambda args: _introduce(parser, args))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if words[:1] == [name]:
            # Only the chosen command is imported: the others would bring Scrapy, Jinja2 or torch.
            module = import_module(f"navspider.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
            return command.parse_intermixed_args(words[1:])
    return parser.parse_args(words)


def _introduce(parser: argparse.ArgumentParser, args: argparse.Namespace) -> int:
    from importlib.metadata import version

    print(f"navspider {version('navspider')}" if args.version else parser.format_help().rstrip())
    return 0


def _refuse(sentence: str) -> int:
    print(f"navspider: {printable(sentence)}", file=sys.stderr)
    return BAD_INPUT
