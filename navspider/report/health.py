"""Sets each site's run beside its run before, and says what should raise an alarm."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from navspider.errors import UserError
from navspider.report.summary import WORST_FIRST
from navspider.report.text import without_credentials
from navspider.store.data import Run, SiteRun
from navspider.store.store import Store

# A season's end takes a quarter off a catalogue; a broken listing or a redesign takes more.
SHARP_DROP = 1 / 3
# Losing fewer records or values than this is chance, unless none is left.
MIN_LOSS = 4
# A field that most records lack, like a sale's regular price, comes and goes.
USUAL_FILL_RATE = 0.5
COMES_AND_GOES = ("regular_price",)
UNCRAWLED = ("blocked", "failed")
# How far back a site's last good run is looked for: a month of nightly crawls.
RUNS_BACK = 30


@dataclass(frozen=True)
class SiteHealth:
    now: SiteRun
    before: SiteRun | None
    usual: SiteRun | None  # the last run before in which the site could be crawled

    @cached_property
    def alarms(self) -> list[str]:
        outcome = self.now.outcome
        if outcome.status in UNCRAWLED:
            return [outcome.reason]
        alarms = [self.now.alarm] if self.now.alarm else []
        return [*alarms, *_drops(self.now, self.usual)] if self.usual and outcome.status != "running" else alarms


@dataclass(frozen=True)
class JobHealth:
    job: str
    run: Run
    is_latest: bool
    sites: list[SiteHealth]  # those that most need a look come first

    @property
    def ok(self) -> bool:
        return not any(site.alarms for site in self.sites)

    def as_json(self) -> dict[str, Any]:
        sites = [
            {
                "site": site.now.outcome.site,
                **_figures(site.now),
                "alarms": [without_credentials(alarm) for alarm in site.alarms],
                "previous": site.before and _figures(site.before),
            }
            for site in self.sites
        ]
        times = {"started_at": self.run.started_at, "active_at": self.run.active_at, "ended_at": self.run.ended_at}
        return {"job": self.job, "run": self.run.number, **times, "ok": self.ok, "sites": sites}


def job_health(store: Store, job: str, number: int | None = None, only: str | None = None) -> JobHealth:
    runs = store.runs(job)
    run = next((run for run in reversed(runs) if number in (None, run.number)), None)
    if run is None:
        raise UserError(f"The job {job} has no run {number}; its last is {runs[-1].number}.")
    sites = [site for site in store.site_runs(job, run.number) if only in (None, site.key, site.outcome.site)]
    if only and not sites:
        raise UserError(f"Run {run.number} of the job {job} has no site {only!r}.")
    # A run that was interrupted and never resumed counted only a part of each site.
    ended = [other for other in reversed(runs) if other.number < run.number and other.ended_at]
    before: dict[str, SiteRun] = {}
    usual: dict[str, SiteRun] = {}
    for other in ended[:RUNS_BACK]:
        results = {site.key: site for site in store.site_runs(job, other.number)}
        before = before or results
        usual = {key: site for key, site in results.items() if site.outcome.status not in UNCRAWLED} | usual
        if all(site.key in usual or site.key not in before or site.outcome.status in UNCRAWLED for site in sites):
            break
    healths = [SiteHealth(site, before.get(site.key), usual.get(site.key)) for site in sites]
    healths.sort(key=lambda site: (not site.alarms, WORST_FIRST.index(site.now.outcome.status), -site.now.records))
    return JobHealth(job, run, run is runs[-1], healths)


def fill_rates(site: SiteRun | None) -> dict[str, float]:
    return (
        {field: round(count / site.records, 4) for field, count in site.filled.items()} if site and site.records else {}
    )


def _drops(now: SiteRun, before: SiteRun) -> Iterator[str]:
    lost = before.records - now.records
    if lost > SHARP_DROP * before.records and (lost >= MIN_LOSS or not now.records):
        yield f"The records fell from {before.records:,} to {now.records:,}."
    rates = fill_rates(now)
    for field, was in fill_rates(before).items():
        fall = was - rates.get(field, 0)
        usual = was >= USUAL_FILL_RATE and field not in COMES_AND_GOES
        if usual and fall > SHARP_DROP * was and fall * now.records >= MIN_LOSS:
            yield f"The share of records with {field} fell from {was:.0%} to {was - fall:.0%}."


def _figures(site: SiteRun) -> dict[str, Any]:
    return {
        "status": site.outcome.status,
        "reason": without_credentials(site.outcome.reason),
        "requests": site.outcome.requests,
        "records": site.records,
        "changes": site.changes,
        "fill_rates": fill_rates(site),
    }
