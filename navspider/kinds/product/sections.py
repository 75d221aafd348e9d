"""Finds the sections of a product page (description, specifications, stars) by their classes, ids and captions."""

from collections import defaultdict
from functools import lru_cache
from itertools import compress

from navspider.kinds.product.focus import focus_of
from navspider.page import Node, Page, per_page
from navspider.page.lazy import lazy
from navspider.page.phrases import fold, fold_name, phrases
from navspider.page.tree import way_down

MAX_CAPTION = 40
_BOXES = ("div", "section", "p", "ul", "ol", "nav", "td", "span")

Roles = frozenset[str]


class Sections:
    """Roles are the kinds of `words/product_parts.txt`. What holds the title has none, whatever its classes say."""

    def __init__(self, page: Page) -> None:
        self._body = page.body
        self._by_class: dict[str, list[Node]] = defaultdict(list)
        telling = set(filter(_roles, page.distinct_classes))
        for node in compress(page.elements, map(telling.__contains__, page.classes)):
            for role in _roles(node.get(b"class")):
                self._by_class[role].append(node)
        self._inherited: dict[Node | None, Roles] = dict.fromkeys((None, *focus_of(page).around_title), frozenset())

    def classed(self, role: str) -> list[Node]:
        return self._by_class[role]

    def identified(self, role: str) -> list[Node]:
        """By their ids, which takes another walk over the page."""
        return [node for roles, node in self._by_id if role in roles]

    def around(self, node: Node) -> Roles:
        """The roles of the node and its ancestors."""
        above, unknown = way_down(node, self._inherited)
        roles = self._inherited[above]
        for below in unknown:
            if below is not self._body and (own := roles_of(below)):
                roles = roles | own
            self._inherited[below] = roles
        return roles

    @lazy
    def _by_id(self) -> list[tuple[Roles, Node]]:
        named = ((name, node) for node in self._body.iter(*_BOXES) if (name := node.get(b"id")))
        return [(roles, node) for name, node in named if (roles := _roles(name))]


def roles_of(node: Node) -> Roles:
    by_class, name = _roles(node.get(b"class")), node.get(b"id")
    return by_class | _roles(name) if name else by_class


@per_page
def sections_of(page: Page) -> Sections:
    return Sections(page)


@lru_cache(maxsize=20_000)
def _roles(names: str | None) -> Roles:
    return frozenset().union(*map(_name_roles, (names or "").split()))


@lru_cache(maxsize=20_000)
def _name_roles(name: str) -> Roles:
    # `has-reviews` tells of a state, and `md:order-2` of a style.
    if name.startswith(("has-", "no-", "with-")) or ":" in name:
        return frozenset()
    roles = phrases("product_parts").kinds(fold_name(name))
    return roles | {"aside"} if "rating" in roles or "shop" in roles else roles


def caption_kind(text: str) -> str | None:
    """The kind in `words/product_captions.txt` of a text that is such a phrase and no more."""
    return _caption_kind(text) if len(text) <= MAX_CAPTION else None


@lru_cache(maxsize=5_000)
def _caption_kind(text: str) -> str | None:
    folded = fold(text).strip(" :：…+>»")
    found = phrases("product_captions").leading(folded)
    return found.kind if found and found.end == len(folded) else None


@lru_cache(maxsize=5_000)
def is_shop_talk(label: str) -> bool:
    """Whether a label or a caption is about delivery, stock, prices or the shop."""
    kinds = phrases("product_captions").kinds(fold(label))
    return "delivery" in kinds or "offer" in kinds or caption_kind(label) in ("aside", "reviews")


def is_on_delivery(said: str) -> bool:
    return "delivery" in phrases("product_captions").kinds(fold(said))
