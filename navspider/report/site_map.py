"""Lays out a learned site map as a graph: layouts in columns by their clicks from the start, routes as arrows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log10
from urllib.parse import unquote

from navspider.page.urls import origin_of
from navspider.report.text import counted, printable
from navspider.store.outcome import Cluster, Route

START = -1
# More than these make a tangle that shows less.
MAX_BOXES = 18
MAX_ARROWS = 36
BOX_WIDTH, BOX_HEIGHT = 176, 48
COLUMN, ROW, MARGIN = 250, 88, 34
LABEL_WIDTH = 24


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    role: str
    title: str
    label: str
    example: str
    width: int = BOX_WIDTH
    height: int = BOX_HEIGHT


@dataclass(frozen=True)
class Arrow:
    path: str
    kind: str  # "to-targets", "pagination", "to-listings" or "to-nothing"
    width: float
    title: str


@dataclass(frozen=True)
class Graph:
    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]
    left_out: int  # layouts


def site_graph(clusters: Sequence[Cluster], routes: Sequence[Route]) -> Graph:
    entrances = {route.destination for route in routes if route.source == START}
    ranked = sorted(clusters, key=lambda one: (one.role == "other" and one.id not in entrances, -one.pages))
    shown = {cluster.id: cluster for cluster in ranked[:MAX_BOXES]}
    routes = [route for route in _merged(routes) if route.source in {START, *shown} and route.destination in shown]
    columns, ways_in = _columns(list(shown), routes)
    tallest = max(map(len, columns))
    boxes = {
        node: _box(shown.get(node), MARGIN + across * COLUMN, MARGIN + ((tallest - len(column)) * ROW) // 2 + n * ROW)
        for across, column in enumerate(columns)
        for n, node in enumerate(column)
    }
    routes.sort(key=lambda route: (route not in ways_in, -route.targets, not route.page_flipping, -route.requests))
    return Graph(
        width=2 * MARGIN + (len(columns) - 1) * COLUMN + BOX_WIDTH,
        height=2 * MARGIN + (tallest - 1) * ROW + BOX_HEIGHT,
        boxes=list(boxes.values()),
        arrows=[_arrow(route, boxes[route.source], boxes[route.destination]) for route in routes[:MAX_ARROWS]][::-1],
        left_out=len(clusters) - len(shown),
    )


def _merged(routes: Sequence[Route]) -> list[Route]:
    """One route for each pair of layouts, the most used first."""
    pairs = defaultdict(list)
    for route in routes:
        pairs[route.source, route.destination].append(route)
    merged = [
        Route(*ends, sum(r.requests for r in same), sum(r.targets for r in same), any(r.page_flipping for r in same))
        for ends, same in pairs.items()
    ]
    return sorted(merged, key=lambda route: -route.requests)


def _columns(nodes: list[int], routes: list[Route]) -> tuple[list[list[int]], set[Route]]:
    """Breadth first from the start, with the route that first reaches each node."""
    columns, ways_in, unplaced = [[START]], set(), set(nodes)
    while unplaced:
        column = []
        for source in columns[-1]:
            for route in routes:
                if route.source == source and route.destination in unplaced:
                    unplaced.remove(route.destination)
                    column.append(route.destination)
                    ways_in.add(route)
        if not column:
            column, unplaced = [node for node in nodes if node in unplaced], set()
        columns.append(column)
    return columns, ways_in


def _box(cluster: Cluster | None, x: int, y: int) -> Box:
    if cluster is None:
        return Box(x, y, "start", "start", "start URLs and sitemaps", "")
    path = unquote(cluster.example.removeprefix(origin_of(cluster.example)))
    title = f"{cluster.role} · {counted(cluster.pages, 'page')}"
    return Box(x, y, cluster.role, title, printable(path, LABEL_WIDTH), cluster.example)


def _arrow(route: Route, source: Box, destination: Box) -> Arrow:
    otherwise = "to-listings" if destination.role == "listing" else "to-nothing"
    kind = "pagination" if route.page_flipping else "to-targets" if route.targets else otherwise
    title = f"{counted(route.requests, 'request')}, {counted(route.targets, 'target')}"
    return Arrow(_path(source, destination), kind, round(1.2 + 1.1 * log10(max(route.requests, 1)), 1), title)


def _path(source: Box, destination: Box) -> str:
    if source is destination:
        return f"M{source.x + BOX_WIDTH - 60} {source.y}c-8 -34 48 -34 40 -2"
    # Arrows that go back run a little lower, so that they do not hide those that go forward.
    level = BOX_HEIGHT // 2 + (-6 if source.x < destination.x else 10)
    x1, y1, x2, y2, bend = source.x, source.y + level, destination.x, destination.y + level, COLUMN - BOX_WIDTH
    if x1 < x2:
        return f"M{x1 + BOX_WIDTH} {y1}C{x1 + BOX_WIDTH + bend * 0.6} {y1} {x2 - bend * 0.6} {y2} {x2 - 2} {y2}"
    x2 += BOX_WIDTH
    if source.x == destination.x:
        return f"M{x2} {y1}C{x2 + MARGIN} {y1} {x2 + MARGIN} {y2} {x2 + 2} {y2}"
    return f"M{x1} {y1}C{x1 - bend * 0.6} {y1} {x2 + bend * 0.6} {y2} {x2 + 2} {y2}"
