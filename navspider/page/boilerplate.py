"""What a page shows beside its content: boxes that every view fills anew, counters, and echoes of its URL."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote_plus

from navspider.page import Node, Page, per_page
from navspider.page.content import heading_of
from navspider.page.layout import class_name
from navspider.page.tokens import all_words
from navspider.page.url_parts import is_token, shape_of, split_url

# Enough to know a page by; it bounds the time spent on a huge one.
MAX_TEXT = 30_000
# A box shows a tip or a few products. What has more may be a list or a text.
MAX_PARTS = 6
MAX_CHARACTERS = 400
MIN_SHARE_OF_PAGES = 0.8
# Pages of one kind share the place of their content too, so a box must be seen under URLs of several looks.
MIN_LOOKS = 3
# What follows the heading on nearly every page is the content.
MIN_SHARE_BESIDE_CONTENT = 0.2
# The heading, a date, an author, and the text.
_LEADING_PARTS = 4
_MIN_PASSAGE = 40
_DIGIT = re.compile(r"\d")
# It starts with the digit, and only then looks behind it: the regex engine then skips other characters unread.
_CLOCK = re.compile(r"\d(?<!\w\d)(?:\d?:\d\d:\d\d(?:\.\d+)?|\d*\.\d{3,} ?(?:s|sec|seconds|ms)\b)")
# Most texts have neither, and a pattern that starts with a plain character is ten times quicker still.
_SECONDS, _MILLISECONDS = re.compile(r":\d\d:"), re.compile(r"\.\d\d\d")
_HEADINGS = frozenset({"h1", "h2"})
_UNSHOWN = frozenset({"script", "style", "template", "option"})

# A hash of the tags and classes from the body down to an element, and what is taken from that element.
Place = tuple[int, Literal["heading", "text", "image", "link"]]


class _Parts(NamedTuple):
    by_place: dict[Place, list[str]]
    leading: set[int]  # from the heading to the first passage or image


@dataclass(slots=True)
class _Box:
    parts: int
    pages: int = 0
    beside_content: int = 0
    looks: set[str] = field(default_factory=set)


class Boilerplate:
    """A box is a place that the first page has, and that nearly all pages fill with just as many parts.

    It is not checkpointed: a few pages teach it again.
    """

    def __init__(self) -> None:
        self.pages = 0
        self._constant: frozenset[str] = frozenset()
        self._counters: set[tuple[str, ...]] = set()
        self._boxes: dict[Place, _Box] = {}

    def learn(self, page: Page) -> None:
        by_place, leading = _parts_of(page)
        if not self.pages:
            self._constant = frozenset(part for parts in by_place.values() for part in parts)
            self._counters = set(map(_counter_in, self._constant)) - {()}
            self._boxes = {place: _Box(len(parts)) for place, parts in by_place.items() if _fit_a_box(place, parts)}
        self.pages += 1
        look = shape_of(page.url).text
        for place, box in self._boxes.items():
            if len(by_place.get(place, ())) == box.parts:
                box.pages += 1
                box.beside_content += place[0] not in leading
                if len(box.looks) < MIN_LOOKS:
                    box.looks.add(look)

    def is_constant(self, part: str) -> bool:
        """Whether the first page has it too, perhaps with other numbers: "12 users online"."""
        return self.pages > 1 and (part in self._constant or _counter_in(part) in self._counters)

    def noise_in(self, page: Page) -> set[str]:
        """The texts, images and links that the page has in its boxes, and nowhere else."""
        noise: set[str] = set()
        rest: set[str] = set()
        has_content = False
        for place, parts in _parts_of(page).by_place.items():
            if self._is_box(place, parts):
                noise.update(parts)
            else:
                rest.update(parts)
                has_content = has_content or (place[1] in ("text", "image") and not self._constant.issuperset(parts))
        # On a site of quotations, say, the boxes are all that there is to a page.
        return noise - rest if has_content else set()

    def _is_box(self, place: Place, parts: list[str]) -> bool:
        box = self._boxes.get(place)
        return (
            box is not None
            and len(parts) == box.parts
            and len(box.looks) == MIN_LOOKS
            and box.pages >= MIN_SHARE_OF_PAGES * self.pages
            and box.beside_content >= max(2, MIN_SHARE_BESIDE_CONTENT * box.pages)
            and _fit_a_box(place, parts)
        )


def without_echoes(text: str, url: str) -> str:
    """Without what differs between two copies of a page: its own address, its tokens, the time of day."""
    address = split_url(url)
    parts = (*address.segments, *(value for _, value in address.query))
    echoes = [url, address.path, *(part for part in parts if is_token(part))]
    for echo in echoes:
        if len(echo) > 1:
            text = text.replace(echo, "").replace(unquote_plus(echo), "")
    return _CLOCK.sub("", text) if _SECONDS.search(text) or _MILLISECONDS.search(text) else text


def plain_words(text: str) -> list[str]:
    """Without numbers and codes."""
    return list(filter(str.isalpha, all_words(text)))


def _fit_a_box(place: Place, parts: list[str]) -> bool:
    fewest = 2 if place[1] == "image" else 1  # a single one may be a gallery's photograph
    return fewest <= len(parts) <= MAX_PARTS and place[1] != "heading" and max(map(len, parts)) <= MAX_CHARACTERS


def _counter_in(part: str) -> tuple[str, ...]:
    """The words around its numbers. Empty unless it is a few words with a number among them."""
    return _words_beside_numbers(part) if " " in part and len(part) <= MAX_CHARACTERS else ()


@lru_cache(maxsize=2_000)
def _words_beside_numbers(part: str) -> tuple[str, ...]:
    words = plain_words(part) if _DIGIT.search(part) else []
    return tuple(words) if len(words) > 1 else ()


@per_page
def _parts_of(page: Page) -> _Parts:
    by_place: dict[Place, list[str]] = defaultdict(list)
    leading: set[int] = set()
    paths: dict[Node | None, int] = {page.body: 0}
    opener = "h1" if heading_of(page) else "h2"
    to_lead = 0

    def add(place: Place, part: str) -> None:
        nonlocal to_lead
        by_place[place].append(part)
        if to_lead:
            leading.add(place[0])
            is_content = place[1] == "image" or (place[1] == "text" and len(part) >= _MIN_PASSAGE)
            to_lead = 0 if is_content else to_lead - 1

    for node, classes in zip(page.elements[1:], page.classes[1:], strict=True):
        around, tag = paths[node.getparent()], node.tag
        name = classes or node.get(b"id")
        path = paths[node] = hash((around, tag, class_name(name) if name else ""))
        if tag == "img":
            add((path, "image"), node.get(b"src", "").partition("?")[0])
        elif tag == opener:
            to_lead = _LEADING_PARTS
        if (text := node.text) and not text.isspace() and tag not in _UNSHOWN:
            add((path, "heading" if tag in _HEADINGS else "text"), " ".join(text.split()))
        if (text := node.tail) and not text.isspace():
            add((around, "text"), " ".join(text.split()))
    for url, node in page.links:
        by_place[paths.get(node, 0), "link"].append(url)
    return _Parts(dict(by_place), leading)
