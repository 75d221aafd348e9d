"""Short ways to write records and checkpoints."""

from uuid import uuid4

from navspider.store import journal
from navspider.store.data import Checkpoint, RecordRow, Run, SiteRun
from navspider.store.outcome import Outcome

NOON = "2025-03-01T12:00:00+00:00"


def record(id, run=1, change="new", previous=None, type="product", **fields):
    common = {"id": id, "type": type, "url": f"https://a.example/{id}", "site": "a.example", "job": "job", "run": run}
    return common | {"crawled_at": NOON, "first_seen": NOON, "change": change, "previous": previous} | fields


def checkpoint(records=(), tables=None, run=1, site="a.example", finished=False, changed_at=NOON):
    result = SiteRun(site, Outcome(site, "complete" if finished else "running", "", 0, len(records)))
    rows = [RecordRow.of(one, changed_at) for one in records]
    return Checkpoint(uuid4().hex, journal.entry(run, tables or {}), rows, result, finished)


def working(store, run=1, sites=("a.example",), job="job", lease=60, claim=10):
    session = store.session(job)
    session.colleagues(run)
    session.enter(Run(run, "product", "site", "digest", NOON, NOON), list(sites), lease)
    for claimed in session.claim((), claim):
        session.load(claimed.site)
    return session
