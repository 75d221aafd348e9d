"""Prints a table of crawled text."""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from navspider.report.text import printable

CELL_WIDTH = 160
# Where no terminal sets a width, lines are left whole for grep.
PIPE_WIDTH = 1000


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    """The first row's keys head the columns."""
    if not rows:
        return
    table = Table(*(Column(name, overflow="fold") for name in rows[0]), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if value is None else printable(value, CELL_WIDTH)) for value in row.values()))
    console = Console()
    with console.capture() as drawn:
        if not console.is_terminal:
            console.width = PIPE_WIDTH
        console.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))
