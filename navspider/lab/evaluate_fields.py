"""Scores product fields on labelled pages, beside what extruct alone finds."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any
from unicodedata import normalize

from navspider.kinds.product.fields import product_fields
from navspider.lab.extruct_baseline import extruct_fields
from navspider.lab.labelled_pages import fold_of, labelled_pages
from navspider.lab.scores import Scores, precision_recall_f1
from navspider.page import Page

Fields = dict[str, Any]
FIELDS = ("name", "price", "regular_price", "currency", "sku", "gtin", "availability")
OUT_OF_STOCK = "out of stock"
UNMARKED_PRICE = "price, where extruct finds none"


def evaluate_fields(
    folders: Iterable[Path], *, held_out: bool = False, read: Callable[[Page], Fields] = product_fields
) -> Scores:
    """No rows if no page has `product`. With `held_out`, only the domains that nothing was tuned to.

    A field is scored only on the pages that have a label for it.
    """
    ours, theirs = _Tally(), _Tally()
    for row in labelled_pages(folders):
        if isinstance(wanted := row.get("product"), dict) and (not held_out or fold_of(row["url"]) == 0):
            baseline = extruct_fields(row["html"], row["url"])
            for tally, found in ((ours, read(Page(row["html"], row["url"]))), (theirs, baseline)):
                tally.add(found, wanted, unmarked=baseline["price"] is None)
    return Scores(
        f"Product fields ({'held-out' if held_out else 'all'} domains; an empty availability counts as in stock)",
        ["field", "labels", "precision", "recall", "F1", "F1, extruct alone"],
        [
            [name, str(ours.labelled[name]), *ours.figures(name), theirs.figures(name)[-1]]
            for name in (*FIELDS, OUT_OF_STOCK, UNMARKED_PRICE)
            if ours.labelled[name]
        ],
    )


class _Tally:
    def __init__(self) -> None:
        self.labelled, self.found, self.right = Counter[str](), Counter[str](), Counter[str]()

    def add(self, found: Fields, wanted: Fields, unmarked: bool) -> None:
        found = found | {"availability": found.get("availability") or "InStock"}
        for field in FIELDS:
            if wanted.get(field) in (None, ""):
                continue
            got, right = found.get(field), comparable(field, found.get(field)) == comparable(field, wanted[field])
            self._count(field, True, got is not None, right)
            if field == "price" and unmarked:
                self._count(UNMARKED_PRICE, True, got is not None, right)
            if field == "availability":
                self._count(OUT_OF_STOCK, wanted[field] == "OutOfStock", got == "OutOfStock", right)

    def figures(self, name: str) -> list[str]:
        return precision_recall_f1(self.right[name], self.found[name], self.labelled[name])

    def _count(self, name: str, labelled: bool, found: bool, right: bool) -> None:
        self.labelled[name] += labelled
        self.found[name] += found
        self.right[name] += labelled and found and right


def comparable(field: str, value: object) -> object:
    if field.endswith("price"):
        with suppress(InvalidOperation):
            return Decimal(str(value))
    text = " ".join(normalize("NFKC", str(value)).casefold().split())
    return text.lstrip("0") if field == "gtin" else text
