"""What to call a trap whose rule fits several kinds."""

from navspider.page.pagination.page_urls import paging_of
from navspider.page.url_parts import split_url
from navspider.page.walls import NOT_FOUND
from navspider.traps.family import Family, PageSummary


def kind_of(family: Family, pages: list[PageSummary], otherwise: str) -> str:
    last = pages[-1]
    url, sort = last.fetched.url, family.pattern.sort
    if last.notice == NOT_FOUND:
        return "soft-404"
    if sort == "dated":
        return "calendar"
    if sort == "counter" and any(page.onward_links for page in pages):
        return "endless-pager" if last.listing or paging_of(url).word else "endless-chapters"
    if sort == "views" and last.listing and not last.empty:
        return "filters"
    if last.empty and any(len(link) > len(url) for link in last.onward_links):
        if sort == "views":
            return "query-loop"
        if any(len(split_url(link).segments) > len(split_url(url).segments) for link in last.onward_links):
            return "path-loop"
    return otherwise
