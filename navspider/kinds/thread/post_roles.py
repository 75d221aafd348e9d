"""What an element of a forum page is for, going by the names that its makers gave it."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from navspider.page import Node
from navspider.words import words

# Bits, because an enum.Flag costs a microsecond for each test.
BODY, AUTHOR, DATE, EXTRA, PROFILE, ASIDE, QUOTE = (1 << bit for bit in range(7))
_LISTS = ("post_body", "post_author", "post_date", "post_extra", "post_profile", "post_aside", "post_quote")

UNREAD_TAGS = frozenset(
    {"script", "style", "template", "svg", "button", "select", "textarea", "label", "iframe", "head", "nav"}
)
INLINE_TAGS = frozenset(
    "a abbr b bdi big cite code del em font i img ins kbd mark q s small span strong sub sup time tt u wbr".split()  # noqa: SIM905
)

_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DIGITS = re.compile(r"\d+")
# Classes that tell a state, or a script what to do: `has-signature` is no signature.
_STATE = re.compile(r"(?:has|is|no|with|js|can)(?:[-_A-Z]|$)|.*--|(?:odd|even|alt|first|last|row|bg|clearfix)\d*$")


@cache
def _bits_by_word() -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, name in enumerate(_LISTS):
        for word in words(name):
            bits[word] = bits.get(word, 0) | 1 << bit
    return bits


@lru_cache(maxsize=10_000)
def roles_named(names: str) -> int:
    bits, roles = _bits_by_word(), 0
    for name in names.split():
        if not _STATE.match(name):
            parts = [part.lower() for part in _PARTS.findall(name)]
            for part in (*parts, *map("".join, pairwise(parts))):
                roles |= bits.get(part, 0)
    return roles


def roles_of(node: Node) -> int:
    roles = roles_named(classes) if (classes := node.get(b"class")) else 0
    if name := node.get(b"id"):
        roles |= roles_named(name.rstrip("0123456789"))
    if name := node.get(b"itemprop"):
        roles |= roles_named(name)
    return roles


@lru_cache(maxsize=10_000)
def _first_name(classes: str) -> str:
    return next((_DIGITS.sub("", name) for name in classes.split() if not _STATE.match(name)), "")


def name_of(node: Node) -> str:
    """What the element is called in every post: its first class, else its id, without numbers."""
    if (classes := node.get(b"class")) and (name := _first_name(classes)):
        return name
    return _DIGITS.sub("", own_id) if (own_id := node.get(b"id")) else ""


def is_quote(node: Node) -> bool:
    """Some forums put each whole post into a <blockquote>, and name it so."""
    roles = roles_named(name_of(node))
    return bool(roles & QUOTE) or (node.tag == "blockquote" and not roles & (BODY | EXTRA))
