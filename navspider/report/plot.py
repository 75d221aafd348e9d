"""Draws targets against requests."""

from collections.abc import Iterator
from html import escape
from itertools import count, cycle

from navspider.report.text import printable

Curve = list[tuple[int, int]]

WIDTH, HEIGHT = 640, 320
LEFT, RIGHT, TOP, BOTTOM = 68, 28, 14, 46
LEGEND_ROW = 20
MAX_TICKS = 6
MAX_POINTS = 600  # about one a pixel
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")


def curves_svg(curves: dict[str, Curve]) -> str:
    """A standalone SVG with one line for each curve of (requests, targets), named in a legend if there are several."""
    across = _ticks(max((requests for curve in curves.values() for requests, _ in curve), default=0))
    up = _ticks(max((targets for curve in curves.values() for _, targets in curve), default=0))

    def x(requests: int) -> float:
        return round(LEFT + requests / across[-1] * (WIDTH - LEFT - RIGHT), 1)

    def y(targets: int) -> float:
        return round(HEIGHT - BOTTOM - targets / up[-1] * (HEIGHT - TOP - BOTTOM), 1)

    height = HEIGHT + (LEGEND_ROW * len(curves) if len(curves) > 1 else 0)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img" '
        'aria-label="Targets against requests" font-family="system-ui, sans-serif" font-size="13" fill="#333">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{(LEFT + WIDTH - RIGHT) / 2}" y="{HEIGHT - 8}" text-anchor="middle">requests</text>',
        f'<text transform="translate(14 {(TOP + y(0)) / 2}) rotate(-90)" text-anchor="middle">targets</text>',
    ]
    for tick in up:
        parts.append(f'<path d="M{LEFT} {y(tick)}H{WIDTH - RIGHT}" stroke="{"#e4e4e4" if tick else "#888"}"/>')
        parts.append(f'<text x="{LEFT - 6}" y="{y(tick) + 4}" text-anchor="end">{tick:,}</text>')
    parts += [f'<text x="{x(tick)}" y="{y(0) + 18}" text-anchor="middle">{tick:,}</text>' for tick in across]
    for row, ((name, curve), colour) in enumerate(zip(curves.items(), cycle(COLOURS), strict=False)):
        shown = [(0, 0), *curve[:: len(curve) // MAX_POINTS + 1], *curve[-1:]]
        points = " ".join(f"{x(requests)},{y(targets)}" for requests, targets in shown)
        label, stroke = escape(printable(name, 70)), f'stroke="{colour}" stroke-width="2.2"'
        parts.append(f'<polyline points="{points}" fill="none" {stroke}><title>{label}</title></polyline>')
        if len(curves) > 1:
            level = HEIGHT + row * LEGEND_ROW + 6
            parts.append(f'<path d="M{LEFT} {level}h24" {stroke}/><text x="{LEFT + 32}" y="{level + 4}">{label}</text>')
    return "\n".join([*parts, "</svg>"])


def _ticks(highest: int) -> list[int]:
    """Round numbers from 0 to `highest` or just beyond."""
    step = next(step for step in _round_numbers() if step * MAX_TICKS >= highest)
    return list(range(0, max(highest, 1) + step, step))


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))
