"""A page's own content: what is left without its menus, header and footer."""

from typing import NamedTuple

from lxml import etree

from navspider.page.page import Page, per_page
from navspider.page.tree import Node, text_of

_FRAME = frozenset({"nav", "aside", "footer", "script", "style", "template", "select", "svg"})


class Content(NamedTuple):
    pieces: list[str]  # in reading order
    prose: list[str]  # the pieces that are not the label of a link
    images: list[str]


@per_page
def main_of(page: Page) -> Node:
    """The `<main>` element where a page has one that is filled, else the body."""
    return next((node for node in page.tagged_in_body("main") if len(node)), page.body)


@per_page
def content_of(page: Page) -> Content:
    main = main_of(page)
    content = Content([], [], [])
    open_links: list[Node] = []
    walk = etree.iterwalk(main, events=("start", "end"))
    for event, node in walk:
        if event == "end":
            if open_links and node is open_links[-1]:
                open_links.pop()
            text = None if node is main else node.tail
        elif (tag := node.tag) in _FRAME or (tag == "header" and _heads_the_site(node)):
            walk.skip_subtree()
            continue
        else:
            text = node.text
            if tag == "a" and node.get(b"href") is not None:
                open_links.append(node)
            elif tag == "img":
                content.images.append(node.get(b"src", "").partition("?")[0])
        if text and not text.isspace():
            content.pieces.append(piece := " ".join(text.split()))
            if not open_links:
                content.prose.append(piece)
    return content


@per_page
def content_text(page: Page) -> str:
    """All of the page's text where it has nothing but a frame."""
    return " ".join(content_of(page).pieces) or page.text


@per_page
def heading_of(page: Page) -> str:
    """The first `h1` that is not the site's logo, or an empty string."""
    for root in (main_of(page), page.body):
        for node in root.iter("h1"):
            if (text := text_of(node)) and not is_logo(page, node):
                return text
    return ""


def _heads_the_site(header: Node) -> bool:
    return next(header.iterancestors("main", "article", "section"), None) is None


def is_logo(page: Page, heading: Node) -> bool:
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    home = page.resolve("/")
    return any(link.get("href") and page.resolve(link.get("href", "")) == home for link in links)
