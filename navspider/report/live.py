"""A table of the sites that redraws itself on a terminal."""

import logging
import sys
from collections.abc import Sequence
from heapq import nsmallest

from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from navspider.report.summary import harvest, progress_line
from navspider.report.text import duration, printable
from navspider.store.outcome import Progress

MAX_ROWS = 15
LINES_AROUND_ROWS = 5
COLOURS = {"running": "cyan", "complete": "green", "partial": "yellow", "blocked": "red", "failed": "red"}


class LiveDisplay:
    """While it is shown, what `log` writes to the terminal goes above it."""

    def __init__(self, log: logging.Handler | None) -> None:
        self._terminal = sys.stderr
        self._log = log if isinstance(log, logging.StreamHandler) and log.stream is sys.stderr else None
        self._live = Live(console=Console(file=sys.stderr), auto_refresh=False, transient=True, redirect_stdout=False)
        self._live.start()
        # A killed crawl could not bring a hidden cursor back.
        self._live.console.show_cursor()
        if self._log:
            self._log.setStream(sys.stderr)

    def show(self, sites: Sequence[Progress], planned: int, seconds: float) -> None:
        rows = min(MAX_ROWS, max(1, self._live.console.height - LINES_AROUND_ROWS))
        line = progress_line(sites, planned, seconds) if planned > 1 else duration(seconds)
        totals = Text(line, style="dim", no_wrap=True, overflow="ellipsis")
        self._live.update(Group(site_table(sites, rows), totals), refresh=True)

    def close(self) -> None:
        if self._log:
            self._log.setStream(self._terminal)
        self._live.stop()


def site_table(sites: Sequence[Progress], rows: int) -> Table:
    """The busiest of the running sites come first."""
    figures = (Column(name, justify="right") for name in ("requests", "records", "harvest", "traps", "waiting"))
    table = Table(Column("site", no_wrap=True, max_width=28), "status", *figures, box=None, pad_edge=False)
    for site in nsmallest(rows, sites, key=lambda site: (site.status != "running", -site.requests)):
        table.add_row(
            Text(printable(site.site)),  # Text, because a plain string is read as markup
            Text(site.status, style=COLOURS[site.status]),
            f"{site.requests:,}",
            f"{site.records:,}",
            harvest(site.records, site.requests),
            f"{site.traps:,}",
            f"{site.queued:,}",
        )
    return table
