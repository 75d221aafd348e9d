"""The markup that a site's pages repeat around their own content, and a page without it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from navspider.page.layout import Layout, layout_of
from navspider.page.lazy import lazy
from navspider.page.page import Page
from navspider.page.spans import spans_of, start_of
from navspider.page.tree import Node

Stretch = tuple[int, int]  # of the HTML

# Finding a shorter piece costs as much as parsing it. A longer one would be lost to any change, such as a marker on
# the current entry of a menu.
MIN_PIECE, MAX_PIECE = 200, 4_000
# A shorter element may be anywhere by chance, so it only continues a piece.
MIN_OPENING = 40
# Each element or piece that a page lacks costs a search through all of it.
MAX_SEARCHES_IN_VAIN = MAX_PIECES = 400
# A piece is given up once it has been missing from about one page in four.
FIRST_CREDIT, COST_OF_A_MISS = 3, 3

# What is read wherever it stands is never left out.
_ALWAYS_READ = re.compile(
    r"<(?:meta|base|title|h1|script(?![^<>]*>\s*</))|rel=.?(?:canonical|alternate|next|prev)|item(?:prop|scope)|typeof=",
    re.IGNORECASE,
)


class Skimmed(Page):
    """A page without its boilerplate, which still has the layout of the whole."""

    def __init__(self, page: Page, html: str, left_out: list[Layout]) -> None:
        super().__init__(html, page.url, encoding=page.encoding, headers=page.headers, fetched_at=page.fetched_at)
        self._whole, self._left_out = page.unparsed(), left_out

    @property
    def whole(self) -> Page:
        return self._whole

    @lazy
    def layout(self) -> Layout:
        return layout_of(self.body, self.distinct_classes).union(*self._left_out)


@dataclass(slots=True)
class _Piece:
    source: bytes  # bytes are compared many times faster than text
    layout: Layout
    credit: int = FIRST_CREDIT

    def place_in(self, source: bytes, start: int) -> int:
        """-1 if it is not there. A search for the whole piece would first spend long on studying it."""
        guess = source.find(self.source[:MIN_OPENING], start)
        return guess if guess < 0 or source.startswith(self.source, guess) else source.find(self.source, guess)


class Boilerplate:
    def __init__(self, page: Page, own: tuple[Node, Node], other_html: str) -> None:
        """What the page and the other have in common, before the first `own` element and after the last one's start."""
        spans = spans_of(page.html)
        first, last, body = (start_of(node, spans) for node in (*own, page.body))
        if first is None or last is None or body is None:
            spans, first, last, body = [], 0, 0, 0
        # Any other element in the head makes the parser start the body there.
        spans = [span for span in spans if span.start > body or span.tag in ("link", "script", "style")]
        around = [(span.start, span.end) for span in spans if span.end and (span.end <= first or span.start > last)]
        runs = _shared_runs(page.html, _unread(page.html, around), other_html)
        pieces = islice((page.html[start:end] for start, end in runs if end - start >= MIN_PIECE), MAX_PIECES)
        self._pieces = [_Piece(_encoded(html), Page(f"<body>{html}", page.url).layout & page.layout) for html in pieces]

    def __len__(self) -> int:
        """In bytes."""
        return sum(len(piece.source) for piece in self._pieces)

    def skim(self, page: Page) -> Skimmed:
        source, at = _encoded(page.html), 0
        kept, left_out = [], []
        for piece in self._pieces:
            if (found := piece.place_in(source, at)) < 0:
                piece.credit -= COST_OF_A_MISS
                continue
            piece.credit += 1
            kept.append(source[at:found])
            left_out.append(piece.layout)
            at = found + len(piece.source)
        if len(left_out) < len(self._pieces):
            self._pieces = [piece for piece in self._pieces if piece.credit > 0]
        return Skimmed(page, b"".join([*kept, source[at:]]).decode(), left_out)


def _encoded(html: str) -> bytes:
    return html.encode(errors="replace")


def _unread(html: str, elements: list[Stretch]) -> Iterator[Stretch]:
    """Those that may be left out. One that is too long for a piece gives way to its children, if it can have any."""
    read = [match.start() for match in _ALWAYS_READ.finditer(html)]
    for start, end in elements:
        fits = end - start <= MAX_PIECE or html.startswith(("<style", "<svg"), start)
        if fits and bisect_left(read, start) == bisect_left(read, end):
            yield start, end


def _shared_runs(html: str, elements: Iterator[Stretch], other: str) -> Iterator[Stretch]:
    """The runs of neighbouring elements that the other page has too, in the same order."""
    start = end = other_end = in_vain = 0
    for first, last in elements:
        if first < end or in_vain > MAX_SEARCHES_IN_VAIN:
            continue
        is_next = start < end and last - start <= MAX_PIECE and not html[end:first].strip()
        if is_next and other.startswith(html[end:last], other_end):
            end, other_end = last, other_end + last - end
        elif last - first >= MIN_OPENING:
            if (found := other.find(html[first:last], other_end)) < 0:
                in_vain += 1
                continue
            yield start, end
            start, end, other_end = first, last, found + last - first
    yield start, end
