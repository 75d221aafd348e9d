"""Recognises a listing of pages that no model knows."""

from collections.abc import Iterable

from navspider.page import Page
from navspider.page.pagination.pager import pager
from navspider.page.urls import origin_of

# A page with this many links to URLs like the samples lists them.
MIN_LISTED = 5


def lists_pages_like(page: Page, sample_urls: Iterable[str]) -> bool:
    """It has pagination, or links to many pages in the samples' folders."""
    if pager(page):
        return True
    folders = tuple({f"{folder}/" for url in sample_urls if (folder := _folder(url))})
    return len({link.url for link in page.links if link.url.startswith(folders)}) >= MIN_LISTED


def _folder(url: str) -> str:
    folder = url.partition("?")[0].rstrip("/").rpartition("/")[0]
    return folder if folder != origin_of(url) and "://" in folder else ""
