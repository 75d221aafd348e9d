"""Where in its page a link stands."""

import re
from enum import IntFlag, auto
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from navspider.page import Node
from navspider.page.layout import class_name
from navspider.page.lazy import lazy
from navspider.page.tree import way_down
from navspider.words import words

# The anchor and this many ancestors tell a card from a menu entry, without telling one card from the next.
ANCESTORS = 3
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+")
# "has-sidebar", "grid--filters", "sidebar-enabled": such a class says what is next to the element, not what it is.
_LAYOUT_NOTE = re.compile(r"^(?:has|no|with|without)[-_]|--|enabled|position|layout")


class Region(IntFlag):
    MENU = auto()
    FOOTER = auto()
    SIDE = auto()
    TRAIL = auto()
    TEASER = auto()
    FILTER = auto()


BOILERPLATE = int(Region.MENU | Region.FOOTER | Region.SIDE | Region.TRAIL | Region.TEASER)
_BY_TAG = {"nav": Region.MENU, "header": Region.MENU, "footer": Region.FOOTER, "aside": Region.SIDE}
_HAVE_OWN_HEADERS = ("main", "article", "li")
# Their classes describe the whole page.
_FRESH_START = ("html", "body", "main")


class Place(NamedTuple):
    steps: tuple[str, ...]
    regions: int

    @property
    def name(self) -> str:
        return ">".join(self.steps)


def words_in(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


@lru_cache(maxsize=20_000)
def _regions_named(name: str) -> int:
    said = set() if _LAYOUT_NOTE.search(name) else set(words_in(name))
    return sum(region for region in Region if not said.isdisjoint(words(f"region_{str(region.name).lower()}")))


@lru_cache(maxsize=20_000)
def _below(above: Place, tag: str, classes: str, identifier: str) -> Place:
    if tag in _FRESH_START:
        return Place((tag,), 0)
    regions = reduce(or_, map(_regions_named, _DIGITS.sub("", f"{classes} {identifier}").split()), 0)
    name = class_name(classes)[:30]
    steps = (*above.steps[-ANCESTORS:], f"{tag}.{name}" if name else tag)
    return Place(steps, int(above.regions | regions | _BY_TAG.get(tag, 0)))


class Places:
    """The places of one page's nodes. Links share ancestors, so each is looked at once."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._known: dict[Node | None, Place] = {None: Place((), 0)}

    @lazy
    def _spine(self) -> set[Node]:
        """What wraps the headline is the content, even if its class mentions the sidebar next to it."""
        return {node for headline in self._root.iter("h1") for node in headline.iterancestors("div", "section")}

    def of(self, node: Node) -> Place:
        nearest, unknown = way_down(node, self._known)
        place = self._known[nearest]
        for element in unknown:
            tag, above = str(element.tag), place
            place = _below(above, tag, element.get(b"class", ""), element.get(b"id", ""))
            if place.regions != above.regions:
                if element in self._spine:
                    place = Place(place.steps, 0)
                elif tag in ("header", "footer") and next(element.iterancestors(*_HAVE_OWN_HEADERS), None) is not None:
                    place = Place(place.steps, above.regions)
            self._known[element] = place
        return place
