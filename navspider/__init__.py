"""A crawler that learns how a site is laid out and goes straight to the wanted pages."""

from typing import Any

__all__ = ["extract"]


def extract(html: str | bytes, url: str) -> dict[str, Any]:
    """Classifies and reads one page, with no crawl and no network.

    The result has `page_type` (`product`, `category`, `thread`, `board` or `other`), and the fields of a product or a
    thread if the page is one. An empty, binary or broken page is `other`.
    """
    # Imported here, so that the settings and the command start without the parsers and models.
    from navspider.kinds.single_page import read_page

    return read_page(html, url)
