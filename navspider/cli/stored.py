"""What `export` and `report` share: choosing a job in a store, and writing a file."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TextIO

from navspider.cli.project import store_location
from navspider.errors import UserError
from navspider.store import open_store
from navspider.store.interface import Store

JOBS_NAMED = 8


def add_job_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", help="a SQLite file or a mongodb:// URI (default: NAVSPIDER_STORE, navspider.db)")
    parser.add_argument("--job", metavar="NAME", help="needed when the store holds several jobs")


@contextmanager
def chosen_job(args: argparse.Namespace) -> Iterator[tuple[Store, str]]:
    location = args.store or store_location()
    if args.output and os.path.exists(args.output) and os.path.exists(location):  # noqa: SIM102
        if os.path.samefile(args.output, location):
            raise UserError(f"{args.output} is the store itself; write to another file.")
    with open_store(location) as store:
        jobs = store.jobs()
        if not jobs:
            raise UserError(f"{store.name} holds no jobs yet.")
        if args.job not in jobs and (args.job or len(jobs) > 1):
            likely = get_close_matches(args.job or "", jobs, JOBS_NAMED, cutoff=0)
            names = ", ".join(likely) + (f" and {len(jobs) - len(likely):,} more" if len(jobs) > len(likely) else "")
            fault = f"has no job {args.job!r}" if args.job else "holds several jobs"
            raise UserError(f"{store.name} {fault}; choose one with --job: {names}.")
        yield store, args.job or jobs[0]


@contextmanager
def writing(name: str | None) -> Iterator[TextIO]:
    """UTF-8, to standard output for None or `-`. An older file is replaced only by a whole new one."""
    if name in (None, "-"):
        sys.stdout.flush()
        with _text(os.dup(sys.stdout.fileno())) as stream:
            yield stream
        return
    path = Path(name)
    if path.exists() and not path.is_file():
        with _text(path) as stream:
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with _text(draft) as stream:
            yield stream
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {name}: {error.strerror}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _text(file: int | Path) -> TextIO:
    # In JSON, the escape that stands in for a lone surrogate reads back as that surrogate.
    return open(file, "w", encoding="utf-8", errors="backslashreplace", newline="")
