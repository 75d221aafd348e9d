"""Says which links were left, and why."""

from collections import Counter

from navspider.navigate.frontier import Frontier, Lead
from navspider.navigate.yields import Kind, Yields
from navspider.page.url_parts import address_of
from navspider.store.outcome import Skipped

MOST_SHOWN = 25
WHAT: dict[str, str] = {
    Kind.ALIAS: "other addresses of known targets",
    Kind.VARIANT: "sorted, filtered or other views of fetched pages",
    Kind.FOREIGN: "another language",
    Kind.SPARE_FLIP: "further pages of side listings",
}


def skipped_links(frontier: Frontier, yields: Yields) -> list[Skipped]:
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], Lead] = {}
    for lead in frontier.leads.values():
        group = yields.groups[lead.group]
        if group.kind == Kind.GIVEN:
            continue
        key = group.kind, address_of(lead.url).pattern if group.kind == Kind.ALIAS else group.pattern
        counts[key] += 1
        examples.setdefault(key, lead)
    return [
        Skipped(pattern, links, _reason(kind, examples[kind, pattern], yields), examples[kind, pattern].url)
        for (kind, pattern), links in counts.most_common(MOST_SHOWN)
    ]


def _reason(kind: str, example: Lead, yields: Yields) -> str:
    tally = yields.of(yields.groups[example.group].tally_keys[0])
    if not tally.requests:
        evidence = "ranked too low to be tried"
    elif tally.total < 0.1 * tally.requests:
        evidence = f"{tally.requests} tried, with {'little' if tally.total >= 0.2 else 'nothing'} new"
    else:
        evidence = f"{tally.requests} tried; the rest ranked too low"
    return f"{WHAT[kind]}: {evidence}" if kind in WHAT else evidence
