"""What the rows on a board's page show of the order that they are in."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from navspider.kinds.thread.board_rows import BoardRow
from navspider.kinds.thread.dates import ORDERS, Order, iso_date, order_shown
from navspider.page import Page

# Stickies stand above the order, so only the rows at the page's end show it. Fewer than this are in order by chance.
MIN_ORDERED = 5

_ID = re.compile(r"(?<![^\W_]{2})(?<!\d)\d{1,18}(?![^\W_])")


class Ranking(Enum):
    LATEST_FIRST = auto()  # a reply moves its thread to the top
    UNCLEAR = auto()  # nothing speaks against that: the dates may be those of opening posts, or all the same
    OTHER = auto()


def row_dates(page: Page, rows: Sequence[BoardRow]) -> list[list[str]]:
    """Each row's dates in ISO 8601, the earliest first. Where day and month may be either way, as they fit best."""
    shown = order_shown(text for row in rows for text in row.dates)
    readings = [[_dates(page, row, order) for row in rows] for order in ([shown] if shown else ORDERS)]
    return max(readings, key=_ordered_rows)


def ranking_of(rows: Sequence[BoardRow], dates: list[list[str]]) -> Ranking:
    count = _ordered_rows(dates)
    if not rows or rows[-1].pinned or count < min(MIN_ORDERED, len(rows)):
        return Ranking.OTHER
    rows, dates = rows[-count:], dates[-count:]
    latest, earliest = ([row[place] for row in dates if row] for place in (-1, 0))
    falls = len(latest) == count and is_later(latest[0], latest[-1])
    if falls and (_ids_are_mixed(rows) or any(is_later(below, above) for above, below in pairwise(earliest))):
        return Ranking.LATEST_FIRST
    return Ranking.OTHER if not falls and _is_by_a_count(rows) else Ranking.UNCLEAR


def is_later(one: str, other: str) -> bool:
    """As far as both go: a day without a time is no later than any hour of it. No date is later than none."""
    size = min(len(one), len(other))
    return one[:size] > other[:size]


def _dates(page: Page, row: BoardRow, order: Order) -> list[str]:
    read = (iso_date(text, page.language, order, page.fetched_at) for text in row.dates)
    return sorted(date[: len("2020-04-18T23:31")] for date in read if date)


def _ordered_rows(dates: list[list[str]]) -> int:
    """How many rows at the end are each no later than the one above."""
    latest = [row[-1] if row else "" for row in reversed(dates)]
    return next((n for n, (below, above) in enumerate(pairwise(latest), 1) if is_later(below, above)), len(dates))


def _ids_are_mixed(rows: Sequence[BoardRow]) -> bool:
    """Threads are numbered as they are opened, so an old one above a newer one has been moved up."""
    numbers = [list(map(int, _ID.findall(row.urls[0].split("/", 3)[-1]))) for row in rows]
    if not all(numbers):
        return False
    # A title may hold numbers too, so every reading that tells the threads apart must agree.
    readings = [[row[0] for row in numbers], [row[-1] for row in numbers], list(map(max, numbers))]
    telling = [ids for ids in readings if len(set(ids)) == len(ids)]
    return bool(telling) and all(ids != sorted(ids, reverse=True) for ids in telling)


def _is_by_a_count(rows: Sequence[BoardRow]) -> bool:
    """Most votes or most replies first."""
    columns = zip(*([int(re.sub(r"\D", "", count)[:18]) for count in row.counts] for row in rows), strict=False)
    return any(column[0] > column[-1] and list(column) == sorted(column, reverse=True) for column in columns)
