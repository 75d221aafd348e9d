"""A product's specifications, as names and values: from markup, tables, definition lists and labelled lines."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise

from navspider.kinds.product.declared import main_product, text, values
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.name import product_name
from navspider.kinds.product.price_unit import UNIT_CODES
from navspider.kinds.product.sections import MAX_CAPTION, caption_kind, is_on_delivery, is_shop_talk, sections_of
from navspider.kinds.product.variants import variants
from navspider.page import Node, Page, per_page, text_of
from navspider.page.money import read_money
from navspider.page.tree import lineage

Pair = tuple[str, str]
Cells = tuple[Node, Node]

MAX_ATTRIBUTES = 200
MAX_NAME, MAX_VALUE = 60, 300
# Before a colon, more words than this are a sentence.
MAX_LABEL_WORDS = 4
MAX_LABELLED_VALUE = 120
MAX_BOXES = 30
MAX_COLONS = 150
LINES_BEFORE, LINES_AFTER = 20, 600
# Outside a marked section, labelled lines count this close to the title, or as the items of a list.
BUY_BOX_LINES = 30
_SECTIONS = ("description", "specifications")
_MEASURES = ("weight", "width", "height", "depth")
_PROPERTIES = ("color", "material", "pattern", "size", *_MEASURES)
_COLON = re.compile(r"[:：](?<!\d:(?=\d))(?!//)")
# The first column of a size chart or a price scale, or a numbered step.
_NO_NAME = re.compile(
    r"[\W\d]*|\(.*|\d+[ .,].*|\w+ \d|\d?X{0,4}[SML](?:\W.*)?|(?:EU|UK|US) ?[\d.,]+|\d+ ?[-–+].*", re.I
)
# An unfilled template, a rating, a link, opening hours, a telephone number, an e-mail address or another label.
_NO_VALUE = re.compile(r"[{$]\{|★|://|\d:\d\d ?(?:[ap]m)? ?[-–] ?\d\d?:\d\d|^\+\d[\d ()-]{8}|\w@\w+\.\w|^\W*$|:$")
_MAYBE_MONEY = re.compile(r"[$€£¥₽₫₹円]|\d[.,]\d\d\b")
_FIELDS = ("select", "input", "button", "textarea", "table", "dl")
_INLINE = frozenset({"b", "strong", "i", "em", "u", "span", "font", "a", "label"})


@per_page
def attributes(page: Page) -> dict[str, str]:
    """What the shopper sees comes first. A name keeps its first value."""
    found: dict[str, Pair] = {}
    # The size that happens to be chosen, and its code, are not the product's.
    versions = variants(page) if len(variants(page)) > 1 else []
    of_each = [{each.sku, *each.options.values()} for each in versions]
    varying = set.union(*of_each) - set.intersection(*of_each) if of_each else set()
    for source in (_in_boxes(page), _kept(_labelled(page)), _kept(_declared(page))):
        for name, value in islice(source, MAX_ATTRIBUTES):
            if value not in varying:
                found.setdefault(name.casefold(), (name, value))
    return dict(islice(found.values(), MAX_ATTRIBUTES))


def _kept(pairs: Iterable[Pair]) -> Iterator[Pair]:
    return ((name, value) for label, said in pairs if (name := _name(label)) and (value := _value(said)))


@lru_cache(maxsize=2_000)
def _name(label: str) -> str:
    name = label.strip(" :：•·*-–+")
    if len(name) > MAX_NAME or _NO_NAME.fullmatch(name) or name.endswith("?") or "{" in name or ": " in name:
        return ""
    return "" if is_shop_talk(name) or caption_kind(name) == "description" else name


def _value(said: str) -> str:
    return _short_value(said) if len(said) <= MAX_VALUE else ""


@lru_cache(maxsize=2_000)
def _short_value(said: str) -> str:
    value = said.replace(" , ", ", ").strip(" |,;")
    if _NO_VALUE.search(value) or caption_kind(value) in ("unknown", "more") or is_on_delivery(value):
        return ""
    money = read_money(value) if _MAYBE_MONEY.search(value) else None
    return "" if money and money.sign else value


def _declared(page: Page) -> Iterator[Pair]:
    product = main_product(page)
    named = [(text(each, "name"), each) for each in values(product, "additionalProperty") if isinstance(each, dict)]
    for name in filter(product.__contains__, _PROPERTIES):
        named += [(name, each if isinstance(each, dict) else {"value": each}) for each in values(product, name)[:1]]
    for label, thing in named:
        parts = (text({"value": part}, "value") for part in values(thing, "value"))
        if label and (value := ", ".join(filter(None, parts))):
            unit = text(thing, "unitText") or UNIT_CODES.get(text(thing, "unitCode") or "")
            if unit or label not in _MEASURES or any(map(str.isalpha, value)):
                yield label, f"{value} {unit}" if unit else value


def _in_boxes(page: Page) -> Iterator[Pair]:
    focus, sections = focus_of(page), sections_of(page)
    for box in page.tagged_in_body("table", "dl")[: 10 * MAX_BOXES]:
        if box not in focus.around_title and (cells := list(_definitions(box) if box.tag == "dl" else _rows(box))):
            pairs = list(_kept(_texts(cells))) if _is_own(page, box) and _is_in_place(page, box) else []
            # Where most rows are about something else, so is the rest.
            yield from pairs if 2 * len(pairs) >= len(cells) else ()
    seen: set[Node] = set()
    for box in sections.classed("specifications")[: 10 * MAX_BOXES]:
        if box not in seen and box not in focus.around_title:
            seen.update(box.iter())
            if (cells := list(_two_part_rows(box))) and _is_own(page, box):
                yield from _kept(_texts(cell for cell in cells if "aside" not in sections.around(cell[0])))


def _is_own(page: Page, node: Node) -> bool:
    focus = focus_of(page)
    is_aside = "aside" in sections_of(page).around(node)
    return not is_aside and focus.hints(node).isdisjoint(("choice", "aside")) and not focus.is_elsewhere(node)


def _is_in_place(page: Page, box: Node) -> bool:
    """Not above the product, nor under a caption such as "Delivery"."""
    focus = focus_of(page)
    first = next((node for node in box.iter() if node.text and not node.text.isspace()), box)
    line = focus.shown.position(first)
    before = focus.shown.lines[line - 1] if line else ""
    is_captioned = len(before) <= MAX_CAPTION and focus.shown.nodes[line - 1].tag in ("h2", "h3", "h4", "h5", "summary")
    return line >= focus.line - LINES_BEFORE and not (is_captioned and is_shop_talk(before))


def _rows(table: Node) -> Iterator[Cells]:
    """A table with more columns compares sizes or models, unless names and values take turns in it."""
    rows = [row for part in (table, *table.iterchildren("tbody")) for row in part.iterchildren("tr")]
    for row in rows[:MAX_ATTRIBUTES]:
        tags = [cell.tag for cell in row]
        if "td" in tags and (len(tags) == 2 or tags == ["th", "td", "th", "td"]):
            yield from zip(row[::2], row[1::2], strict=True)
        elif len(tags) == 3 and text_of(row[1]) in ("", ":"):
            yield row[0], row[2]


def _definitions(box: Node) -> Iterator[Cells]:
    parts = (part for child in box for part in (child if child.tag == "div" else [child]))
    return (pair for pair in pairwise(parts) if (pair[0].tag, pair[1].tag) == ("dt", "dd"))


def _two_part_rows(box: Node) -> Iterator[Cells]:
    """Tables that are made of other elements: rows that are alike, each of a name and a value."""
    for row in box.iter("li", "div", "p"):
        if len(row) == 2 and row[0].tag not in ("dt", "h2", "h3", "h4", "li") and not (row.text or "").strip():
            twins = (twin for twin in (row.getprevious(), row.getnext()) if twin is not None)
            is_row = any(len(twin) == 2 and twin[0].get("class") == row[0].get("class") for twin in twins)
            if is_row and not (row[0].tail or "").strip(" :\n\t") and sum(map(_has_text, row[0].iter())) == 1:
                yield row[0], row[1]


def _has_text(node: Node) -> bool:
    return bool(node.text and node.text.strip(" :\n\t\r"))


def _texts(cells: Iterable[Cells]) -> Iterator[Pair]:
    plain = (pair for pair in cells if not len(pair[1]) or next(pair[1].iter(*_FIELDS), None) is None)
    return ((text_of(name), text_of(value)) for name, value in plain)


def _labelled(page: Page) -> Iterator[Pair]:
    """`Material: oak`, in one text node or in neighbouring ones."""
    focus, sections = focus_of(page), sections_of(page)
    shown = focus.shown
    following = enumerate(shown.lines[focus.line + 1 : focus.line + LINES_AFTER], focus.line + 1)
    lines = {number: line for number, line in following if ":" in line or "：" in line}
    for line, said in islice(lines.items(), MAX_COLONS):
        name, *rest = _COLON.split(said, maxsplit=1)
        first = line if name.strip() else line - 1
        name, node = name.strip() or shown.lines[first], shown.nodes[first]
        if not rest or len(name) > MAX_CAPTION or name.count(" ") >= MAX_LABEL_WORDS or not _name(name):
            continue
        is_listed = node.tag == "li" and (line - 1 in lines or line + 1 in lines)
        if node.tag not in ("a", "th", "dt", "button") and (
            is_listed or line - focus.line <= BUY_BOX_LINES or not sections.around(node).isdisjoint(_SECTIONS)
        ):
            value = rest[0].strip() or ("" if line + 1 in lines else _value_after(page, line))
            if value and len(value) <= MAX_LABELLED_VALUE and ": " not in value and _is_own(page, node):
                is_chooser = "variant" in focus.hints(node) and "specifications" not in sections.around(node)
                yield from () if is_chooser or name in (product_name(page) or "").split(":")[:-1] else [(name, value)]


def _value_after(page: Page, line: int) -> str:
    """The rest of the label's paragraph or list item, up to the next label."""
    shown = focus_of(page).shown
    row = next((node for node in lineage(shown.nodes[line], 4) if node.tag not in _INLINE), None)
    if row is None or row in focus_of(page).around_title or next(row.iter(*_FIELDS), None) is not None:
        return ""
    pieces = []
    for node, piece in zip(shown.nodes[line + 1 : line + 8], shown.lines[line + 1 : line + 8], strict=False):
        if next((part for part in lineage(node, 4) if part.tag not in _INLINE), None) is not row or ":" in piece:
            break
        pieces.append(piece)
    return " ".join(pieces if row.find("br") is None else pieces[:1])
