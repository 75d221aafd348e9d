"""What an element's tag, classes and style say about its role."""

import re
from functools import lru_cache

from navspider.extraction.phrases import fold, phrases
from navspider.page.tree import Node

Hints = frozenset[str]

_BY_TAG = {
    **dict.fromkeys(("del", "s", "strike"), "struck"),
    **dict.fromkeys(("nav", "header", "footer"), "frame"),
    **dict.fromkeys(("select", "datalist"), "choice"),
    "template": "hidden",
    "dialog": "popup",
    "aside": "aside",
    "ins": "current",
}
_HIDING_CLASSES = frozenset(
    {
        "hidden",
        "hide",
        "d-none",
        "is-hidden",
        "ng-hide",
        "u-hidden",
        "aok-hidden",
        "a-hidden",
        "invisible",
        "hidden-all",
    }
    | {"displaynone", "display-none", "nodisplay", "no-display", "js-hidden", "is--hidden", "uk-hidden", "u-hide"}
)
# `hidden md:block` and `d-none d-lg-flex` are hidden on telephones only.
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAMING = ("class", "id", "itemprop", "data-testid", "data-test", "data-price-type", "role")
_TELLING = frozenset({*_NAMING, "style", "hidden"})


def hints_of(node: Node) -> Hints:
    """The element's own hints: the kinds of `words/markup_hints.txt`, `hidden` and `choice`."""
    attributes = node.items()
    if attributes and (len(attributes) > 1 or attributes[0][0] != "class"):
        attributes = [pair for pair in attributes if pair[0] in _TELLING]
    return _hints(str(node.tag), *attributes)


@lru_cache(maxsize=20_000)
def _hints(tag: str, *attributes: tuple[str, str]) -> Hints:
    names = " ".join([value for name, value in attributes if name in _NAMING])
    style, hidden = dict(attributes).get("style"), "hidden" in dict(attributes)
    # `has-sidebar` and `no-discount` tell of a state, not of a role.
    roles = [name for name in names.split() if not name.startswith(("has-", "no-", "with-")) and ":" not in name]
    hints = set(phrases("markup_hints").kinds(fold(_CAMEL_HUMP.sub(" ", "\n".join(roles)))))
    if tag in _BY_TAG:
        hints.add(_BY_TAG[tag])
    hidden = hidden or (not _HIDING_CLASSES.isdisjoint(names.lower().split()) and not _SHOWN_WHEN_WIDE.search(names))
    if hidden or (style and _HIDING_STYLE.search(style)):
        hints.add("hidden")
    if style and "line-through" in style:
        hints.add("struck")
    return frozenset(hints)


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
        unknown = []
        above: Node | None = node
        while above is not None and above not in self._known:
            unknown.append(above)
            above = above.getparent()
        hints = self._known[above]
        for below in reversed(unknown):
            if (own := self.own(below)) and below.tag not in ("body", "html"):
                hints = hints | own
            self._known[below] = hints
        return hints
