"""A page's own content: what is left without its menus, header and footer."""

from lxml import etree

from navspider.page import Node, Page, per_page, text_of

_FRAME = "ancestor::nav or ancestor::aside or ancestor::footer or ancestor::template or ancestor::select"
_SHOWN = f"descendant::text()[normalize-space()][not(parent::script or parent::style or {_FRAME})]"
_TEXT = etree.XPath(
    f"{_SHOWN}[not(ancestor::header) or ancestor::main or ancestor::article or ancestor::h1]", smart_strings=False
)


@per_page
def main_of(page: Page) -> Node:
    """The `<main>` element where a page has one that is filled, else the body."""
    return next((node for node in page.body.iter("main") if len(node)), page.body)


@per_page
def content_pieces(page: Page) -> list[str]:
    return [" ".join(piece.split()) for piece in _TEXT(main_of(page))]


@per_page
def content_text(page: Page) -> str:
    return " ".join(content_pieces(page)) or page.text


@per_page
def heading_of(page: Page) -> str:
    """The first `h1` that is not the site's logo, or an empty string."""
    for root in (main_of(page), page.body):
        for node in root.iter("h1"):
            if (text := text_of(node)) and not _is_logo(page, node):
                return text
    return ""


def _is_logo(page: Page, heading: Node) -> bool:
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    home = page.resolve("/")
    return any(link.get("href") and page.resolve(link.get("href", "")) == home for link in links)
