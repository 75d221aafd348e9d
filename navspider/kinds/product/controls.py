"""The buttons that put something in the cart."""

import re
from collections.abc import Iterator

from navspider.kinds.product.focus import Focus, focus_of
from navspider.kinds.product.hints import hints_of
from navspider.page import Node, Page, per_page, text_of
from navspider.page.phrases import fold, phrases
from navspider.page.tree import BUTTON_TYPES, lineage
from navspider.words.meaning import meaning_of

# "Add to shopping basket - $1,299.00" fits; a sentence that mentions buying does not.
MAX_LABEL_LENGTH = 45
MAX_CONSIDERED = 6
# Long lists of sizes, or the whole description, may come between the title and the button.
LINES_AFTER = 400
# "cart_up.gif" is a stepper's arrow.
_CART_PICTURE = re.compile(r"(?:cart|basket|buy)[-_]?(?:in|add|now|btn|button)?[-_\d]*\.\w+(?:\?|$)", re.I)


@per_page
def buy_controls(page: Page) -> list[Node]:
    """The product's visible ones, from the closest to its title up to the first that is not disabled."""
    focus = focus_of(page)
    for found in (_by_text(focus), _by_attributes(page), _by_meaning(focus), _by_picture(focus)):
        closest = sorted(dict.fromkeys(found), key=lambda control: -focus.nearness(focus.shown.position(control)))
        own = []
        for control in closest[:MAX_CONSIDERED]:
            if "hidden" not in focus.hints(control) and not focus.is_elsewhere(control):
                own.append(control)
                if not is_disabled(control):
                    break
        if own:
            return own
    return []


def can_buy(page: Page) -> bool:
    return not all(map(is_disabled, buy_controls(page)))


def is_disabled(control: Node) -> bool:
    classes = control.get("class", "").lower().replace("--", " ").split()
    return control.get("disabled") is not None or control.get("aria-disabled") == "true" or "disabled" in classes


def _by_text(focus: Focus) -> Iterator[Node]:
    shown = focus.shown
    for found in focus.find("buy_labels", LINES_AFTER):
        line = shown.line_at(found.start)
        node, label = shown.nodes[line], shown.lines[line]
        control = node if node.tag in ("button", "a") else next(node.iterancestors("button", "a"), None)
        whole_label = found.end - found.start >= len(label) - 2
        if found.kind == "buy" and len(label) <= MAX_LABEL_LENGTH and (control is not None or whole_label):
            yield node if control is None else control
        elif whole_label and control is not None:
            yield control


def _by_attributes(page: Page) -> Iterator[Node]:
    """Buttons that are pictures, or labelled in a language that the word list lacks."""
    for node in page.tagged("button", "input"):
        if node.tag == "input" and node.get("type", "").lower() not in BUTTON_TYPES:
            continue
        label = "\n".join(filter(None, map(node.get, ("value", "alt", "title", "aria-label", "name", "src"))))
        buys = "buy" in hints_of(node) or (label and "buy" in phrases("buy_labels").kinds(fold(label[:200])))
        buys = buys or (node.tag == "input" and _is_whole_label(node.get("value", "").strip()[:MAX_LABEL_LENGTH]))
        if buys and phrases("stock_notes").kinds(fold(f"{label} {text_of(node)}"[:200])).isdisjoint(("out", "notify")):
            yield node


def _by_meaning(focus: Focus) -> Iterator[Node]:
    """Buttons labelled in words that the list lacks."""
    for line in focus.buy_box:
        control = next((node for node in lineage(focus.shown.nodes[line], 3) if node.tag == "button"), None)
        if control is not None and meaning_of(focus.shown.lines[line]) == "buy":
            yield control


def _by_picture(focus: Focus) -> Iterator[Node]:
    """A picture of a cart that runs a script. One that leads to a page, or precedes the title, opens the cart."""
    for link in () if focus.title is None else focus.title.getroottree().iter("a"):
        if len(link) == 1 and link[0].tag == "img" and _CART_PICTURE.search(link[0].get("src", "")[-80:]):
            runs_script = link.get("onclick") or link.get("href", "").lower().startswith("javascript:")
            if runs_script and focus.line <= focus.shown.position(link) < focus.line + LINES_AFTER:
                yield link


def _is_whole_label(label: str) -> bool:
    """A bare verb such as "Buy" counts only as all that a control says."""
    return any(found.end - found.start == len(label) for found in phrases("buy_labels").find(fold(label)))
