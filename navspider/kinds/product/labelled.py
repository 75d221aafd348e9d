"""Values that the page names with a label: `SKU: AB-12`, `<th>Brand</th><td>Acme</td>`."""

import re
from itertools import islice
from typing import NamedTuple

from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.titles import is_shop_name
from navspider.page import Node, Page, per_page
from navspider.page.tree import lineage

# A listing has a label on every card; the product's own are among the first.
MAX_LABELS = 200
# Enough to reach the table of specifications below the description.
LINES_AFTER = 600
MAX_SHOP_NAME = 30
_SEPARATOR = re.compile(r"[ .)]{0,2}(?:\n?[:：#№=–-][ .]?){0,2}\n?")
_PHRASE_START = re.compile(r"(?:\A|[\n(\[|,;/•·–#-] ?|\d |\. )\Z")


class LabelledValue(NamedTuple):
    kind: str  # of `words/field_labels.txt`
    value: str  # the rest of the line, or the next line
    node: Node
    line: int
    punctuated: bool  # a colon or number sign follows the label
    alone: bool  # the label starts a line or a phrase

    @property
    def in_table(self) -> bool:
        return any(part.tag in ("td", "dd") for part in lineage(self.node, 2))


@per_page
def labelled_values(page: Page) -> list[LabelledValue]:
    focus, found = focus_of(page), []
    shown = focus.shown
    for label in islice(focus.find("field_labels", LINES_AFTER), MAX_LABELS):
        separator = _SEPARATOR.match(shown.text, label.end)
        start = separator.end() if separator else label.end
        line = shown.line_at(start)
        if line < len(shown.lines) and (
            value := shown.text[start : min(start + 200, shown.offset(line + 1) - 1)].strip()
        ):
            punctuated = any(mark in shown.text[label.end - 1 : start] for mark in ":：#№.")
            alone = bool(_PHRASE_START.search(shown.text, max(0, label.start - 2), label.start))
            kind, before = label.kind, shown.text[shown.offset(shown.line_at(label.start)) : label.start]
            if kind in ("sku", "item", "code") and 0 < len(before) <= MAX_SHOP_NAME and is_shop_name(page, before):
                kind, alone = "sku", True  # "Example Part Number"
            if (alone or (punctuated and shown.text[label.end] != ".")) and not value.endswith(":"):
                found.append(LabelledValue(kind, value, shown.nodes[line], line, punctuated, alone))
    return found
