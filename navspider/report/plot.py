"""Draws targets against requests."""

from itertools import count

from navspider.report.templates import templates

Curve = list[tuple[int, int]]

MAX_TICKS = 6
MAX_POINTS = 600  # about one a pixel


def curves_svg(curves: dict[str, Curve]) -> str:
    """A standalone SVG with one line for each curve of (requests, targets), named in a legend if there are several."""
    return templates.get_template("plot.html").render(
        curves={name: [(0, 0), *curve[:: len(curve) // MAX_POINTS + 1], *curve[-1:]] for name, curve in curves.items()},
        across=_ticks(max((requests for curve in curves.values() for requests, _ in curve), default=0)),
        up=_ticks(max((targets for curve in curves.values() for _, targets in curve), default=0)),
    )


def _ticks(highest: int) -> range:
    """Round numbers from 0 to `highest` or just beyond."""
    round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in round_numbers if step * MAX_TICKS >= highest)
    return range(0, max(highest, 1) + step, step)
