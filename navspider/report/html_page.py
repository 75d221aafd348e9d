"""Renders a run as one HTML page that loads nothing else."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from markupsafe import Markup

from navspider.items import Record
from navspider.report.changes import changed_values
from navspider.report.job_health import JobHealth, fill_rates
from navspider.report.plot import curves_svg
from navspider.report.rows import sample_columns
from navspider.report.site_map import site_graph
from navspider.report.summary import harvest, refusal_list
from navspider.report.templates import templates
from navspider.store.interface import Store

# These keep the page light enough for a browser, whatever the job's size.
SITES_IN_FULL = 25
ROWS = 30
SAMPLES = 10
CHANGES = 50


def report_page(store: Store, health: JobHealth) -> str:
    counts = sum((Counter(site.now.changes) for site in health.sites), Counter[str]())
    samples = list(islice(_of_run(store.records(health.job), health), SAMPLES if counts else 0))
    return templates.get_template("report.html").render(
        health=health,
        counts=counts,
        samples=samples,
        sample_fields=dict.fromkeys(field for record in samples for field in sample_columns(record)),
        changes=_changes(store, health, counts),
        sites_in_full=SITES_IN_FULL,
        rows=ROWS,
        harvest=harvest,
        changed_values=changed_values,
        refusal_list=refusal_list,
        fill_rates=fill_rates,
        site_graph=site_graph,
        curve=lambda outcome: Markup(curves_svg({outcome.site: outcome.curve})),
    )


def _of_run(records: Iterable[Record], health: JobHealth) -> Iterator[Record]:
    """A store keeps the latest record of each id, so an earlier run shows only what no later one has seen."""
    sites = {site.now.outcome.site for site in health.sites}
    several = health.run.scope == "web"
    return (record for record in records if record["run"] == health.run.number and (several or record["site"] in sites))


def _changes(store: Store, health: JobHealth, counts: Counter[str]) -> list[Record]:
    """Some of each kind. In a site's first run everything is new, which is no news."""
    kinds = ("changed", "gone", "new") if any(site.before for site in health.sites) else ("changed", "gone")
    room = {kind: min(counts[kind], CHANGES) for kind in kinds}
    found: list[Record] = []
    # A run also tells the changes of the unfinished ones just before it.
    runs = [run for run in store.runs(health.job) if run.number <= health.run.number]
    first = max((place for place, run in enumerate(runs[:-1], 1) if run.ended_at), default=0)
    recent = (stored.record for _, stored in store.stored(health.job, gone=True, since=runs[first].started_at))
    for record in _of_run(recent, health) if any(room.values()) else ():
        if room.get(record["change"]):
            room[record["change"]] -= 1
            found.append(record)
        if not any(room.values()):
            break
    return sorted(found, key=lambda record: kinds.index(record["change"]))
