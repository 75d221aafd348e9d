"""Cuts a thread's page into posts."""

import re
from dataclasses import dataclass
from itertools import islice

from navspider.kinds.thread.post_byline import choose_authors
from navspider.kinds.thread.post_frames import PostRegion, place_of
from navspider.kinds.thread.post_regions import find_regions, regions_at
from navspider.kinds.thread.post_roles import DATE
from navspider.kinds.thread.post_text import post_text
from navspider.page import Node, Page
from navspider.page.lazy import lazy
from navspider.page.pagination.page_urls import without_session

_NUMBERED_ID = re.compile(r"[A-Za-z_-]{0,30}?(\d{1,18})")
_DIGITS = re.compile(r"\d+")
_ORDINAL = re.compile(r"#?\s?[\d,.]+")


@dataclass(frozen=True, slots=True)
class Post:
    author: str | None
    text: str
    date: str | None  # as the page gives it
    anchor: str | None  # the id of its element
    number: int | None  # in that id: mostly the forum's own id of the post
    permalink: str | None  # with its fragment


@dataclass(frozen=True)
class Cut:
    """A page cut into posts. `regions` are their elements, in the same order."""

    posts: list[Post]
    regions: list[PostRegion]

    @lazy
    def places(self) -> list[str]:
        """Where the texts stand in the template, for cutting other pages of the site."""
        return sorted({place_of(region.body) for region in self.regions})

    @lazy
    def first_place(self) -> str:
        return place_of(self.regions[0].body)


def cut_posts(page: Page, places: tuple[str, ...] = (), depth: int = 0) -> Cut:
    """`places` and `depth` are what other pages of the site have shown of its template."""
    regions = (regions_at(page, places, depth) if places else []) or find_regions(page)
    authors = choose_authors([region.byline for region in regions])
    return Cut([_post(page, region, author) for region, author in zip(regions, authors, strict=True)], regions)


def _post(page: Page, region: PostRegion, author: str | None) -> Post:
    anchor, number = _anchor(region)
    permalink = _permalink(page, region, number) if number else None
    return Post(author, post_text(region.body), region.byline.date, anchor, (number and int(number)) or None, permalink)


def _anchor(region: PostRegion) -> tuple[str | None, str]:
    """The outermost numbered id between the post's frame and its text, or a named anchor in or before it."""
    before = region.frame[0].getprevious()
    marks: list[Node] = [before] if before is not None and before.tag == "a" else []
    marks += [piece.link for piece in islice(region.byline.links, 10) if piece.link is not None]
    for node in (*reversed(region.path), *region.frame, *marks):
        name = node.get(b"id") or node.get(b"name") or ""
        if match := _NUMBERED_ID.fullmatch(name):
            return name, match[1]
    return None, ""


def _permalink(page: Page, region: PostRegion, number: str) -> str | None:
    """A link that names the post and is labelled with its ordinal or date, or jumps to it: not "quote" or "report"."""
    best, best_evidence = None, 0.0
    for piece in region.byline.links:
        href = "" if piece.link is None else piece.link.get(b"href", "")
        if number not in href or href[0] == "#" or number not in _DIGITS.findall(href):
            continue
        fragment = href.partition("#")[2]
        dated = bool(piece.near & DATE) or bool(region.byline.date and piece.text.endswith(region.byline.date))
        evidence = 2.0 * fragment.endswith(number) + bool(_ORDINAL.fullmatch(piece.text)) + dated
        if evidence > best_evidence and (url := page.resolve(href)):
            best, best_evidence = without_session(url) + (f"#{fragment}" if fragment else ""), evidence
    return best
