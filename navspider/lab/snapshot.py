"""Notes down, as JSON data, what the crawler makes of a recording or of labelled pages."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from navspider import extract
from navspider.kinds.page.fields import page_fields
from navspider.kinds.product.fields import product_fields
from navspider.kinds.thread.fields import thread_fields
from navspider.lab.answer_key import AnswerKey
from navspider.lab.labelled_pages import Labelled, labelled_pages
from navspider.lab.policies import CONCURRENCY
from navspider.lab.recording import Recording
from navspider.lab.replay import Replayer
from navspider.options.options import Options
from navspider.page import Page
from navspider.runs.site.all_sites import Crawl
from navspider.runs.site.messages import CrawlResponse
from navspider.store.state import LASTING, SiteState

Json = dict[str, Any]

# Dates such as "yesterday" are read against this, so that they are the same on any day.
FETCHED_AT = datetime(2026, 12, 31, 12, tzinfo=UTC)
OUTCOME_FIELDS = ("status", "reason", "missing", "refusals", "notes", "traps")
VALIDATORS = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}


def snapshot_of_recording(folder: Path, target: str) -> Json:
    """Two runs of one job. A site whose truth is neither of a shop nor of a forum, nor has examples, gives pages."""
    recording = Recording(folder)
    key = AnswerKey(recording, "page" if "kind" in recording.truth else target)
    recording.recorded_url("")  # reads and indexes the archive before the clock starts
    started, state = process_time(), SiteState()
    first = _crawl(recording, key, state)
    second = _crawl(recording, key, _for_next_run(state))
    seconds = process_time() - started
    for name, record in second["records"].items():
        second["records"][name] = _without_repeats(record, first["records"].get(name, {}))
    return {"cpu": round(seconds, 3), "parts": {"crawl": first, "re-crawl": second}}


def snapshot_of_pages(folder: Path) -> Json:
    seconds, records = 0.0, []
    for row in labelled_pages([folder]):
        started = process_time()
        records.append((f"{row['file']} {row['url']}", _copied(_read(row))))
        seconds += process_time() - started
    return {"cpu": round(seconds, 3), "parts": {"pages": {"outcome": {}, "requests": [], "records": _named(records)}}}


def _crawl(recording: Recording, key: AnswerKey, state: SiteState) -> Json:
    crawl = Crawl(Options((key.seed,), target=key.target, concurrency=CONCURRENCY))
    site, replayer = crawl.open_site(key.seed, state), Replayer(partial(_answer, recording))
    records = _named(
        (found.id, _copied({"url": found.url, "type": found.type, "site": found.site, "as": found.kind} | found.read()))
        for found in replayer.run(crawl, site)
    )
    outcome = _copied(asdict(site.outcome()))
    return {
        "outcome": {name: outcome[name] for name in OUTCOME_FIELDS},
        "requests": replayer.requested,
        "records": records,
    }


def _answer(recording: Recording, url: str, headers: Mapping[str, str]) -> CrawlResponse:
    response = recording.reply(url)
    if any(asked in headers and headers[asked] == response.headers.get(given) for asked, given in VALIDATORS.items()):
        return CrawlResponse(304, response.headers)
    if response.page:
        response.page.fetched_at = FETCHED_AT
    return response


def _for_next_run(state: SiteState) -> SiteState:
    """Through JSON, as in a store."""
    lasting = {
        name: {key: value for key, value in sorted(table.items()) if value is not None}
        for name, table in state.take_changes().items()
        if name.startswith(LASTING)
    }
    return SiteState(_copied(lasting))


def _without_repeats(record: Json, earlier: Json) -> Json:
    """A field that changes in both runs alike is then saved, and reported, once."""
    own = {name: value for name, value in record.items() if name not in earlier or earlier[name] != value}
    lacking = sorted(earlier.keys() - record.keys()) if record["as"] == "read" else []
    return {"url": record["url"], "as": record["as"]} | own | ({"lacking": lacking} if lacking else {})


def _read(row: Labelled) -> Json:
    """What `extract` gives, and the fields of the labelled kind even where the page is taken for another."""
    page = Page(row["html"], row["url"], fetched_at=FETCHED_AT)
    fields = extract(row["html"], row["url"])
    if "posts" in fields or row.get("posts"):
        fields |= thread_fields(page)
    if "price" not in fields and row.get("product"):
        fields |= product_fields(page)
    return fields | {f"page.{name}": value for name, value in page_fields(page).items()}


def _named(records: Iterable[tuple[str, Json]]) -> Json:
    """A name that comes again is numbered, so that no record hides another."""
    named: Json = {}
    for name, record in records:
        unused, number = name, 1
        while unused in named:
            number += 1
            unused = f"{name} ({number})"
        named[unused] = record
    return named


def _copied(data: Json) -> Json:
    return dict(json.loads(json.dumps(data)))
