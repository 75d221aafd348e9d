"""Finds a listing that goes on only with a "load more" control, or on scrolling."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from navspider.browser.elements import has_link, is_aside, is_in_frame, is_link, words_of
from navspider.page import Node, Page, text_of
from navspider.page.classifier.page_type import page_type
from navspider.page.pagination.pager import pager

# Nobody loads fewer at a time; and a single row leaves nothing to scroll.
MIN_BATCH = 4
MIN_SCROLLED_BATCH = 5
# A control is wrapped in a box or two, and a spinner or a count may stand between it and its listing.
REACH = 3
# The last ones on the page, since the control follows its listing.
MAX_CANDIDATES = 8
MAX_LABEL = 200  # with the markup's indentation
MIN_FOLDED_TEXT = 300  # a count of results, or a spinner's words, is shorter
MAX_OWN_SCRIPT = 5_000  # longer ones are libraries, which all listen to scrolling

_SCROLL = re.compile(r"IntersectionObserver|onscroll|['\"]scroll['\"]")
_FETCHES_A_PAGE = re.compile(r"(?:fetch|ajax|get|getJSON|open)\([^;]{0,120}(?:page|offset|cursor|next)", re.I)
_COUNT = re.compile(r"(?<![\d.,])(\d{1,3}) ([^\W\d]+)(?! \w+ \d)")


def loads_more(page: Page, markers: list[Node], models: str | None) -> bool:
    """`markers` are the elements whose names say so. Where a plain link leads on, no browser is needed."""
    controls = (node for node in page.body.iter("button", "a") if not is_link(node))
    labelled = [
        (node, reach)
        for node in controls
        if (reach := _reach_of_label(_label(node)[:MAX_LABEL])) and not is_aside(node)
    ]
    lengths = [_length_near(node, reach) for node, reach in labelled[-MAX_CANDIDATES:]]
    scrolled = (_length_near(node, REACH) for node in markers[-MAX_CANDIDATES:] if not is_aside(node))
    lengths += [length for length in scrolled if length >= MIN_SCROLLED_BATCH]
    scripts = (script.text or "" for script in page.scripts)
    if any(len(script) < MAX_OWN_SCRIPT and _loads_on_scroll(script) for script in scripts):
        lengths.append(_length(page.body))
    length = max(lengths, default=0)
    if length < MIN_BATCH or pager(page) or _states_total(page, length):
        return False
    return page_type(page, models).kind != "product"


def _label(control: Node) -> str:
    return "".join(islice(control.itertext(), 6)) if len(control) else control.text or ""


@lru_cache(maxsize=5_000)
def _reach_of_label(text: str) -> int:
    """How far from its listing a control with this label may stand; 0 if it offers no more."""
    label = text.strip(" \t\r\n.…+").lower()
    if label.startswith(tuple(words_of("render_more", "sure"))):
        return REACH
    return REACH - 1 if label in words_of("render_more", "vague") else 0


@lru_cache(maxsize=200)
def _loads_on_scroll(script: str) -> bool:
    return bool(_SCROLL.search(script) and _FETCHES_A_PAGE.search(script))


def _length_near(node: Node, reach: int) -> int:
    """Of the listing that is in the element, or just before it."""
    around = (node, *islice(node.iterancestors(), reach - 1))
    before: Iterator[Node] = (other for one in around for other in islice(one.itersiblings(preceding=True), 2))
    if reach < REACH:  # after a long text, "show more" unfolds that
        before = takewhile(lambda box: not _is_prose(box), before)
    return next((length for box in (node, *before) if (length := _length(box)) >= MIN_BATCH), 0)


def _is_prose(box: Node) -> bool:
    return isinstance(box.tag, str) and len(text_of(box)) > MIN_FOLDED_TEXT and _length(box) < MIN_BATCH


def _length(box: Node) -> int:
    """The most children with links that any element in the box has."""
    children: Counter[Node | None] = Counter()
    seen = {box}
    for link in box.iter("a"):
        node: Node | None = link if has_link(link) and not is_in_frame(link) else None
        while node is not None and node not in seen:
            seen.add(node)
            node = node.getparent()
            children[node] += 1
    return max(children.values(), default=0)


def _states_total(page: Page, length: int) -> bool:
    """Themes leave the control in, hidden, when all "9 items" are already there."""
    counts = (found for found in _COUNT.finditer(page.text) if int(found[1]) == length)
    return any(found[2].lower() in words_of("render_more", "counted") for found in counts)
