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


def find_links(root: Node, base: str, encoding: str) -> list[Link]:
    links, origin = [], origin_of(base)
    for node in islice(root.iter("a", "area", "frame"), MAX_LINKS):
        href = node.get(b"href") or (node.get("src") if node.tag == "frame" else None)
        if href and href[0] != "#" and (url := joined(origin if href.startswith(FROM_ROOT) else base, href, encoding)):
            links.append((url, node))
    # Link() is written in Python, and would be a third of this function's time.
    return list(map(tuple.__new__, repeat(Link), links))
