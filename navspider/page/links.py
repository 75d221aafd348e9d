"""A page's links."""

from itertools import islice, repeat
from typing import NamedTuple

from navspider.page.tree import Node, text_of
from navspider.page.urls import FROM_ROOT, joined, origin_of

# An HTML site map of a large shop stays below this.
MAX_LINKS = 50_000


class Link(NamedTuple):
    url: str
    node: Node

    @property
    def text(self) -> str:
        return text_of(self.node)


def find_links(root: Node, base: str, encoding: str, known: set[str] | None = None) -> list[Link]:
    """With `known`, without the `href`s in it. Those that mean the same on any page of the site are then added."""
    links, from_root, skipped, origin = [], [], known or (), origin_of(base)
    for node in islice(root.iter("a", "area", "frame"), MAX_LINKS):
        href = node.get(b"href") or (node.get("src") if node.tag == "frame" else None)
        if href and href not in skipped and href[0] != "#":
            if is_from_root := href.startswith(FROM_ROOT):
                from_root.append(href)
            if url := joined(origin if is_from_root else base, href, encoding):
                links.append((url, node))
    if known is not None:
        known.update(from_root)
    # Link() is written in Python, and would be a third of this function's time.
    return list(map(tuple.__new__, repeat(Link), links))
