"""The buttons that put something in the cart."""

from collections.abc import Iterator

from navspider.kinds.product.focus import Focus, focus_of
from navspider.kinds.product.hints import hints_of
from navspider.page import Node, Page, per_page, text_of
from navspider.page.phrases import fold, phrases
from navspider.page.tree import BUTTON_TYPES

# "Add to shopping basket - $1,299.00" fits; a sentence that mentions buying does not.
MAX_LABEL_LENGTH = 45
MAX_CONSIDERED = 6
# Long lists of sizes, or the whole description, may come between the title and the button.
LINES_AFTER = 400


@per_page
def buy_controls(page: Page) -> list[Node]:
    """The product's visible ones, from the closest to its title up to the first that is not disabled."""
    focus = focus_of(page)
    for found in (_by_text(focus), _by_attributes(page)):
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
    for node in page.root.iter("button", "input"):
        if node.tag == "input" and node.get("type", "").lower() not in BUTTON_TYPES:
            continue
        label = "\n".join(filter(None, map(node.get, ("value", "alt", "title", "aria-label", "name", "src"))))
        buys = "buy" in hints_of(node) or (label and "buy" in phrases("buy_labels").kinds(fold(label[:200])))
        buys = buys or (node.tag == "input" and _is_whole_label(node.get("value", "").strip()[:MAX_LABEL_LENGTH]))
        if buys and phrases("stock_notes").kinds(fold(f"{label} {text_of(node)}"[:200])).isdisjoint(("out", "notify")):
            yield node


def _is_whole_label(label: str) -> bool:
    """A bare verb such as "Buy" counts only as all that a control says."""
    return any(found.end - found.start == len(label) for found in phrases("buy_labels").find(fold(label)))
