"""A page's links."""

from itertools import islice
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
            links.append(Link(url, node))
    return links
