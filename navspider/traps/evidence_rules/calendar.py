"""A page for each day and month, and nothing on them."""

from itertools import pairwise
from statistics import median

from navspider.traps.family import Detection, Family, distance

# A real programme has its quiet weeks, and its months bring the events before its days do.
MIN_EMPTY_DATES = 14
# The names of a weekday and of three months. A blog's archives differ by whole titles.
MAX_DISTANCE = 8


def empty_calendar(family: Family) -> Detection | None:
    pages = family.barren_pages(MIN_EMPTY_DATES) if family.pattern.sort == "dated" else []
    if not pages or median(distance(*pair) for pair in pairwise(pages)) > MAX_DISTANCE:
        return None
    return Detection("calendar", f"{len(pages)} pages in a row differed in little but their date", pages)
