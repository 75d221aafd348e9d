"""The site map as people see it: layouts, the routes between them, and targets against requests."""

from dataclasses import dataclass

from navspider.navigate.link_features import ROLES, Role
from navspider.navigate.yields import FLIPS, Group
from navspider.store.outcome import Cluster, Route
from navspider.store.state import SiteState

# Points lie this far apart, so that a curve of a million requests has a few hundred.
CURVE_STEP = 1.03


@dataclass(slots=True)
class _Pages:
    example: str
    roles: dict[str, int]


@dataclass(slots=True)
class _Traffic:
    requests: int = 0
    targets: int = 0
    flips: int = 0


class Chart:
    def __init__(self, state: SiteState) -> None:
        self._pages = state.table("chart-pages", _Pages)
        self._traffic = state.table("chart-traffic", _Traffic)
        self._curve = state.table("chart-curve")
        self._last_point = max(map(int, self._curve), default=0)

    def arrive(self, group: Group, layout: int, role: Role, url: str, new_records: int) -> None:
        pages = self._pages.get(str(layout)) or _Pages(url, dict.fromkeys(ROLES, 0))
        pages.roles[role] += 1
        self._pages[str(layout)] = pages
        route = f"{group.layout} {layout}"
        traffic = self._traffic.get(route) or _Traffic()
        traffic.requests += 1
        traffic.targets += new_records
        traffic.flips += group.kind in FLIPS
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
