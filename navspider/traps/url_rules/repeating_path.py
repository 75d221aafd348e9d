"""Relative links on a catch-all page grow /help/faq/faq/faq/ without end."""

from navspider.page.url_parts import SplitUrl

# /scrapy/scrapy/tree/master/scrapy is real: a name may come three times, if not in a row.
MAX_OCCURRENCES = 3
MAX_IN_A_ROW = 2


def path_repeats(address: SplitUrl) -> bool:
    if len(address.segments) - len(set(address.segments)) < MAX_IN_A_ROW:
        return False
    # Dates, versions and sharded folders (/1/1/1/, /a/a/a/) repeat by nature.
    names = [segment for segment in address.segments if len(segment) > 1 and not segment.isdigit()]
    return any(names.count(name) > MAX_OCCURRENCES for name in names) or any(
        names[start : start + size] * (MAX_IN_A_ROW + 1) == names[start : start + size * (MAX_IN_A_ROW + 1)]
        for size in range(1, len(names) // (MAX_IN_A_ROW + 1) + 1)
        for start in range(len(names))
    )
