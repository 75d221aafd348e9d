"""Sets fields of a record to what the user's own CSS or XPath selectors find."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from cssselect import SelectorError
from lxml import etree
from parsel import css2xpath

from navspider.errors import UserError
from navspider.items import RESERVED_FIELDS, Record
from navspider.kinds.kind import Kind
from navspider.page import Page

_XPATH = re.compile(r"\.{0,2}/|\(|[a-z-]+\(|[a-z-]+::(?!text|attr)")


def check_overrides(kind: Kind, selectors: Mapping[str, str]) -> None:
    """Raises a `UserError` for a field that no selector can set, or a malformed selector."""
    for name, selector in selectors.items():
        if not name or name in RESERVED_FIELDS or not kind.field(name).selectable:
            raise UserError(f"The field {name!r} cannot be set by a selector; give yours another name.")
        try:
            _compiled(selector)(Page("", "").root)
        except (SelectorError, etree.XPathError, ValueError) as error:
            raise UserError(f"The selector {selector!r} for {name!r} is not valid CSS or XPath ({error}).") from None


def apply_overrides(
    kind: Kind, fields: Mapping[str, Any], page: Page, selectors: Mapping[str, str], locale: str | None = None
) -> Record:
    """A copy of the fields. A selector that finds nothing empties its field: the user distrusts our own value."""
    found = {name: kind.field(name).texts(_select(page, selector)) for name, selector in selectors.items()}
    changed = {**fields, **{name: kind.field(name).from_texts(texts, page, locale) for name, texts in found.items()}}
    return changed | kind.after_selectors(changed, found, page, locale)


def _select(page: Page, selector: str) -> list[Any]:
    try:
        result = _compiled(selector)(page.root)
    except etree.XPathError:  # an unknown function shows only once a predicate meets an element
        return []
    return result if isinstance(result, list) else [result]


@lru_cache(maxsize=1_000)
def _compiled(selector: str) -> etree.XPath:
    return etree.XPath(selector if _XPATH.match(selector) else css2xpath(selector), smart_strings=False)
