"""A page's links."""

from itertools import islice, repeat
from typing import NamedTuple

from navspider.page.tree import Node, text_of
from navspider.page.urls import FROM_ROOT, resolve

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
    links, hrefs, skipped = [], [], known or ()
    for node in islice(root.iter("a", "area", "frame"), MAX_LINKS):
        href = node.get(b"href") or (node.get("src") if node.tag == "frame" else None)
        if href and href not in skipped and href[0] != "#":
            hrefs.append(href)
            if url := resolve(base, href, encoding):
                links.append((url, node))
    if known is not None:
        known.update([href for href in hrefs if href.startswith(FROM_ROOT)])
    # Link() is written in Python, and would be a third of this function's time.
    return list(map(tuple.__new__, repeat(Link), links))
