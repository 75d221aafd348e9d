"""A product's own text: whole, and without its caption or what the shop says of itself."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import islice

from navspider.kinds.product.candidates import Candidate, ranked, weigh
from navspider.kinds.product.declared import main_product, text
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.name import product_name
from navspider.kinds.product.sections import (
    MAX_CAPTION,
    caption_kind,
    is_on_delivery,
    is_shop_talk,
    roles_of,
    sections_of,
)
from navspider.kinds.product.similarity import share_in, tidy
from navspider.kinds.product.titles import is_shop_name
from navspider.page import Node, Page, per_page, text_of
from navspider.page.phrases import fold, phrases
from navspider.page.tree import lineage, raw_text
from navspider.page.urls import site_of

WEIGHTS = {
    "declared": 2.0,
    "in_meta": 0.5,
    "marked": 1.2,
    "captioned": 1.0,
    "holds_stated_text": 1.0,
    "near_title": 0.5,
    "length": 6.0,
    "cut_short": -1.5,
    "unlike_declared": -1.0,
    "mostly_links": -7.0,
    "on_delivery": -1.5,
    "not_about_product": -7.0,
}
# A text of this length gets half of the weight of length.
HALF_LENGTH = 300
# A stated text is on the page if its start is: markup and META tags often cut it short.
START = 30
# Markup that cuts a text short keeps 500 characters at most.
SURELY_WHOLE = 520
OPENING = 80
# What is shorter is a unit or a label.
MIN_LENGTH = 8
MAX_BOXES = 6
# A caption or a paragraph is at most this many levels below the box that it belongs to.
BOX_LEVELS = 4
LINES_AFTER = 400
# A summary that is not on the page must have this share of the name's words. A shop's slogan has next to none.
MIN_NAME_SHARE = 0.3
_TAG = re.compile(r"<(script|style)\b[^<>]*>[^<]*</\1>|</?[a-zA-Z][^<>]*>")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary")
_CONTROLS = ("script", "style", "template", "noscript", "button", "select", "textarea", "nav", "iframe")
_INLINE = frozenset({"b", "strong", "i", "em", "u", "span", "font", "a", "sup", "sub", "small"})


def declared_description(page: Page) -> str:
    return tidy(_TAG.sub(" ", text(main_product(page), "description") or ""))


@per_page
def description_candidates(page: Page) -> list[Candidate[str]]:
    declared = declared_description(page)
    summary = tidy(unescape(page.meta.get("og:description") or page.meta.get("description") or ""))
    stated = {"markup": _without_caption(declared), "meta": _without_caption(summary)}
    starts = [each[:START] for each in stated.values() if len(each) >= START]
    is_whole = len(declared) > SURELY_WHOLE and not declared.endswith(("...", "…"))
    found = [] if is_whole else list(_shown(page, starts, len(declared) >= OPENING))
    for source, value in stated.items():
        if value and (source == "markup" or not declared):
            is_own = len(value) >= MIN_LENGTH and value not in (
                product_name(page),
                page.meta.get("og:site_name"),
                page.title,
            )
            is_own = is_own and not (len(value) <= OPENING and is_shop_name(page, value))
            is_own = is_own and (source == "markup" or _is_about_product(page, value))
            signs = {"declared": source == "markup", "in_meta": source == "meta", "not_about_product": not is_own}
            start = value.rstrip(". …")
            signs["cut_short"] = any(start in each.value and len(each.value) > len(value) for each in found)
            found.append(Candidate(value, source, weigh(WEIGHTS, length=_length(value), **signs)))
    return _with_introduction(ranked(found), declared)


def _with_introduction(ranking: list[Candidate[str]], declared: str) -> list[Candidate[str]]:
    """Markup often declares only the short text beside the picture, which the long one below does not repeat."""
    shown = [each for each in ranking if each.source == "text"]
    is_shown = len(declared) >= START and any(declared in each.value for each in shown)
    if is_shown and ranking[0].source == "text" and declared[:START] not in ranking[0].value:
        ranking[0].value = f"{declared} {ranking[0].value}"
    return ranking


def _length(value: str) -> float:
    return len(value) / (len(value) + HALF_LENGTH)


def _is_about_product(page: Page, summary: str) -> bool:
    """One that is not on the page is written for search engines, and often advertises the shop."""
    if _line_with(page, summary[:START]) is not None:
        return True
    name, shop = product_name(page) or "", page.meta.get("og:site_name") or site_of(page.url).partition(".")[0]
    if shop.lower() in summary.replace(name, "").lower() or is_on_delivery(summary):
        return False
    is_for_sharing = "product" in page.meta.get("og:type", "") and "og:description" in page.meta
    return is_for_sharing or share_in(name, summary) >= MIN_NAME_SHARE


def _marked(page: Page, nodes: list[Node]) -> dict[Node, str]:
    boxes = (node for node in nodes[: 4 * MAX_BOXES] if node.tag not in ("a", "button", "meta", "input", "body"))
    own = (node for node in boxes if node not in focus_of(page).around_title and _is_own(page, node))
    return dict.fromkeys(islice(own, MAX_BOXES), "marked")


def _shown(page: Page, starts: list[str], is_declared: bool) -> Iterator[Candidate[str]]:
    focus, sections = focus_of(page), sections_of(page)
    boxes = _marked(page, sections.classed("description"))
    if all(len(raw_text(box).strip()) < HALF_LENGTH for box in boxes):
        boxes |= _marked(page, sections.identified("description"))
    # A box around a marked one adds tabs and captions; one around several joins them.
    for outer in list(boxes):
        inner = [box for box in boxes if outer in box.iterancestors()]
        if inner and max(len(raw_text(box).strip()) for box in inner) > len("".join(raw_text(outer).split())) / 2:
            del boxes[outer]
    boxes = boxes or dict.fromkeys(_under_captions(page), "captioned")
    for start in starts[:1]:
        node = _line_with(page, start)
        if node is not None and boxes.keys().isdisjoint((node, *node.iterancestors())):
            boxes[_paragraphs_around(page, node)] = "holds_stated_text"
    for node, sign in boxes.items():
        if node not in focus.around_title and (value := _own_text(page, node)):
            signs = {"holds_stated_text": any(start in value for start in starts), sign: True}
            is_apart = is_declared and not signs["holds_stated_text"]
            signs["unlike_declared"] = is_apart and share_in(product_name(page) or "", value) < MIN_NAME_SHARE
            signs["on_delivery"] = is_on_delivery(value[:OPENING])
            signs["mostly_links"] = 2 * sum(len(raw_text(link).strip()) for link in node.iter("a")) > len(value)
            near = focus.nearness(focus.shown.position(node))
            yield Candidate(value, "text", weigh(WEIGHTS, near_title=near, length=_length(value), **signs), node)


def _is_own(page: Page, node: Node) -> bool:
    focus = focus_of(page)
    return node is not focus.title and "aside" not in sections_of(page).around(node) and not focus.is_elsewhere(node)


def _line_with(page: Page, start: str) -> Node | None:
    """The element in the product's part of the page whose text has that."""
    focus = focus_of(page)
    at = focus.shown.text.find(start, focus.shown.offset(focus.line + (focus.title is not None)))
    node = focus.shown.nodes[focus.shown.line_at(at)] if at >= 0 else None
    return node if node is not None and start not in (product_name(page) or "") and _is_own(page, node) else None


def _paragraphs_around(page: Page, node: Node) -> Node:
    """A paragraph's box, unless that is the buy box."""
    focus = focus_of(page)
    for box in lineage(node, BOX_LEVELS):
        if box in focus.around_title or next(box.iter("input", "select", "form"), None) is not None:
            break
        node = box
        if box.tag not in _INLINE and box.tag not in ("p", "li", "ul", *_HEADINGS):
            break
    return node


def _under_captions(page: Page) -> Iterator[Node]:
    """What follows a heading such as "Description", or the panel that such a tab opens."""
    focus = focus_of(page)
    lines = enumerate(focus.shown.lines[focus.line : focus.line + LINES_AFTER], focus.line)
    captions = (focus.shown.nodes[number] for number, line in lines if caption_kind(line) == "description")
    for caption in islice(captions, 2):
        for node in lineage(caption, BOX_LEVELS) if _is_own(page, caption) else ():
            panel = node.get("aria-controls") or node.get("href", "").partition("#")[2]
            if panel:
                yield from page.root.xpath("descendant::*[@id=$name][1]", name=panel)
            elif node.tag in ("li", "a", "tr") or node in focus.around_title:
                pass
            elif (following := node.getnext()) is None:
                continue
            elif len(text_of(following)) > MAX_CAPTION:
                yield _paragraphs_around(page, following)
            break


def _own_text(page: Page, box: Node) -> str:
    """Without controls, tabs, and the sections on delivery and the like."""
    pieces: list[str] = []
    waiting: list[Node | str | None] = [box]
    while waiting:
        node = waiting.pop()
        if node is None or isinstance(node, str):
            pieces.append(node or "")
        elif (tag := node.tag) not in _CONTROLS and "aside" not in roles_of(node) and not _is_control(node):
            gap = "" if tag in _INLINE and tag != "span" else " "
            waiting.append(gap)
            if len(node):
                waiting += reversed(list(_parts_of(node)))
            pieces += (gap, node.text or "")
    value = _without_caption(" ".join("".join(pieces).split()))
    return "" if len(value) < MIN_LENGTH or value == product_name(page) or not any(map(str.isalpha, value)) else value


def _parts_of(node: Node) -> Iterator[Node | str | None]:
    is_skipping = False
    for child in node:
        if child.tag in _HEADINGS:
            heading = text_of(child)
            is_skipping = len(heading) <= MAX_CAPTION and is_shop_talk(heading)
            if caption_kind(heading):
                yield None if is_skipping else child.tail
                continue
        if not is_skipping:
            yield child
            yield child.tail


def _is_control(node: Node) -> bool:
    """A tab, a "read more", or a row of links such as "Tags:"."""
    if node.tag == "p":
        return bool(len(node) and node[0].tag == "a" and caption_kind((node.text or "").strip()) == "aside")
    if node.tag != "a":
        if not len(node) and caption_kind((node.text or "").strip()) == "more":
            return node.tag not in ("b", "strong", "i", "em")
        return node.tag in ("ul", "div") and node.get(b"role") == "tablist"
    return node.get("href", "").startswith(("#", "javascript:")) or caption_kind(text_of(node)) == "more"


def _without_caption(value: str) -> str:
    """`Description Boils fast` loses its first word, and `Details are stitched by hand` does not."""
    caption = phrases("product_captions").leading(fold(value[: MAX_CAPTION + 1]))
    if not caption or caption.kind != "description":
        return value
    rest = value[caption.end :].lstrip()
    is_apart = not rest[:1].islower() and not rest.startswith((",", "&"))
    return rest.lstrip(":：-– ") if is_apart else value
