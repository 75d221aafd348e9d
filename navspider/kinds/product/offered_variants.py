"""Variants read from the buy form's drop-downs and radio groups, where the page has no data on them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any, NamedTuple

from lxml import etree

from navspider.kinds.product.controls import buy_controls
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.hints import hints_of
from navspider.kinds.product.similarity import tidy
from navspider.kinds.product.stock_notes import read_stock
from navspider.kinds.product.variants import Variant
from navspider.page import Node, Page, text_of
from navspider.page.money import read_money
from navspider.page.phrases import fold, fold_name, phrases

# Choosers stand between the title and the buy button, or within this many lines of that stretch.
MARGIN = 10
# "Please choose your size: *" fits; a sentence that mentions a size does not.
MAX_LABEL_LENGTH = 40
# More fields than this before the buy form is a questionnaire or a listing.
MAX_FIELDS = 300
_UNSEEN = frozenset({"hidden", "unseen"})
_TEXTS = etree.XPath("descendant::text()")
_NAMING = ("name", "id", "aria-label", "title", "data-option-name", "data-label")

# More combinations than this are a configurator's, not a list of goods.
MAX_VARIANTS = 250
MAX_CHOICE_LENGTH = 120
# What follows a choice: `L (+$2.00)`, `L - Sold out`, `L [Low stock]`, `L +2,00 €`.
_NOTE = re.compile(r"(?:\s*[(\[]\s*|\s+[-–—|]\s+|[:,]\s+)\+?|,?\s*\+(?=\s*\S{0,3}\s*\d)")


class Chooser(NamedTuple):
    option: str  # a kind of `words/option_names.txt`
    choices: tuple[str, ...]  # as written, perhaps with a price or a stock note


def _choosers(page: Page) -> list[Chooser]:
    """Only those that are named as an option: an unknown one may choose a warranty or a shop."""
    groups = _field_groups(page)
    controls = buy_controls(page) if groups else []
    if not controls:
        return []
    labels = {label.get("for", ""): label for label in page.tagged("label") if label.get("for")}
    found = (_chooser(page, group, labels) for group in groups if _is_in_buy_form(page, group[0], controls[0]))
    # A page may repeat its choosers for another width of screen.
    return list(dict.fromkeys(filter(None, found)))


def _field_groups(page: Page) -> list[list[Node]]:
    """Each drop-down alone, and the radio buttons of one name together."""
    groups: dict[Node | str, list[Node]] = {}
    for field in page.tagged("select", "input"):
        if field.tag == "select":
            groups[field] = [field]
        elif field.get("type") == "radio" and (name := field.get("name")):
            groups.setdefault(name, []).append(field)
    return list(groups.values())[:MAX_FIELDS]


def _is_in_buy_form(page: Page, field: Node, control: Node) -> bool:
    focus = focus_of(page)
    form = next(field.iterancestors("form"), None)
    # A form around the title may be the whole page's, so only the place tells.
    if form is None or form in focus.around_title or form not in control.iterancestors("form"):
        first, last = sorted((focus.line, focus.shown.position(control)))
        if not first - MARGIN <= focus.shown.position(field) <= last + MARGIN:
            return False
    return field.get("multiple") is None and not focus.is_elsewhere(field)


def _chooser(page: Page, group: list[Node], labels: dict[str, Node]) -> Chooser | None:
    field = group[0]
    if field.tag == "select":
        entries = [(entry, text_of(entry)) for entry in field.iter("option")]
        own_label = labels.get(field.get("id", ""))
    else:
        entries = [_radio_entry(radio, labels) for radio in group]
        own_label = next((legend for box in field.iterancestors("fieldset") for legend in box.findall("legend")), None)
    choices = tuple(dict.fromkeys(text for entry, text in entries if not _is_prompt(entry, text)))
    if not choices:
        return None
    names = [fold_name(field.get(attribute, "")) for attribute in _NAMING]
    names += [text for _, text in entries[:1] if text not in choices]
    names += [] if own_label is None else [text_of(own_label).partition(":")[0]]
    # Quantities count up from 1. Such a chooser must name itself: the text before it may be another's.
    guessed = () if own_label is not None or choices[:2] == ("1", "2") else _text_before(page, entries[0][0])
    kinds = _kinds("\n".join(names)) or next(filter(None, map(_kinds, guessed)), frozenset())
    return Chooser(min(kinds), choices) if len(kinds) == 1 and "other" not in kinds else None


def _radio_entry(radio: Node, labels: dict[str, Node]) -> tuple[Node, str]:
    """The element that shows the choice, and its text. A swatch may have only a title."""
    label = labels.get(radio.get("id", ""))
    label = next(radio.iterancestors("label"), radio) if label is None else label
    value = radio.get("value", "")
    named = _seen_text(label) or label.get("title") or radio.get("aria-label") or radio.get("title")
    return label, named or (value if value.replace(" ", "").isalpha() else text_of(label))


def _seen_text(label: Node) -> str:
    """Themes give every choice a hidden "sold out", and a swatch its name twice."""
    unseen = {inner for part in label.iter() if not _UNSEEN.isdisjoint(hints_of(part)) for inner in part.iter()}
    texts = (piece for piece in _TEXTS(label) if _holder(piece) not in unseen)
    return " ".join(dict.fromkeys(filter(None, map(tidy, texts))))


def _holder(piece: Any) -> Any:
    return piece.getparent().getparent() if piece.is_tail else piece.getparent()


def _text_before(page: Page, entry: Node) -> Iterator[str]:
    """The last words before the first choice; a star or a colon may stand in between."""
    shown = focus_of(page).shown
    line = shown.position(entry)
    for before in range(line - (bool(text_of(entry))), max(-1, line - 3), -1):
        if any(map(str.isalpha, shown.lines[before])):
            if len(shown.lines[before]) <= MAX_LABEL_LENGTH and shown.nodes[before].tag not in ("option", "a", "h1"):
                yield shown.lines[before]
            return


def _is_prompt(entry: Node, text: str) -> bool:
    if entry.get("value") == "" or not any(map(str.isalnum, text)) or "{" in text:
        return True
    found = phrases("option_names").find(fold(text))
    return any(each.kind == "prompt" or each.end - each.start >= len(text.strip(" :*-")) for each in found)


def _kinds(name: str) -> frozenset[str]:
    return phrases("option_names").kinds(fold(name)) - {"prompt"}


class _Choice(NamedTuple):
    name: str
    price: Decimal | None  # not a surcharge
    availability: str | None


def offered_variants(page: Page, price: Decimal | None) -> list[Variant]:
    """Every combination that the form offers. `price` is the product's."""
    found = _choosers(page)
    options = {chooser.option: [_read(chooser.option, text) for text in chooser.choices] for chooser in found}
    # Two choosers of sizes belong to two products, or one depends on another choice.
    if len(options) < len(found) or not 1 < prod(map(len, options.values())) <= MAX_VARIANTS:
        return []
    if any(len({choice.name for choice in choices}) < len(choices) for choices in options.values()):
        return []
    varying = [choices for choices in options.values() if len(choices) > 1]
    # Whole prices include the one that the page shows; other amounts are surcharges.
    amounts = [choice.price for choice in varying[0]]
    priced = len(varying) == 1 and price in amounts and None not in amounts

    def variant(chosen: tuple[_Choice, ...]) -> Variant:
        deciding = next(choice for choice in chosen if choice in varying[0])
        sold_out = any(choice.availability == "OutOfStock" for choice in chosen)
        return Variant(
            {option: choice.name for option, choice in zip(options, chosen, strict=True)},
            sku=None,
            gtin=None,
            price=deciding.price if priced else None,
            former_price=None,
            availability="OutOfStock" if sold_out else deciding.availability if len(varying) == 1 else None,
            query=frozenset(),
        )

    return [variant(chosen) for chosen in product(*options.values())]


def _read(option: str, text: str) -> _Choice:
    name, price, availability = text[:MAX_CHOICE_LENGTH], None, None
    label, colon, rest = name.partition(": ")
    if colon and label.lower() == option:
        name = rest
    for start in reversed(list(_NOTE.finditer(name, 1))):
        note = name[start.start() :]
        money, stock = read_money(note), read_stock(note)
        if stock:
            availability = stock
        elif money and money.sign:
            price = None if "+" in note else money.amount
        else:
            break
        name = name[: start.start()]
    return _Choice(name, price, availability)
