"""The drop-downs and radio groups of sizes and colours in a product's buy form."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from navspider.kinds.product.controls import buy_controls
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.hints import hints_of
from navspider.kinds.product.wording import tidy
from navspider.page.page import Page
from navspider.page.phrases import fold, fold_name, phrases
from navspider.page.tree import Node, text_of

# Choosers stand between the title and the buy button, or within this many lines of that stretch.
MARGIN = 10
# "Please choose your size: *" fits; a sentence that mentions a size does not.
MAX_LABEL_LENGTH = 40
# More fields than this before the buy form is a questionnaire or a listing.
MAX_FIELDS = 300
_UNSEEN = frozenset({"hidden", "unseen"})
_TEXTS = etree.XPath("descendant::text()")
_NAMING = ("name", "id", "aria-label", "title", "data-option-name", "data-label")


class Chooser(NamedTuple):
    option: str  # a kind of `words/option_names.txt`
    choices: tuple[str, ...]  # as written, perhaps with a price or a stock note


def choosers(page: Page) -> list[Chooser]:
    """Only those that are named as an option: an unknown one may choose a warranty or a shop."""
    groups = _field_groups(page)
    controls = buy_controls(page) if groups else []
    if not controls:
        return []
    labels = {label.get("for", ""): label for label in page.root.iter("label") if label.get("for")}
    found = (_chooser(page, group, labels) for group in groups if _is_in_buy_form(page, group[0], controls[0]))
    # A page may repeat its choosers for another width of screen.
    return list(dict.fromkeys(filter(None, found)))


def _field_groups(page: Page) -> list[list[Node]]:
    """Each drop-down alone, and the radio buttons of one name together."""
    groups: dict[Node | str, list[Node]] = {}
    for field in page.root.iter("select", "input"):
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
