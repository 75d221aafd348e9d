"""Reads the markup that is written on a page's own elements: microdata and RDFa Lite.

extruct takes up to twice as long for microdata, and quadratic time on nested items. For RDFa it parses the page again.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lxml import etree

from navspider.page.page import Page, per_page
from navspider.page.structured_json import MAX_DEPTH
from navspider.page.tree import Node, text_of

# Each property holds the text of those inside it, so unclosed tags would make the work quadratic.
MAX_NESTED_PROPERTIES = 3
# For the same reason, no more values are read once they add up to this many times the page.
MAX_TEXT_FACTOR = MAX_NESTED_PROPERTIES + 1

_MARKS = frozenset({"itemscope", "itemprop", "typeof"})
_RDFA_ELEMENTS = etree.XPath("descendant::*[@typeof or @property or @rel]")
_VALUE_ATTRIBUTES = {
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("data", "meter"), "value"),
    "meta": "content",
    "object": "data",
    "time": "datetime",
}


@dataclass
class Marked:
    things: list[dict[str, Any]] = field(default_factory=list)
    elements: dict[int, Node] = field(default_factory=dict)  # by the id() of a thing, nested ones included


class _Syntax(NamedTuple):
    scope: str  # the attribute that starts a thing
    kind: str
    part: str  # the attribute that names a property
    names_of: Callable[[Node], list[str]]
    value_of: Callable[[Node], str]


@per_page
def microdata(page: Page) -> Marked:
    nodes = _marked_elements(page)
    return (
        _read(page, nodes, _Syntax("itemscope", "itemtype", "itemprop", _item_names, _item_value))
        if nodes
        else Marked()
    )


@per_page
def rdfa(page: Page) -> Marked:
    if all(node.get(b"typeof") is None for node in _marked_elements(page)):
        return Marked()
    return _read(page, _RDFA_ELEMENTS(page.root), _Syntax("typeof", "typeof", "property", _rdfa_names, _rdfa_value))


@per_page
def _marked_elements(page: Page) -> list[Node]:
    """One walk for both syntaxes, and quicker than an XPath for either."""
    return [node for node in page.root.iter() if not _MARKS.isdisjoint(node.keys())]


def _read(page: Page, nodes: Iterable[Node], syntax: _Syntax) -> Marked:
    marked = Marked()
    written: dict[Node | None, tuple[dict[str, Any], int]] = {}
    room = MAX_TEXT_FACTOR * len(page.html)

    def value_of(node: Node) -> str:
        nonlocal room
        value = syntax.value_of(node) if room > 0 or not len(node) else ""
        room -= len(value)
        return value

    for node in nodes:
        owner, depth = written.get(_owner(node, syntax), (None, 0))
        names = syntax.names_of(node) if owner is not None and depth < MAX_DEPTH else []
        value: Any = None
        if node.get(syntax.scope) is not None:
            value = _thing(node, syntax)
            written[node] = (value, depth + 1 if names else 0)
            marked.elements[id(value)] = node
            if not names and "@type" in value:
                marked.things.append(value)
        elif names:
            value = value_of(node)
        if owner is not None:
            for name in names:
                _add(owner, name, value)
    for scope, (thing, depth) in written.items():
        # `<a itemprop="brand" itemscope>Acme</a>` has no properties, only its own value.
        is_bare = thing.keys() <= {"@type", "@id"}
        if scope is not None and is_bare and (depth or not len(scope)) and (value := value_of(scope)):
            thing["@value"] = value
    return marked


def _thing(node: Node, syntax: _Syntax) -> dict[str, Any]:
    types = node.get(syntax.kind, "").split()
    thing: dict[str, Any] = {"@type": types[0] if len(types) == 1 else types} if types else {}
    if types and (identifier := node.get("itemid", "").strip()):
        thing["@id"] = identifier
    return thing


def _item_names(node: Node) -> list[str]:
    return node.get("itemprop", "").split()


def _item_value(node: Node) -> str:
    if attribute := _VALUE_ATTRIBUTES.get(str(node.tag)):
        return node.get(attribute, "").strip()
    return node.get("content") or text_of(node)


def _rdfa_names(node: Node) -> list[str]:
    # `rel` is mostly HTML's own (nofollow); with a prefix it is RDFa's.
    names = node.get("property", "").split() or [name for name in node.get("rel", "").split() if ":" in name]
    return [name.rpartition("/")[2].rpartition(":")[2] for name in names]


def _rdfa_value(node: Node) -> str:
    return next(filter(None, map(node.get, ("content", "resource", "href", "src", "datetime"))), None) or text_of(node)


def _add(thing: dict[str, Any], name: str, value: object) -> None:
    if name not in thing:
        thing[name] = value
    elif isinstance(thing[name], list):
        thing[name].append(value)
    else:
        thing[name] = [thing[name], value]


def _owner(node: Node, syntax: _Syntax) -> Node | None:
    """The thing that the property belongs to."""
    nested = 0
    for parent in node.iterancestors():
        if parent.get(syntax.scope) is not None:
            return parent
        nested += parent.get(syntax.part) is not None
        if nested > MAX_NESTED_PROPERTIES:
            break
    return None
