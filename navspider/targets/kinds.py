"""The kinds of target, by name. Each is imported only by a crawl that wants it."""

from pkgutil import resolve_name

from navspider.targets.target import Target

KINDS = {
    "product": "navspider.targets.product:ProductTarget",
    "thread": "navspider.targets.thread:ThreadTarget",
    "page": "navspider.targets.page:PageTarget",
    "examples": "navspider.targets.examples:ExamplesTarget",
}


def target_class(name: str) -> type[Target]:
    kind: type[Target] = resolve_name(KINDS[name])
    return kind
