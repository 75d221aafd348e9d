"""Compares the pages of one template: where a value stands on them, and what they all say alike."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from itertools import compress
from typing import TypeVar

from navspider.page.layout import class_name
from navspider.page.page import Page, per_page
from navspider.page.shown import shown_text
from navspider.page.tree import Node, lineage

T = TypeVar("T", bound=Hashable)

# Enough to tell a product's price from a teaser's. Wrappers further up change with the page's state.
PLACE_LEVELS = 4
# Two pages may agree by chance.
MIN_PAGES = 3
_MARK = re.compile("([.#])")

# Names an element by its tag and class (or id) and those of its closest ancestors: `div#main>p.price>span`.
Place = str
# An element's place and its own text, with a line break between them.
Saying = str


def place_of(node: Node) -> Place:
    return ">".join(map(_step, reversed(lineage(node, PLACE_LEVELS))))


@per_page
def nodes_at(page: Page, place: Place) -> list[Node]:
    last = place.rpartition(">")[2]
    tag, mark, name = (*_MARK.split(last, maxsplit=1), "", "")[:3]
    if mark == "." and tag != "h1":  # a page has far fewer class names than `div`s and `span`s
        wanted = {names for names in page.distinct_classes if class_name(names).replace(">", "") == name}
        nodes: Iterable[Node] = compress(page.elements, map(wanted.__contains__, page.classes)) if wanted else ()
    else:
        nodes = page.root.iter(tag or "*")
    return [node for node in nodes if _step(node) == last and place_of(node) == place]


def own_words(node: Node) -> str:
    """Without its children's text. A META tag says its content."""
    pieces = [node.get("content")] if node.tag == "meta" else [node.text, *(child.tail for child in node)]
    return " ".join(" ".join(filter(None, pieces)).split())


def saying_of(node: Node) -> Saying:
    return f"{place_of(node)}\n{own_words(node)}"


def nodes_saying(page: Page, saying: Saying) -> list[Node]:
    place, _, words = saying.partition("\n")
    return [node for node in nodes_at(page, place) if own_words(node) == words]


def without(page: Page, frame: Collection[Saying]) -> Page:
    """The page as if those elements said nothing. It is parsed anew, since the page's tree is shared."""
    if not frame:
        return page
    edited = page.unparsed()
    for node in [node for saying in frame for node in nodes_saying(edited, saying)]:
        node.text = None
        node.attrib.pop("content", "")
        for child in node:
            child.tail = None
    return edited


def repeated(values: Iterable[T | None], pages: float = 0) -> list[T]:
    """Given one value for each page: those that so many pages have, the commonest first."""
    counts = Counter(value for value in values if value)
    return [value for value, count in counts.most_common() if count >= max(pages, MIN_PAGES)]


def varies(values: Collection[Hashable]) -> bool:
    """Given one value for each page: whether most pages have one, and it is not nearly always the same."""
    present = [value for value in values if value]
    return 2 * len(present) > len(values) and len(set(present)) >= MIN_PAGES


def varying_places(pages: list[Page]) -> list[Place]:
    """Those with one text on each page, and another on each, in the first page's order."""
    texts: dict[Place, list[str]] = {}
    for page in pages:
        shown = shown_text(page)
        places = [place_of(node) for node in shown.nodes]
        counts = Counter(places)
        for place, line in zip(places, shown.lines, strict=True):
            if counts[place] == 1:
                texts.setdefault(place, []).append(line)
    return [place for place, lines in texts.items() if len(set(lines)) == len(pages)]


def _step(node: Node) -> str:
    mark, names = (".", node.get(b"class")) if node.get(b"class") else ("#", node.get(b"id"))
    name = class_name(names or "").replace(">", "")
    return f"{node.tag!s}{mark}{name}" if name else str(node.tag)
