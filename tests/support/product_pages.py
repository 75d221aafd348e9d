"""Small product pages for the extraction tests."""

import json
from typing import Any

from navspider.kinds.product.fields import product_fields
from navspider.page import Page

NAME = "Trail Kettle"
URL = "https://hearth.example/products/trail-kettle"
BUY = "<button>Add to cart</button>"


def product_html(body: str = "", *, head: str = "", before: str = "", after: str = "", lang: str = "en") -> str:
    return f"""<html lang="{lang}"><head><title>{NAME} | Hearth</title>{head}</head><body>{before}
        <main><div class="product"><h1>{NAME}</h1>{body}</div>{after}</main></body></html>"""


def fields_of(body: str = "", *, url: str = URL, locale: str | None = None, **parts: str) -> dict[str, Any]:
    return product_fields(Page(product_html(body, **parts), url), locale)


def json_ld(*things: object) -> str:
    return "".join(f'<script type="application/ld+json">{json.dumps(thing)}</script>' for thing in things)


def product(name: str = NAME, **properties: object) -> dict[str, object]:
    return {"@context": "https://schema.org", "@type": "Product", "name": name, **properties}


def offer(price: object, **properties: object) -> dict[str, object]:
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", **properties}


def cards(*contents: str) -> str:
    """Teasers for other products, with no class that gives them away."""
    boxes = (
        f'<li><a href="/products/other-{number}"><img src="/{number}.jpg">Other {number}</a>{content}</li>'
        for number, content in enumerate(contents)
    )
    return f"<ul>{''.join(boxes)}</ul>"
