"""`navspider export`: streams a job's records out of its store."""

import argparse
import csv
import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TextIO

from navspider.cli.stored import add_job_options, chosen_job, writing
from navspider.errors import UserError
from navspider.items import HISTORY_FIELDS, Record
from navspider.report.rows import cell, columns, variant_columns, variant_rows
from navspider.store.data import timestamp
from navspider.store.interface import Store

FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".jl": "jsonl", ".json": "json", ".csv": "csv"}
HOURS = {"h": 1, "d": 24, "w": 168}


def configure(parser: argparse.ArgumentParser) -> None:
    add_job_options(parser)
    parser.add_argument("-o", "-O", "--output", metavar="FILE", help="a .jsonl, .json or .csv (default: print them)")
    parser.add_argument("--format", choices=sorted(set(FORMATS.values())), help="whatever the file's extension is")
    parser.add_argument("--gone", action="store_true", help="also the records that have left their site")
    parser.add_argument("--since", metavar="WHEN", help="what changed since 2026-05-31, 2026-05-31T18:00 or 7d")
    rows = parser.add_mutually_exclusive_group()
    rows.add_argument("--variants", action="store_true", help="a row for each variant of a product")
    rows.add_argument("--history", action="store_true", help="a row for each price or stock level seen, variants too")


def run(args: argparse.Namespace) -> int:
    form, since = args.format or _format_of(args.output), None if args.since is None else _moment(args.since)
    with chosen_job(args) as (store, job), writing(args.output) as stream:
        if form == "csv":
            names = list(HISTORY_FIELDS) if args.history else _columns(store, job, args.variants)
            _write_csv(_rows(store, job, args, since), names, stream)
        else:
            _write_json(_rows(store, job, args, since), stream, as_array=form == "json")
    return 0


def _rows(store: Store, job: str, args: argparse.Namespace, since: datetime | None) -> Iterable[Record]:
    if args.history:
        earliest = timestamp(since) if since else ""
        return (row for row in store.history(job) if row["crawled_at"] >= earliest)
    records = store.records(job, gone=args.gone, since=since)
    return variant_rows(records) if args.variants else records


def _format_of(name: str | None) -> str:
    if name in (None, "-"):
        return "jsonl"
    if (form := FORMATS.get(Path(name).suffix.lower())) is None:
        raise UserError(f"Cannot tell the format of {name}: end it in .jsonl, .json or .csv, or give --format.")
    return form


def _moment(text: str) -> datetime:
    try:
        if ago := re.fullmatch(r"([0-9]+) ?([hdw])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(hours=int(ago[1]) * HOURS[ago[2]])
        moment = datetime.fromisoformat(text.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError) as error:
        raise UserError(f"--since takes 2026-05-31, 2026-05-31T18:00 (UTC) or an age like 7d, not {text!r}.") from error


def _columns(store: Store, job: str, variants: bool) -> list[str]:
    """From all the job's records, so that they are the same whichever rows are asked for."""
    types: set[str] = set()
    found: Record = {}
    for record in store.records(job, gone=True):
        types.add(record["type"])
        found |= record
    runs = store.runs(job)
    inputs = any(run.scope == "urls" for run in runs)
    names = columns(types or [run.target for run in runs], inputs=inputs, found=found)
    return variant_columns(names) if variants else names


def _write_csv(rows: Iterable[Record], names: list[str], stream: TextIO) -> None:
    writer = csv.writer(stream)
    writer.writerow(map(cell, names))
    writer.writerows(map(cell, map(row.get, names)) for row in rows)


def _write_json(rows: Iterable[Record], stream: TextIO, *, as_array: bool) -> None:
    # Beyond ASCII there are more control characters, which a terminal would obey.
    lines = map(json.JSONEncoder(ensure_ascii=stream.isatty()).encode, rows)
    if as_array:
        stream.write("[")
        stream.writelines(f"{',' if number else ''}\n{line}" for number, line in enumerate(lines))
        stream.write("\n]\n")
    else:
        stream.writelines(f"{line}\n" for line in lines)
