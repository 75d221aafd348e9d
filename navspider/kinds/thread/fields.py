"""The fields of a thread, from one of its pages."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from navspider.items import Record, own_fields
from navspider.kinds import Field, Kind
from navspider.kinds.thread.dates import Order, iso_date, order_shown
from navspider.kinds.thread.heading import thread_board, thread_title
from navspider.kinds.thread.merge import merged
from navspider.kinds.thread.posts import Cut, Post, cut_posts
from navspider.page import Link, Page
from navspider.page.lazy import lazy
from navspider.page.pagination.page_urls import numbers_in, paging_of, shape_of, without_session
from navspider.page.pagination.pager import pager
from navspider.page.pagination.script_pagers import unlinked_pages
from navspider.page.urls import origin_of


class Posts(Field):
    def normalised(self, value: Any) -> Any:
        """A relative date is another time at each fetch, and a post's URL moves when earlier posts are deleted."""
        return [(post.get("author"), Field("text").normalised(post.get("text"))) for post in value or ()]


class ThreadKind(Kind):
    name = "thread"
    target = "navspider.kinds.thread.target:ThreadTarget"
    page_types = ("thread", "board")
    link_words = "link_thread"
    fields = (
        Field("title", vital=True),
        Field("board", in_report=True),
        Posts("posts", vital=True, selectable=False, in_report=True),
        Field("pages", compared=False, selectable=False, in_report=True),
        Field("complete", compared=False, selectable=False, in_report=True),
    )

    def read_fields(self, page: Page, locale: str | None = None) -> Record:
        return thread_fields(page)

    def merged(self, stored: Record, draft: Record) -> Record:
        """If only some of its pages were read, the posts of the others are not gone."""
        return draft | merged(own_fields(stored), own_fields(draft)) if draft.get("complete") is False else draft


@dataclass(frozen=True)
class ThreadPage:
    page: Page
    cut: Cut
    title: str | None

    @classmethod
    def read(cls, page: Page, places: tuple[str, ...] = (), depth: int = 0) -> "ThreadPage":
        cut = cut_posts(page, places, depth)
        return cls(page, cut, thread_title(page, cut))

    @property
    def board(self) -> str | None:
        return thread_board(self.page, self.cut, self.title)

    @lazy
    def canonical(self) -> str | None:
        """If it is credible: later pages often name the first, and some sites name their home page everywhere."""
        url, pagination = self.page.canonical, pager(self.page)
        if not url or any(url == link.url for link in pagination.links):
            return None
        named, home = paging_of(url), paging_of(origin_of(url)).rest
        if pagination.previous and not named.word and not _counts_on(url, pagination.previous):
            return None
        if named.rest == paging_of(self.page.url).rest:
            return url
        # Else it must have a number, and say no more than the title and another address of this thread do.
        titled = (link.url for link in self.page.links if self._is_titled(link))
        addresses = [self.page.url, *(link.url for link in pagination.links[:2]), *islice(titled, 2)]
        said = named.rest - home - paging_of(self.title or "").rest
        unexplained = min((said - paging_of(address).rest for address in addresses), key=len)
        counted = pagination.previous and len(unexplained) == 1 and min(unexplained).isdigit()
        return url if any(map(str.isdigit, named.rest - home)) and (counted or not unexplained) else None

    @lazy
    def extent(self) -> tuple[int | None, int]:
        """This page's number, and how many pages the thread has at least, where links do not show that."""
        pagination = pager(self.page)
        # A button's or an option's address is worked out, and the site may answer it with the same page.
        least = (pagination.last or 0) if any(link.node.tag not in ("a", "link") for link in pagination.links) else 0
        if pagination.next:
            return pagination.current, least
        stated = unlinked_pages(self.page, {node for region in self.cut.regions for node in region.frame})
        if pagination:
            return (
                pagination.current,
                stated.last if stated and stated.wording and stated.current == pagination.current else least,
            )
        return (stated.current, stated.last) if stated else (None, 0)

    def _is_titled(self, link: Link) -> bool:
        label = link.node[0].text if len(link.node) == 1 else link.node.text
        return (label or "").strip() == self.title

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
        "complete": bool(shown.cut.posts) and not pager(page) and shown.extent[1] <= 1,
    }
