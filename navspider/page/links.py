"""A page's links."""

from itertools import islice
from typing import NamedTuple

from navspider.page.tree import Node, text_of
from navspider.page.urls import resolve

# An HTML site map of a large shop stays below this.
MAX_LINKS = 50_000


class Link(NamedTuple):
    url: str
    node: Node

    @property
    def text(self) -> str:
        return text_of(self.node)


def find_links(root: Node, base: str, encoding: str) -> list[Link]:
    links = []
    for node in islice(root.iter("a", "area", "frame"), MAX_LINKS):
        href = node.get("href") or (node.get("src") if node.tag == "frame" else None)
        if href and href[0] != "#" and (url := resolve(base, href, encoding)):
            links.append(Link(url, node))
    return links
