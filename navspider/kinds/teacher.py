"""Holds back the first pages of each template, learns a lesson from them, and remembers it from run to run."""

import logging
import zlib
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from navspider.page import Page
from navspider.page.frame import MIN_PAGES, nodes_at
from navspider.page.layout import Layout, likeness
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# Enough to tell what most pages do from what a few do, and few enough for the first records to come soon.
SAMPLE = 12
# For one site, of compressed HTML. Past this, a lesson is drawn from fewer pages.
MAX_HELD_BYTES = 2_000_000
# One template's pages share more than this of their layouts, whatever is on sale or sold out. A redesign shares less.
MIN_LIKENESS = 0.6
# Generated class names would make every page a template. Past this many in a run, pages are read by themselves.
MAX_TEMPLATES = 8
MAX_PARTS = 2_000
_VALIDATORS = ("etag", "last-modified")

# JSON data. If it lists "anchors", only a page with an element at one of those places is of the template.
Lesson = dict[str, Any]

# A held page need not be parsed twice. But trees are large, so all sites together keep only the latest.
_parsed_lately: deque[Page] = deque(maxlen=2 * SAMPLE)


@dataclass(slots=True)
class _Template:
    layout: list[str] = field(default_factory=list)  # of its first page
    parts: list[str] = field(default_factory=list)  # of all its pages' layouts
    lesson: Lesson = field(default_factory=dict)
    pages: int = 0  # that the lesson was drawn from
    records: list[str] = field(default_factory=list)  # the ids that have been held, while it may yet learn better


@dataclass(slots=True)
class _HeldPage:
    template: str = ""
    url: str = ""
    html: str = ""  # compressed
    encoding: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    note: Any = None


class Pupil(NamedTuple):
    """A record's page, which is to be read with its template's lesson."""

    id: str
    page: Page
    note: Any  # JSON data that the caller needs back


class Teacher:
    """One site's. What a full sample has taught stands until the template changes, so that records do not flip."""

    def __init__(self, state: SiteState, name: str, learn: Callable[[list[Page]], Lesson]) -> None:
        self._learn = learn
        self._templates: Table[_Template] = state.table(f"{name}.templates", _Template, lasting=True)
        # For each template met in this run: the new parts that all its pages have had so far.
        self._news: Table[list[str]] = state.table(f"{name}.new_parts")
        self._held: Table[_HeldPage] = state.table(f"{name}.held_pages", _HeldPage)
        self._parsed: WeakValueDictionary[str, Page] = WeakValueDictionary()
        self._layouts = {key: frozenset(self._templates[key].layout) for key in sorted(self._templates, key=int)}

    def lesson_for(self, page: Page) -> Lesson:
        key = self._template_of(page)
        return self._templates[key].lesson if key else {}

    def admit(self, pupil: Pupil) -> list[Pupil]:
        """Those that can be read now: this one, or none, or the whole sample that it completes."""
        key = self._template_of(pupil.page) or self._new_template(pupil.page)
        if not key:
            return [pupil]
        template, was_in_doubt = self._templates[key], bool(self._news.get(key))
        is_in_doubt = self._may_have_changed(key, pupil.page)
        ready = list(self._settle(key)) if was_in_doubt and not is_in_doubt else []
        if not is_in_doubt and (template.pages >= SAMPLE or pupil.id in template.records):
            return [*ready, pupil]
        self._hold(key, pupil)
        is_too_much = sum(len(held.html) for held in self._held.values()) > MAX_HELD_BYTES
        return [*ready, *(self._settle(key) if is_too_much or len(self._held_of(key)) >= SAMPLE else ())]

    def finish(self) -> list[Pupil]:
        ready: list[Pupil] = []
        while self._held:
            ready += self._settle(min((held.template for held in self._held.values()), key=int))
        return ready

    def _may_have_changed(self, key: str, page: Page) -> bool:
        """Whether all its pages in this run have a part that it never had, such as a new banner or legend."""
        template = self._templates[key]
        new = page.layout.difference(template.parts)
        shared = self._news.get(key)
        if shared != []:
            self._news[key] = sorted(new.intersection(shared or new) if template.pages else ())
        if new and not self._news[key] and len(template.parts) < MAX_PARTS:
            self._note_parts(key, new)
        return bool(self._news[key])

    def _note_parts(self, key: str, parts: Layout) -> None:
        self._templates[key].parts = sorted(parts.union(self._templates[key].parts))
        self._templates.touch(key)

    def _template_of(self, page: Page) -> str:
        for key, layout in self._layouts.items():
            if likeness(layout, page.layout) >= MIN_LIKENESS and _is_anchored(page, self._templates[key].lesson):
                return key
        return ""

    def _new_template(self, page: Page) -> str:
        key = str(max(map(int, self._layouts), default=0) + 1)
        if len(self._layouts) >= MAX_TEMPLATES:
            if not (outdated := next((old for old in self._layouts if old not in self._news), "")):
                return ""
            del self._templates[outdated], self._layouts[outdated]
        self._templates[key], self._layouts[key] = _Template(sorted(page.layout)), page.layout
        return key

    def _hold(self, key: str, pupil: Pupil) -> None:
        page = self._parsed[pupil.id] = pupil.page
        _parsed_lately.append(page)
        html = b64encode(zlib.compress(page.html.encode(errors="surrogatepass"), level=1)).decode()
        headers = {name: page.headers[name] for name in _VALIDATORS if name in page.headers}
        self._held[pupil.id] = _HeldPage(key, page.url, html, page.encoding, headers, pupil.note)
        logger.debug("The record of %r waits until more pages of its template have been seen.", page.url)

    def _held_of(self, key: str) -> list[str]:
        return [name for name, held in self._held.items() if held.template == key]

    def _release(self, name: str) -> Pupil:
        held, page = self._held.take(name), self._parsed.pop(name, None)
        if page is None:
            html = zlib.decompress(b64decode(held.html)).decode(errors="surrogatepass")
            page = Page(html, held.url, encoding=held.encoding, headers=held.headers)
        with suppress(ValueError):
            _parsed_lately.remove(page)
        return Pupil(name, page, held.note)

    def _settle(self, key: str) -> Iterator[Pupil]:
        template, pupils = self._templates[key], [self._release(name) for name in self._held_of(key)]
        if len(pupils) >= max(template.pages, MIN_PAGES):
            template.lesson, template.pages = self._lesson_from(pupils), len(pupils)
        template.records = [] if template.pages >= SAMPLE else [*template.records, *(pupil.id for pupil in pupils)]
        self._note_parts(key, frozenset[str]().union(*(pupil.page.layout for pupil in pupils)))
        self._news[key] = []
        for pupil in pupils:
            yield from [pupil] if _is_anchored(pupil.page, template.lesson) else self.admit(pupil)

    def _lesson_from(self, pupils: list[Pupil]) -> Lesson:
        try:
            lesson = self._learn(sorted((pupil.page for pupil in pupils), key=lambda page: page.url))
        except Exception:
            logger.exception("Could not compare pages such as %s; each is read by itself.", pupils[0].page.url)
            return {}
        logger.debug("Learned from %d pages such as %r: %r", len(pupils), pupils[0].page.url, lesson)
        return lesson


def _is_anchored(page: Page, lesson: Lesson) -> bool:
    return "anchors" not in lesson or any(nodes_at(page, place) for place in lesson["anchors"])
