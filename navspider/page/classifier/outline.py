"""The elements around a page's headline, as a matrix of cues."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from navspider.page import Node, Page, per_page, text_of
from navspider.page.classifier.cues import LABELS, NAMES, TAGS, name_cues, tag_cues, text_cues
from navspider.page.layout import class_name
from navspider.page.tree import BUTTON_TYPES, link_at

Flags = NDArray[np.uint8]

# Galleries and toolbars come just before the headline; further up there are only menus.
BEFORE = 80
# Enough for a sidebar of filters and the first cards or posts. It also bounds the cost of a large page.
AFTER = 600
MAX_HEADINGS = 40
# Any h1 reaches this; a lower heading needs to agree with the title.
MIN_HEADLINE_SCORE = 0.55
MIN_AGREEMENT = 0.2
MIN_TITLE_PART = 4
MIN_REPEATS = 3
# In a page's memo: the text of a heading that is known to be the template's.
FRAME_HEADING = "frame heading"

_WORDS = re.compile(r"[\u2e80-\u9fff]|[^\W_]+")
_RANK = {"h1": 0.6, "h2": 0.2, "h3": 0.1}
TITLE_BREAK = re.compile(r"\s+[-|–—:·»]+\s+|:\s|\|")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\ufffe\uffff]")  # XPath refuses these
_WITH_TEXT = etree.XPath(
    "(descendant::text()[contains(., $text)][normalize-space() = $text]/parent::*"
    "[not(ancestor-or-self::a or self::option or self::script or ancestor::footer)])[position() <= 2]"
)
_CRUMBS = etree.XPath("(descendant::*/@class[contains(., 'rumb')])[1]/..")
_UNSHOWN = frozenset(("script", "style"))


@dataclass(frozen=True, slots=True)
class Headline:
    node: Node | None
    text: str
    agreement: float  # with the page's title, from 0 to 1


class Window(NamedTuple):
    """The part of `page.elements` that is looked at."""

    first: int
    headline: int
    end: int


@dataclass(frozen=True, slots=True)
class Outline:
    nodes: list[Node]
    start: int  # where the headline is
    tags: Flags  # a row for each node
    names: Flags
    labels: Flags
    repeats: NDArray[np.intp]  # how many of the nodes look like this one


def word_set(text: str) -> set[str]:
    """Trained weights and record ids rest on exactly this splitting, so it is not shared with `tokens`."""
    return set(_WORDS.findall(text[:300].lower()))


@per_page
def headline(page: Page) -> Headline:
    """The heading that best tells what the page is about."""
    title = word_set(page.meta.get("og:title", "")) | word_set(page.title)
    best, best_score = Headline(None, "", 0.0), MIN_HEADLINE_SCORE
    for node in (node for tag in _RANK for node in page.tagged_in_body(tag)[:MAX_HEADINGS]):
        rank = _RANK[str(node.tag)]
        if best_score >= rank + 1:
            break
        if (own := word_set(text := text_of(node))) and text != page.memo.get(FRAME_HEADING):
            shared = len(own & title)
            agreement = shared / len(own) * (0.6 + 0.4 * shared / max(len(title), 1))
            score = rank + agreement - _is_masthead(page, node)
            if score > best_score:
                best, best_score = Headline(node, text, agreement), score
    return best if best.agreement >= MIN_AGREEMENT else _repeat_of_title(page) or best


def _repeat_of_title(page: Page) -> Headline | None:
    """Older templates put the headline in a table cell or a `div`, outside any link."""
    for part in sorted(TITLE_BREAK.split(_UNPRINTABLE.sub("", page.title), maxsplit=3), key=len, reverse=True)[:2]:
        is_frame = part in page.memo.get(FRAME_HEADING, "")
        if len(part) >= MIN_TITLE_PART and not is_frame and (nodes := _WITH_TEXT(page.body, text=part)):
            return Headline(nodes[-1], part, 0.5)
    return None


def _is_masthead(page: Page, heading: Node) -> bool:
    link = link_at(heading)
    target = page.resolve(link.get("href", "")) if link is not None else None
    leads_home = target is not None and target != page.url and target.partition("?")[0].count("/") <= 3
    return "logo" in f"{heading.get('class')} {heading.get('id')}" or (leads_home and str(target).endswith("/"))


@per_page
def window(page: Page) -> Window:
    everything = page.elements
    at = _content_start(page, everything)
    end = min(at + AFTER, len(everything))
    footer = next((node for node in page.tagged_in_body("footer") if _ends_page(node)), None)
    if footer is not None and footer in everything[at + 1 : end]:
        end = everything.index(footer, at)
    return Window(max(at - BEFORE, 0), at, end)


@per_page
def outline(page: Page, before: int = BEFORE, after: int = AFTER) -> Outline:
    """Of the window, or of its part within so many elements of the headline."""
    first, at, end = window(page)
    first, end = max(first, at - before), min(end, at + after)
    nodes, classes = page.elements[first:end], [names or "" for names in page.classes[first:end]]
    tags: list[str] = [node.tag for node in nodes]  # type: ignore[misc]
    ids = [node.get(b"id") for node in nodes]
    texts = [
        "" if tag in _UNSHOWN else (node.text or "").strip() or (node.tail or "").strip()
        for tag, node in zip(tags, nodes, strict=True)
    ]
    for index in [index for index, tag in enumerate(tags) if tag == "input"]:
        field = nodes[index]
        ids[index] = field.get("name") or ids[index]
        if field.get("type") in BUTTON_TYPES:
            tags[index], texts[index] = "button", field.get("value") or field.get("alt") or ""
    # An element is known by its own tag and class and those of the two before it, since many have no class.
    looks = list(map(hash, zip(tags, map(class_name, classes), strict=True)))
    contexts = list(map(hash, zip(looks, [0, *looks], [0, 0, *looks], strict=False)))
    counts = Counter(contexts)
    names = [f"{kinds} {own}" if own else kinds for kinds, own in zip(classes, ids, strict=True)]
    return Outline(
        nodes,
        at - first,
        matrix(map(tag_cues, tags), TAGS.width),
        matrix(map(name_cues, names), NAMES.width),
        matrix(map(text_cues, texts), LABELS.width),
        np.fromiter(map(counts.__getitem__, contexts), np.intp, len(nodes)),
    )


def _content_start(page: Page, everything: list[Node]) -> int:
    """Without a headline: the main landmark, the breadcrumbs, or else a guess at where the menus end."""
    start = headline(page).node
    if start is None:
        start = next(iter(page.tagged_in_body("main")), None)
    if start is None:
        start = next(iter(_CRUMBS(page.body)), None)
    return len(everything) // 5 if start is None else everything.index(start)


def _ends_page(footer: Node) -> bool:
    return next(footer.iterancestors("article", "main", "li", "blockquote", "section", "td"), None) is None


def matrix(rows: Iterable[bytes], width: int) -> Flags:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, width)
