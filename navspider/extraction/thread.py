"""The fields of a thread, from one of its pages."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from navspider.extraction.dates import Order, iso_date, order_shown
from navspider.extraction.posts import Cut, Post, cut_posts
from navspider.extraction.thread_heading import thread_board, thread_title
from navspider.page import Page
from navspider.page.pager import pager
from navspider.page.paging import numbers_in, paging_of, shape_of, without_session


@dataclass(frozen=True)
class ThreadPage:
    page: Page
    cut: Cut
    title: str | None

    @classmethod
    def read(cls, page: Page, places: tuple[str, ...] = ()) -> "ThreadPage":
        cut = cut_posts(page, places)
        return cls(page, cut, thread_title(page, cut))

    @property
    def board(self) -> str | None:
        return thread_board(self.page, self.cut, self.title)

    @cached_property
    def canonical(self) -> str | None:
        """If it is credible: later pages often name the first, and some sites name their home page everywhere."""
        url, flips = self.page.canonical, pager(self.page)
        if not url or any(url == link.url for link in flips.links):
            return None
        named, here = paging_of(url), paging_of(self.page.url)
        if flips.previous and not named.word and not _counts_on(url, flips.previous):
            return None
        numbered = any(map(str.isdigit, named.rest - paging_of(url[: url.find("/", 8)]).rest))
        return url if numbered or named.rest == here.rest else None

    def post_fields(self, post: Post, order: Order | None) -> dict[str, Any]:
        page = self.page
        url = post.permalink or without_session(self.canonical or page.url) + (f"#{post.anchor}" if post.anchor else "")
        date = iso_date(post.date, page.language, order, page.fetched_at) if post.date else None
        return {"author": post.author, "text": post.text, "date": date, "url": url}


def _counts_on(url: str, previous: str) -> bool:
    """Whether the URL is the previous page's with a greater number in it, as `topic=5.30` is of `topic=5.15`."""
    return shape_of(url) == shape_of(previous) and numbers_in(url) > numbers_in(previous)


def thread_fields(page: Page) -> dict[str, Any]:
    """One page of several is not `complete`."""
    shown = ThreadPage.read(page)
    order = order_shown(post.date or "" for post in shown.cut.posts)
    return {
        "title": shown.title,
        "board": shown.board,
        "posts": [shown.post_fields(post, order) for post in shown.cut.posts],
        "pages": 1,
        "complete": bool(shown.cut.posts) and not pager(page),
    }
