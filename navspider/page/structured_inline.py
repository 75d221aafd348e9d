"""Reads the markup that is written on a page's own elements: microdata and RDFa."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from lxml import etree

from navspider.page.page import Page, per_page
from navspider.page.structured_json import MAX_DEPTH
from navspider.page.tree import Node, text_of

# Each property holds the text of those inside it, so unclosed tags would make the work quadratic.
MAX_NESTED_PROPERTIES = 3

_ITEM_PROPERTIES = etree.XPath("descendant::*/@itemprop/..")
_RDFA = etree.XPath("descendant::*[@typeof or @property or @rel]")


@dataclass
class Marked:
    things: list[dict[str, Any]] = field(default_factory=list)
    elements: dict[int, Node] = field(default_factory=dict)  # by the id() of a thing, nested ones included


@per_page
def microdata(page: Page) -> Marked:
    marked = Marked()
    if "itemtype" not in page.html and "itemType" not in page.html:
        return marked
    try:
        items = _extractor()(page.root).extract_items(page.root, "")
    except RecursionError:
        return marked
    marked.things = [thing for item in items if "@type" in (thing := _as_thing(item, marked, 0))]
    return marked


@cache
def _extractor() -> Any:
    from extruct.w3cmicrodata import LxmlMicrodataExtractor

    class Extractor(LxmlMicrodataExtractor):  # type: ignore[misc]
        """extruct finds an item's properties in quadratic time, and copies a subtree for each text."""

        def __init__(self, root: Node) -> None:
            super().__init__(add_html_node=True)
            self.properties: dict[Node | None, list[Node]] = {}
            for node in _ITEM_PROPERTIES(root):
                self.properties.setdefault(_owner(node, "itemscope", "itemprop"), []).append(node)

        def _xp_prop(self, item: Node) -> list[Node]:
            return self.properties.get(item, [])

        def _extract_textContent(self, node: Node) -> str:
            return text_of(node)

    return Extractor


def _as_thing(item: Any, marked: Marked, depth: int) -> Any:
    if isinstance(item, list):
        return [_as_thing(part, marked, depth) for part in item]
    if not isinstance(item, dict) or "htmlNode" not in item:
        return item
    if depth > MAX_DEPTH:
        return None
    thing = {f"@{key}": item[key] for key in ("type", "id", "value") if item.get(key)}
    thing |= {name: _as_thing(value, marked, depth + 1) for name, value in item.get("properties", {}).items()}
    marked.elements[id(thing)] = item["htmlNode"]
    return thing


@per_page
def rdfa(page: Page) -> Marked:
    """RDFa Lite. extruct's reader of full RDFa needs a parse of its own, and takes a hundred times as long."""
    marked = Marked()
    if "typeof=" not in page.html:
        return marked
    written: dict[Node | None, tuple[dict[str, Any], int]] = {}
    for node in _RDFA(page.root):
        owner, depth = written.get(_owner(node, "typeof", "property"), (None, 0))
        names = list(_property_names(node)) if owner is not None and depth < MAX_DEPTH else []
        value: Any = None
        if (types := node.get("typeof")) is not None:
            value = {"@type": types.split() if " " in types else types}
            written[node] = (value, depth + 1 if names else 0)
            marked.elements[id(value)] = node
            if not names:
                marked.things.append(value)
        elif names:
            given = (node.get(name) for name in ("content", "resource", "href", "src", "datetime"))
            value = next(filter(None, given), None) or text_of(node)
        if owner is not None:
            for name in names:
                _add(owner, name, value)
    return marked


def _property_names(node: Node) -> Iterator[str]:
    # `rel` is mostly HTML's own (nofollow); with a prefix it is RDFa's.
    names = node.get("property", "").split() or [name for name in node.get("rel", "").split() if ":" in name]
    return (name.rpartition("/")[2].rpartition(":")[2] for name in names)


def _add(thing: dict[str, Any], name: str, value: object) -> None:
    if name not in thing:
        thing[name] = value
    elif isinstance(thing[name], list):
        thing[name].append(value)
    else:
        thing[name] = [thing[name], value]


def _owner(node: Node, scope: str, part: str) -> Node | None:
    """The thing that the property belongs to."""
    nested = 0
    for parent in node.iterancestors():
        if parent.get(scope) is not None:
            return parent
        nested += parent.get(part) is not None
        if nested > MAX_NESTED_PROPERTIES:
            break
    return None
