"""What a person reads while a crawl runs, and when it has ended."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from navspider.report.text import counted, duration, printable
from navspider.store.outcome import Outcome, Progress

# Beyond these, the summary would scroll off the screen; `navspider report` has everything.
SITES_IN_FULL = 4
SITES_LISTED = 15
FINDINGS_LISTED = 4
PATTERN_WIDTH = 70

WORST_FIRST = ("failed", "blocked", "running", "partial", "complete")
# A refusal is counted under a short name. Those that do not explain themselves are spelled out.
REFUSALS = {
    "action": "that act (cart, logout, vote)",
    "robots": "forbidden by robots.txt",
    "robots-unavailable": "while robots.txt could not be read",
    "site-settings": "excluded by NAVSPIDER_SITES",
    "private-address": "at a private address",
    "currency-switch": "that switch the currency",
    "alias": "that lead to known pages",
}


def harvest(records: int, requests: int) -> str:
    return f"{records / requests:.0%}" if requests else "-"


def progress_line(sites: Sequence[Progress], planned: int, seconds: float) -> str:
    requests, records = sum(site.requests for site in sites), sum(site.records for site in sites)
    done = sum(site.status != "running" for site in sites)
    subject = sites[0].site if planned == len(sites) == 1 else f"{done:,} of {counted(planned, 'site')} done"
    return printable(
        f"{subject}: {counted(requests, 'request')}, {counted(records, 'record')} "
        f"(harvest {harvest(records, requests)}), {counted(sum(site.traps for site in sites), 'trap')}, "
        f"{counted(sum(site.queued for site in sites), 'link')} waiting, {duration(seconds)}"
    )


def _status_word(status: str) -> str:
    """A site that is still running when its crawl has ended was interrupted."""
    return "interrupted" if status == "running" else status


def summary_lines(outcomes: Sequence[Outcome], seconds: float) -> list[str]:
    """A few sites in full; of many, a line for each of those that most need a look."""
    lines: list[str] = []
    if len(outcomes) <= SITES_IN_FULL:
        for outcome in outcomes:
            lines += [*_in_full(outcome), ""]
    else:
        ranked = sorted(outcomes, key=lambda site: (WORST_FIRST.index(site.status), site.records > 0, -site.records))
        lines += [_in_brief(outcome) for outcome in ranked[:SITES_LISTED]]
        lines += [*_and_more(len(ranked) - SITES_LISTED, "site"), "", *_totals(outcomes)]
    records, requests = sum(site.records for site in outcomes), sum(site.requests for site in outcomes)
    lines.append(f"{counted(records, 'record')} from {counted(requests, 'request')} in {duration(seconds)}.")
    return [printable(line) for line in lines]


def _headline(outcome: Outcome) -> str:
    counts = f"{counted(outcome.records, 'record')} from {counted(outcome.requests, 'request')}"
    return f"{outcome.site}: {_status_word(outcome.status)}, {counts}"


def _in_brief(outcome: Outcome) -> str:
    all_well = outcome.status == "complete" and outcome.records
    return _headline(outcome) if all_well else f"{_headline(outcome)}. {outcome.reason}"


def _in_full(outcome: Outcome) -> Iterator[str]:
    yield _headline(outcome)
    yield from (f"  {sentence}" for sentence in (outcome.reason, *outcome.notes) if sentence)
    traps = [
        f"{printable(trap.pattern, PATTERN_WIDTH)}: {trap.evidence} ({trap.kind}, {counted(trap.requests, 'request')})"
        for trap in sorted(outcome.traps, key=lambda trap: -trap.requests)
    ]
    skipped = [
        f"{printable(group.pattern, PATTERN_WIDTH)}: {group.reason} ({counted(group.links, 'link')})"
        for group in sorted(outcome.skipped, key=lambda group: -group.links)
    ]
    yield from _section("Traps left", traps)
    yield from _section(f"Skipped {counted(sum(group.links for group in outcome.skipped), 'link')}", skipped)
    if outcome.refusals:
        yield f"  Not requested: {refusal_list(outcome.refusals)}"


def _section(title: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield f"  {title}:"
        shown = [*entries[:FINDINGS_LISTED], *_and_more(len(entries) - FINDINGS_LISTED, "pattern")]
        yield from (f"    {entry}" for entry in shown)


def _totals(outcomes: Sequence[Outcome]) -> Iterator[str]:
    yield f"{counted(len(outcomes), 'site')}: {_tally(Counter(_status_word(site.status) for site in outcomes))}"
    if traps := Counter(trap.kind for site in outcomes for trap in site.traps):
        yield f"Traps left: {_tally(traps)}"
    if skipped := sum(group.links for site in outcomes for group in site.skipped):
        yield f"Skipped {counted(skipped, 'link')}."
    if refusals := sum((Counter(site.refusals) for site in outcomes), Counter()):
        yield f"Not requested: {refusal_list(refusals)}"


def refusal_list(refusals: Mapping[str, int]) -> str:
    counts = Counter(refusals).most_common()
    return "; ".join(f"{number:,} {_refusal(reason)}" for reason, number in counts)


def _refusal(reason: str) -> str:
    if reason.startswith("trap:"):
        return f"in a trap ({reason.removeprefix('trap:')})"
    return REFUSALS.get(reason, f"({reason})")


def changes_line(changes: Counter[str], only_changes: bool) -> str | None:
    """None for a first run, where all is new."""
    kinds = ("new", "changed", "unchanged", "unchecked", "gone")
    told = ", ".join(f"{changes[kind]:,} {kind}" for kind in kinds if changes[kind])
    if only_changes:
        return f"Changes in the output: {told or 'none'}."
    return f"Of the output: {told}." if changes.total() > changes["new"] else None


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.most_common())


def _and_more(hidden: int, noun: str) -> Iterable[str]:
    return [f"... and {counted(hidden, f'more {noun}')}"] if hidden > 0 else []
