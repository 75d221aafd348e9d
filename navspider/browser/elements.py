"""What an element is for and what it holds, as far as plain HTML tells."""

import re
from functools import cache, lru_cache
from itertools import islice, pairwise

from navspider.page import Node
from navspider.page.tree import lineage
from navspider.words import words

FRAME = ("header", "footer", "nav", "aside", "template", "dialog")
# "Loading products, please wait..."
MAX_PLACEHOLDER_TEXT = 40

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_CONTENT = ("a", "img", "input", "select", "textarea", "button", "iframe", "video")
_WAITING = re.compile(r"[\W0]*|.*(?:loading|wait|laden|lädt|charg|carg|carreg|caric|загруз|加载|\.\.\.|…|\{\{).*", re.I)


@cache
def words_of(name: str, kind: str) -> frozenset[str]:
    entries = (line.partition(":") for line in words(name))
    return frozenset(word.strip() for key, _, rest in entries if key == kind for word in rest.split(";"))


def roles_of(node: Node) -> frozenset[str]:
    """Of `listing`, `price`, `more` and `aside`, by its id and classes."""
    return _roles(node.get(b"id"), node.get(b"class"))


@lru_cache(maxsize=20_000)
def _roles(identifier: str | None, classes: str | None) -> frozenset[str]:
    parts = [part.lower() for part in _WORD.findall(f"{identifier or ''} {classes or ''}")]
    found = {*parts, *map("".join, pairwise(parts))}  # `load-more` and `loadMore` both hold `loadmore`
    if identifier in words_of("render_names", "mount"):
        return frozenset(["listing"])
    return frozenset(role for role in ("listing", "price", "more", "aside") if found & words_of("render_names", role))


def is_placeholder(node: Node) -> bool:
    if next(node.iter(*_CONTENT), None) is not None:
        return False
    text = "".join(islice(node.itertext(), 30)).strip()
    return len(text) <= MAX_PLACEHOLDER_TEXT and bool(_WAITING.fullmatch(text))


def is_addressable(node: Node) -> bool:
    """A script needs a handle on what it fills."""
    return any(name == "id" or name.startswith("data-") for name in node.attrib)


def is_in_frame(node: Node) -> bool:
    return next(node.iterancestors(*FRAME), None) is not None


def is_aside(node: Node) -> bool:
    """Wrappers of the whole page have names like `has-sidebar`, so only the nearest ancestors' names count."""
    near = (one for one in lineage(node, 3) if one.tag not in ("body", "main"))
    return is_in_frame(node) or any("aside" in roles_of(one) or one.get("hidden") is not None for one in near)


def is_link(node: Node) -> bool:
    return not (node.get("href") or "#").startswith(("#", "javascript:"))


def has_link(node: Node) -> bool:
    return any(map(is_link, node.iter("a")))
