"""The buttons that put something in the cart."""

from collections.abc import Iterator

from navspider.extraction.focus import focus_of
from navspider.extraction.hints import hints_of
from navspider.extraction.phrases import fold, phrases
from navspider.extraction.shown import shown_text
from navspider.page.page import Page, per_page
from navspider.page.tree import Node, text_of

# "Add to shopping basket - $1,299.00" fits; a sentence that mentions buying does not.
MAX_LABEL_LENGTH = 45
MAX_CONSIDERED = 6


@per_page
def buy_controls(page: Page) -> list[Node]:
    """In document order, other products' and disabled ones included."""
    shown = shown_text(page)
    return sorted(dict.fromkeys((*_by_text(page), *_by_attributes(page))), key=shown.position)


@per_page
def own_buy_controls(page: Page) -> list[Node]:
    """The visible ones that are for the page's product, the closest to its title first."""
    focus = focus_of(page)
    closest = sorted(buy_controls(page), key=lambda control: -focus.nearness(focus.shown.position(control)))
    return [
        control
        for control in closest[:MAX_CONSIDERED]
        if "hidden" not in focus.hints(control) and not focus.is_elsewhere(control)
    ]


def is_disabled(control: Node) -> bool:
    classes = control.get("class", "").lower().replace("--", " ").split()
    return control.get("disabled") is not None or control.get("aria-disabled") == "true" or "disabled" in classes


def _by_text(page: Page) -> Iterator[Node]:
    shown = shown_text(page)
    for found in phrases("buy_labels").find(shown.folded):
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
    for node in page.root.iter("button", "input"):
        if node.tag == "input" and node.get("type", "").lower() not in ("submit", "image", "button"):
            continue
        label = "\n".join(filter(None, map(node.get, ("value", "alt", "title", "aria-label", "name", "src"))))
        buys = "buy" in hints_of(node) or (label and "buy" in phrases("buy_labels").kinds(fold(label[:200])))
        if buys and phrases("stock_notes").kinds(fold(f"{label} {text_of(node)}"[:200])).isdisjoint(("out", "notify")):
            yield node
