"""What the report shows of the navigation: layouts, routes between them, targets against requests, skipped links."""

from collections import Counter
from dataclasses import dataclass

from navspider.navigate.frontier import Frontier, QueuedLink
from navspider.navigate.link_features import ROLES, Role
from navspider.navigate.yields import PAGINATION, LinkGroup, LinkKind, Yields
from navspider.page.url_parts import address_of
from navspider.store.outcome import Cluster, Route, Skipped
from navspider.store.state import SiteState

# Points lie this far apart, so that a curve of a million requests has a few hundred.
CURVE_STEP = 1.03
MOST_SHOWN = 25
WHAT: dict[str, str] = {
    LinkKind.ALIAS: "other addresses of known targets",
    LinkKind.VARIANT: "sorted, filtered or other views of fetched pages",
    LinkKind.FOREIGN: "another language",
    LinkKind.OPTIONAL_PAGE: "further pages of side listings",
}


@dataclass(slots=True)
class _Pages:
    example: str
    roles: dict[str, int]


@dataclass(slots=True)
class _RouteCounts:
    requests: int = 0
    targets: int = 0
    flips: int = 0


class SiteGraph:
    def __init__(self, state: SiteState) -> None:
        self._pages = state.table("chart-pages", _Pages)
        self._traffic = state.table("chart-traffic", _RouteCounts)
        self._curve = state.table("chart-curve")
        self._last_point = max(map(int, self._curve), default=0)

    def on_page(self, group: LinkGroup, layout: int, role: Role, url: str, new_records: int) -> None:
        pages = self._pages.get(str(layout)) or _Pages(url, dict.fromkeys(ROLES, 0))
        pages.roles[role] += 1
        self._pages[str(layout)] = pages
        route = f"{group.layout} {layout}"
        traffic = self._traffic.get(route) or _RouteCounts()
        traffic.requests += 1
        traffic.targets += new_records
        traffic.flips += group.kind in PAGINATION
        self._traffic[route] = traffic

    def mark(self, requests: int, targets: int) -> None:
        if requests > self._last_point * CURVE_STEP:
            self._last_point = requests
            self._curve[str(requests)] = targets

    def clusters(self) -> list[Cluster]:
        return [
            Cluster(int(layout), max(ROLES, key=pages.roles.__getitem__), sum(pages.roles.values()), pages.example)
            for layout, pages in self._pages.items()
        ]

    def routes(self) -> list[Route]:
        ends = {route: route.split() for route in self._traffic}
        return [
            Route(int(ends[route][0]), int(ends[route][1]), sent.requests, sent.targets, 2 * sent.flips > sent.requests)
            for route, sent in self._traffic.items()
        ]

    def curve(self) -> list[tuple[int, int]]:
        return sorted((int(requests), targets) for requests, targets in self._curve.items())


def skipped_links(frontier: Frontier, yields: Yields) -> list[Skipped]:
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], QueuedLink] = {}
    for queued in frontier.queue.values():
        group = yields.groups[queued.group]
        if group.kind == LinkKind.GIVEN:
            continue
        key = group.kind, address_of(queued.url).pattern if group.kind == LinkKind.ALIAS else group.pattern
        counts[key] += 1
        examples.setdefault(key, queued)
    return [
        Skipped(pattern, links, _reason(kind, examples[kind, pattern], yields), examples[kind, pattern].url)
        for (kind, pattern), links in counts.most_common(MOST_SHOWN)
    ]


def _reason(kind: str, example: QueuedLink, yields: Yields) -> str:
    tally = yields.of(yields.groups[example.group].tally_keys[0])
    if not tally.requests:
        evidence = "ranked too low to be tried"
    elif tally.total < 0.1 * tally.requests:
        evidence = f"{tally.requests} tried, with {'little' if tally.total >= 0.2 else 'nothing'} new"
    else:
        evidence = f"{tally.requests} tried; the rest ranked too low"
    return f"{WHAT[kind]}: {evidence}" if kind in WHAT else evidence
