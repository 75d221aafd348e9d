"""The address that a form asks for, if it only asks."""

from itertools import islice
from urllib.parse import quote_plus

from navspider.page.page import Page
from navspider.page.tree import Node

# A pager's form carries a listing's filters along. One with more fields wraps the whole page.
MAX_FIELDS = 200


def form_of(page: Page, control: Node) -> Node | None:
    if name := control.get("form"):
        return next((form for form in page.root.iter("form") if form.get("id") == name), None)
    return next(control.iterancestors("form"), None)


def submitted(page: Page, control: Node, value: str) -> str | None:
    """With the control at this value. None for a POST, and for a form that takes a text, a file or a password."""
    form = form_of(page, control)
    settings = {} if form is None else dict(form.items())
    if (control.get("formmethod") or settings.get("method") or "get").lower() != "get":
        return None
    fields = [] if form is None else list(islice(form.iter("input", "select", "textarea"), MAX_FIELDS + 1))
    if len(fields) > MAX_FIELDS or any(one.tag == "textarea" or _type(one) in ("password", "file") for one in fields):
        return None
    pairs = [(name, held) for one in fields if (name := one.get("name")) and (held := _sent_value(one)) is not None]
    if name := control.get("name"):
        pairs = [pair for pair in pairs if pair[0] != name] + [(name, value)]
    action = page.resolve(control.get("formaction") or settings.get("action") or page.url)
    return with_parameters(action, pairs, page.encoding) if action else None


def with_parameters(url: str, pairs: list[tuple[str, str]], encoding: str) -> str:
    """They take the place of the URL's own of those names."""
    address, _, query = url.partition("?")
    encoding = "utf-8" if encoding.startswith(("utf-16", "utf-32")) else encoding
    new = [[quote_plus(part, "", encoding, "xmlcharrefreplace") for part in pair] for pair in pairs]
    names = {name for name, _ in new}
    kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names]
    return f"{address}?{'&'.join([*kept, *map('='.join, new)])}".removesuffix("?")


def option_value(option: Node) -> str:
    return option.get("value", option.text or "").strip()


def chosen_option(select: Node) -> Node | None:
    return next((option for option in select.iter("option") if option.get("selected") is not None), None)


def shown_option(select: Node) -> Node | None:
    chosen = chosen_option(select)
    return next(select.iter("option"), None) if chosen is None else chosen


def _type(field: Node) -> str:
    return field.get("type", "text").lower()


def _sent_value(field: Node) -> str | None:
    if field.get("disabled") is not None or _type(field) in ("submit", "button", "image", "reset"):
        return None
    if field.tag == "select":
        option = shown_option(field)
        return None if option is None else option_value(option)
    if _type(field) in ("checkbox", "radio"):
        return None if field.get("checked") is None else field.get("value", "on")
    return field.get("value", "")
