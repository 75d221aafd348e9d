"""The product code that a page hands to its cart without showing it."""

import re
from collections.abc import Iterator

from navspider.kinds.product.codes import plain_code
from navspider.kinds.product.controls import buy_controls
from navspider.kinds.product.focus import focus_of
from navspider.page.page import Page

_CODE_NAME = re.compile(r"(?:data-)?(?:(?:product|item)[-_]?)?sku|(?:data-)?(?:product[-_]?code|item[-_]?number|artnr)")
_ONE_CODE = re.compile(r"(?=.*\d)[\w./-]{3,}")


def form_codes(page: Page) -> Iterator[str]:
    """From the attributes around the buy button and the title, and from the button's form."""
    title = focus_of(page).title
    pairs: list[tuple[str, str]] = []
    for control in buy_controls(page)[:1]:
        pairs += [pair for node in (control, *control.iterancestors()) for pair in node.items()]
        for form in control.iterancestors("form"):
            fields = [(field.get("name", ""), field.get("value", "")) for field in form.iter("input")]
            codes = {field for field in fields if _CODE_NAME.fullmatch(field[0].lower())}
            # Several are those of variants or of accessories.
            pairs += codes if len(codes) == 1 else ()
    if title is not None:
        pairs += [pair for node in title.iterancestors() for pair in node.items()]
    for name, value in pairs:
        if _CODE_NAME.fullmatch(name.lower()) and (code := plain_code(value)) and _ONE_CODE.fullmatch(code):
            yield code
