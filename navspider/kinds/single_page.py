"""Classifies and reads one page outside a crawl: the work behind `navspider.extract`."""

from typing import Any

from w3lib.encoding import html_to_unicode

from navspider.kinds.product.fields import product_fields
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.urls import resolve

# Who calls `extract` often knows that the page is a product, so the classifier's doubt must not cost them its fields.
MIN_PRODUCT_PROBABILITY = 0.1


def read_page(html: str | bytes, url: str) -> dict[str, Any]:
    encoding, text = ("utf-8", html) if isinstance(html, str) else html_to_unicode(None, bytes(html))
    page = Page(text, _address(url or ""), encoding=encoding)
    if not len(page.root):
        return {"page_type": "other"}
    judged = page_type(page)
    if judged.kind == "thread":
        from navspider.kinds.thread.fields import thread_fields

        return {"page_type": "thread", **thread_fields(page)}
    probability = judged.probabilities["product"]
    if probability < MIN_PRODUCT_PROBABILITY:
        return {"page_type": judged.kind}
    fields = product_fields(page)
    if not fields["name"] and not fields["price"]:
        return {"page_type": "other" if judged.kind == "product" else judged.kind}
    return {"page_type": judged.kind, **fields, "probability": round(probability, 3)}


def _address(url: str) -> str:
    """Empty for what is no web address: relative links then stay unresolved, rather than lead to an invented host."""
    return resolve(url, url) or (None if "://" in url else resolve(f"https://{url}", "")) or ""
