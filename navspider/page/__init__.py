"""One parsed page: its text, links, structured data and layout. It knows nothing of the network."""

from navspider.page.links import Link
from navspider.page.page import Page, per_page
from navspider.page.tree import Node, text_of

__all__ = ["Link", "Node", "Page", "per_page", "text_of"]
