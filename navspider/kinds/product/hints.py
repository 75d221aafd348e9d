"""What an element's tag, classes and style say about its role."""

import re
from functools import lru_cache

from navspider.page import Node
from navspider.page.phrases import fold_name, phrases
from navspider.page.tree import HIDING_STYLE, way_down

Hints = frozenset[str]

_NONE: Hints = frozenset()
_HIDDEN, _STRUCK = frozenset({"hidden"}), frozenset({"struck"})
_BY_TAG: dict[object, Hints] = {
    **dict.fromkeys(("del", "s", "strike"), _STRUCK),
    **dict.fromkeys(("nav", "header", "footer"), frozenset({"frame"})),
    **dict.fromkeys(("select", "datalist"), frozenset({"choice"})),
    "template": _HIDDEN,
    "dialog": frozenset({"popup"}),
    "aside": frozenset({"aside"}),
    "ins": frozenset({"current"}),
}
_HIDING_CLASSES = frozenset(
    {"hidden", "hide", "d-none", "is-hidden", "ng-hide", "u-hidden", "aok-hidden", "a-hidden", "invisible", "u-hide"}
    | {"displaynone", "display-none", "nodisplay", "no-display", "js-hidden", "is--hidden", "uk-hidden", "hidden-all"}
)
# `hidden md:block` and `d-none d-lg-flex` are hidden on telephones only.
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_HINT_ATTRIBUTES = frozenset(
    {"class", "id", "itemprop", "data-testid", "data-test", "data-price-type", "role", "style", "hidden"}
)


def hints_of(node: Node) -> Hints:
    """The element's own hints: the kinds of `words/markup_hints.txt`, `hidden` and `choice`."""
    hints = _BY_TAG.get(node.tag, _NONE)
    for name in node.keys():  # noqa: SIM118
        if name in _HINT_ATTRIBUTES and (more := _attribute_hints(name, node.get(name))):
            hints = hints | more if hints else more
    return hints


@lru_cache(maxsize=20_000)
def _attribute_hints(attribute: str, value: str) -> Hints:
    if attribute == "hidden":
        return _HIDDEN
    if attribute == "style":
        return (_HIDDEN if HIDING_STYLE.search(value) else _NONE) | (_STRUCK if "line-through" in value else _NONE)
    hints = _NONE.union(*map(_name_hints, value.split()))
    return hints - _HIDDEN if "hidden" in hints and _SHOWN_WHEN_WIDE.search(value) else hints


@lru_cache(maxsize=20_000)
def _name_hints(name: str) -> Hints:
    if name.lower() in _HIDING_CLASSES:
        return _HIDDEN
    # `has-sidebar` and `no-discount` tell of a state, not of a role.
    if name.startswith(("has-", "no-", "with-")) or ":" in name:
        return _NONE
    return phrases("markup_hints").kinds(fold_name(name))


class InheritedHints:
    """The hints of elements together with their ancestors', each element read once."""

    def __init__(self, ignoring: frozenset[Node] = frozenset()) -> None:
        self._known: dict[Node | None, Hints] = dict.fromkeys((None, *ignoring), frozenset())
        self._own: dict[Node, Hints] = {}

    def own(self, node: Node) -> Hints:
        if (hints := self._own.get(node)) is None:
            hints = self._own[node] = hints_of(node)
        return hints

    def __call__(self, node: Node) -> Hints:
        above, unknown = way_down(node, self._known)
        hints = self._known[above]
        for below in unknown:
            if below.tag not in ("body", "html") and (own := self.own(below)):
                hints = hints | own
            self._known[below] = hints
        return hints
