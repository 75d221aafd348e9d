"""Sets each site's run beside its own earlier ones, and says what should raise an alarm."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from navspider.errors import UserError
from navspider.report.summary import WORST_FIRST
from navspider.report.text import without_credentials
from navspider.store.data import Run, SiteRun
from navspider.store.interface import Store

# A season's end takes a quarter off a catalogue; a broken listing or a redesign takes more.
SHARP_DROP = 1 / 3
# Losing fewer records or values than this is chance, unless none is left.
MIN_LOSS = 4
# A field that most records lack, like a sale's regular price, comes and goes.
USUAL_FILL_RATE = 0.5
COMES_AND_GOES = ("regular_price",)
UNCRAWLED = ("blocked", "failed")
# A page in hundreds fails every night. When a tenth of the records is missing, the feed is not the catalogue.
REAL_LOSS = 0.1
# In how many of its own runs a site's last good one is looked for: a month of nightly crawls.
RUNS_BACK = 30


@dataclass(frozen=True)
class SiteHealth:
    now: SiteRun
    before: SiteRun | None
    usual: SiteRun | None  # its last good run before, or failing that the last in which it could be crawled
    run: int  # that of `now`
    is_left_out: bool = False  # of the run that is reported, so that `now` is an earlier one

    @cached_property
    def alarms(self) -> list[str]:
        outcome = self.now.outcome
        if self.is_left_out:  # its own run has raised them, and a site that was taken off the list must not for ever
            return []
        if outcome.status in UNCRAWLED:
            return [outcome.reason]
        if self.now.alarm or outcome.status == "running":  # what was not believed explains the other figures
            return [self.now.alarm] if self.now.alarm else []
        drops = list(_drops(self.now, self.usual)) if self.usual else []
        if lost := _real_loss(self.now, self.usual):
            return [f"About {lost:,} of {lost + self.now.records:,} records were not read. {outcome.reason}", *drops]
        return drops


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
                "run": site.run,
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
    results = {site.key: site for site in store.site_runs(job, run.number)}
    earlier = _earlier_runs(store, job, run.number)
    healths = [_health(site, run.number, earlier.get(key, [])) for key, site in results.items()]
    for key in sorted(earlier.keys() - results.keys()):
        (last, site), *older = earlier[key]
        healths.append(replace(_health(replace(site, changes={}), last, older), is_left_out=True))
    healths = [site for site in healths if only in (None, site.now.key, site.now.outcome.site)]
    if only and not healths:
        raise UserError(f"Run {run.number} of the job {job} has no site {only!r}.")
    healths.sort(
        key=lambda site: (
            site.is_left_out,
            not site.alarms,
            WORST_FIRST.index(site.now.outcome.status),
            -site.now.records,
        )
    )
    return JobHealth(job, run, run is runs[-1], healths)


def _earlier_runs(store: Store, job: str, run: int) -> dict[str, list[tuple[int, SiteRun]]]:
    """Each site's finished runs, with their numbers, from the latest back to a good one."""
    found: dict[str, list[tuple[int, SiteRun]]] = defaultdict(list)
    wanted = set(store.sites(job))
    for number in range(run - 1, 0, -1):
        for site in store.site_runs(job, number, wanted) if wanted else ():
            if site.outcome.status != "running":
                found[site.key].append((number, site))
                if _is_good(site) or len(found[site.key]) == RUNS_BACK:
                    wanted.remove(site.key)
    return found


def _health(now: SiteRun, run: int, earlier: list[tuple[int, SiteRun]]) -> SiteHealth:
    crawled = [site for _, site in earlier if _was_crawled(site)]
    usual = next(filter(_is_good, crawled), crawled[0] if crawled else None)
    before = earlier[0][1] if earlier else None
    if now.at_limit and not now.outcome.requests:  # a limit that keeps ending runs before its turn is no news
        usual = before
    return SiteHealth(now, before, usual, run)


def _was_crawled(site: SiteRun) -> bool:
    return site.outcome.status not in UNCRAWLED and site.outcome.requests > 0


def _is_good(site: SiteRun) -> bool:
    return _was_crawled(site) and not site.alarm and not _real_loss(site, None)


def _real_loss(now: SiteRun, usual: SiteRun | None) -> int:
    """How many records a partial site lacks, if that is a real share. What the user's own limit left is no loss."""
    if now.outcome.status != "partial":
        return 0
    # Some may have been unchecked in good runs too, such as products that left without a 404.
    unchecked = now.changes.get("unchecked", 0) - (usual.changes.get("unchecked", 0) if usual else 0)
    lost = max(now.outcome.missing, 0 if now.at_limit else unchecked)
    return lost if lost >= REAL_LOSS * (lost + now.records) else 0


def fill_rates(site: SiteRun | None) -> dict[str, float]:
    return (
        {field: round(count / max(1, site.records - site.own_items), 4) for field, count in site.filled.items()}
        if site and site.records
        else {}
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
        "missing": site.outcome.missing,
        "changes": site.changes,
        "fill_rates": fill_rates(site),
    }
