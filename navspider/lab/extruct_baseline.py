"""What a spider gets from structured data alone, the usual way: extruct, and the first product that it finds."""

from typing import Any

from price_parser import Price

from navspider.page.structured import listed, term, types_of


def extruct_fields(html: str, url: str) -> dict[str, Any]:
    import extruct

    syntaxes = ["json-ld", "microdata", "opengraph"]
    data = extruct.extract(html.encode("utf-8", "replace"), url, syntaxes=syntaxes, uniform=True, errors="ignore")
    top = [*data.get("json-ld", []), *data.get("microdata", [])]
    things = [part for thing in top if isinstance(thing, dict) for part in (thing, *listed(thing.get("@graph")))]
    product = next((thing for thing in things if "product" in types_of(thing)), {})
    offer = next((offer for offer in listed(product.get("offers")) if isinstance(offer, dict)), {})
    graph: dict[str, Any] = next(iter(data.get("opengraph", [])), {})

    def first(*written: object) -> str | None:
        return next((str(value) for each in written for value in listed(each) if value), None)

    price = first(*map(offer.get, ("price", "lowPrice")), *map(graph.get, ("product:price:amount", "og:price:amount")))
    amount = Price.fromstring(price).amount
    state = term(
        first(offer.get("availability"), graph.get("product:availability"), graph.get("og:availability")) or ""
    )
    return {
        "name": first(product.get("name"), graph.get("og:title")),
        "price": None if amount is None else str(amount),
        "currency": first(offer.get("priceCurrency"), *map(graph.get, ("product:price:currency", "og:price:currency"))),
        "sku": first(product.get("sku"), offer.get("sku")),
        "gtin": first(*map(product.get, ("gtin13", "gtin", "gtin12", "gtin14", "gtin8"))),
        "availability": {"outofstock": "OutOfStock", "soldout": "OutOfStock", "preorder": "PreOrder"}.get(
            state.replace(" ", "")
        ),
    }
