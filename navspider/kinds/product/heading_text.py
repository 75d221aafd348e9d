"""The name in a heading, which may also hold a badge, a price, a code or a slogan."""

import re
from collections.abc import Iterator

from navspider.kinds.product.hints import hints_of
from navspider.kinds.product.similarity import share_in, tidy, word_set
from navspider.kinds.product.titles import declared_name, is_shop_name, slug, titles
from navspider.page import Node, Page, per_page, text_of
from navspider.page.phrases import fold, phrases
from navspider.words import words

MAX_NAME_LENGTH = 300
INLINE = frozenset({"span", "b", "strong", "i", "em", "a", "font", "small", "sup", "sub", "bdi", "u"})
_UNSPACED = INLINE - {"span", "a", "small"}
_ASIDES = frozenset({"hidden", "unseen", "price", "sku", "badge", "review", "subtitle"})
_CODE_AFTER_LABEL = re.compile(r"[ .:#]+\S*\d\S*")


@per_page
def heading_text(page: Page, node: Node) -> str:
    declared = declared_name(page)
    pieces = list(_pieces(node, levels=6))
    whole = tidy("".join(pieces)[: 10 * MAX_NAME_LENGTH]) or text_of(node)
    if whole == declared or whole in titles(page):
        return whole
    parts = list(filter(None, map(tidy, pieces[:MAX_NAME_LENGTH])))
    if len(parts) > 1 and (parts[1].startswith(parts[0] + " ") or _is_badge(page, parts[0])):
        whole = whole.removeprefix(parts[0]).strip()
    if len(parts) > 1 and parts[-1][0] in "/>»›" and (last := parts[-1][1:].strip()) in titles(page):
        return last  # the heading is a breadcrumb trail
    if len(parts) > 1 and (is_shop_name(page, parts[-1]) or _is_labelled_code(parts[-1])):
        whole = whole.removesuffix(parts[-1]).strip(" |-–")
    if not declared or declared not in whole:
        return _without_verb(page, whole)
    before, _, after = whole.partition(declared)
    if _is_buy_verb(f"{before} {after}") or "unseen" in hints_of(node):
        return declared
    return before + declared if declared in parts and share_in(after, " ".join(titles(page))) < 0.5 else whole


def is_marked_as_name(node: Node) -> bool:
    return node.get("itemprop") == "name" or "name" in hints_of(node)


def _pieces(node: Node, levels: int) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        named = _ASIDES.isdisjoint(hints_of(child)) or is_marked_as_name(child)
        if named and levels and child.tag not in ("script", "style", "button", "svg"):
            gap = "" if child.tag in _UNSPACED else " "
            yield from (gap, *_pieces(child, levels - 1), gap)
        yield child.tail or ""


def _is_badge(page: Page, first: str) -> bool:
    """Whether the heading's first part is a word such as "New", which the titles lack."""
    return first.lower().strip("!: ") in words("name_badges") and not share_in(first, " ".join(titles(page)))


def _is_labelled_code(part: str) -> bool:
    part = part.strip("()[] ")
    label = phrases("field_labels").leading(fold(part))
    if label is None or label.kind not in ("sku", "item", "code", "gtin"):
        return False
    return bool(_CODE_AFTER_LABEL.fullmatch(part, label.end))


def _without_verb(page: Page, whole: str) -> str:
    """`Buy Trail Kettle` names the kettle, if the URL or the titles show that the verb is no part of the name."""
    first, _, rest = whole.partition(" ")
    if not rest or not _is_buy_verb(first):
        return whole
    repeats = [other for other in (slug(page), *titles(page)) if share_in(rest, other) > 0.5]
    return rest if repeats and not share_in(first, repeats[0]) else whole


def _is_buy_verb(text: str) -> bool:
    return len(word_set(text)) == 1 and "verb" in phrases("buy_labels").kinds(fold(text))
