"""The kinds of target, by name. Each is imported only by a crawl that wants it."""

from pkgutil import resolve_name

from navspider.kinds.target import Target

KINDS = {
    "product": "navspider.kinds.product.target:ProductTarget",
    "thread": "navspider.kinds.thread.target:ThreadTarget",
    "page": "navspider.kinds.page.target:PageTarget",
    "examples": "navspider.kinds.examples.target:ExamplesTarget",
}


def target_class(name: str) -> type[Target]:
    kind: type[Target] = resolve_name(KINDS[name])
    return kind
