"""Pager buttons, whose URL is in an event handler, a data attribute or a GET form instead of an `href`."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote_plus, unquote

from navspider.page import Link, Node, Page, per_page
from navspider.page.pagination.handlers import looks_like_url, urls_in
from navspider.page.pagination.labels import (
    MAX_LABEL,
    declared_step,
    is_in_gallery,
    is_in_pager,
    label_of,
    option_value,
    read_label,
    shown_option,
)
from navspider.page.pagination.page_count import stated_pages
from navspider.page.pagination.page_urls import is_safe_to_request, is_same_list, paging_of
from navspider.page.tree import BUTTON_TYPES, HIDING_STYLE, lineage
from navspider.words import words

MAX_CONTROLS = 5_000

_NOT_BUTTONS = ("a", "button", "input", "select", "option", "form")
_HANDLERS = ("onclick", "onchange", "onmousedown")
_CLICKABLE = frozenset({"onclick", "data-href", "data-url", "data-link", "data-next", "hx-get"})
_DISABLED_OR_HIDDEN = re.compile(r"disabled|inactive|\b(?:hidden|hide|d-none)\b(?![-:])|hide-imp", re.I)
_NUMBERED = re.compile(r"""[=/_-](?:\d|['"] ?\+)""")
_CALLS_WITH_A_NUMBER = re.compile(r"\('?\d{1,4}'?\)")

# A pager's form carries a listing's filters along. One with more fields wraps the whole page.
MAX_FIELDS = 200


@per_page
def controls(page: Page) -> list[Node]:
    """What can be clicked, is no link, and has a short label or none."""
    linked = {link.node for link in page.anchors}
    found = [node for node in page.body.iter("a") if node not in linked and not _is_link(node)]
    found += page.tagged_in_body("button")
    found += [node for node in page.tagged_in_body("input") if node.get(b"type") in BUTTON_TYPES]
    found += [one for one in page.elements[1:] if not _CLICKABLE.isdisjoint(one.keys()) and one.tag not in _NOT_BUTTONS]
    return [node for node in found[:MAX_CONTROLS] if len(label_of(node)) <= MAX_LABEL]


@per_page
def page_buttons(page: Page) -> list[Link]:
    """Those that may turn the page. Whether they do is judged as for links."""
    found = []
    for node in controls(page):
        label = label_of(node)
        number, step = read_label(label)
        is_labelled = bool(number or step or declared_step(node, labelled=bool(label)))
        if is_labelled or _mentions_paging(page, node):
            urls = (url for url in urls_of(page, node) if _may_turn_page(page, node, url, number, is_labelled))
            if (url := next(urls, None)) and node.get("disabled") is None:
                found.append(Link(url, node))
    return found


def urls_of(page: Page, node: Node, value: str = "") -> Iterator[str]:
    """Wherever the control may lead. `value` is that of a drop-down list's option."""
    written = [text for name, text in node.items() if name.startswith(("data-", "hx-get")) or name == "value"]
    written = [*filter(looks_like_url, [value, *written])]
    if (href := node.get("href", "").strip()).lower().startswith("javascript:"):
        written += urls_in(page, unquote(href))
    for code in filter(None, map(node.get, _HANDLERS)):
        written += urls_in(page, code, value)
    for address in written:
        if address.startswith("&"):
            name, _, number = address[1:].partition("=")
            yield with_parameters(page.url, [(name, number)], page.encoding)
        elif url := page.resolve(address):
            yield url
    if _submits(page, node) and (url := submitted(page, node, value or node.get("value", ""))):
        yield url


def is_disabled_or_hidden(node: Node) -> bool:
    return any(
        one.get("disabled") is not None
        or one.get("hidden") is not None
        or one.get("aria-disabled") == "true"
        or _DISABLED_OR_HIDDEN.search(" ".join(name for name in one.get("class", "").split() if ":" not in name))
        or HIDING_STYLE.search(one.get("style", ""))
        for one in lineage(node, 3)
    )


def _is_link(node: Node) -> bool:
    href = node.get(b"href")
    return href is not None and href[:1] not in ("", "#") and href[:11].lower() != "javascript:"


def _submits(page: Page, node: Node) -> bool:
    if node.tag in ("select", "input") and node.get("type") not in BUTTON_TYPES:
        return bool(node.get("name"))
    is_button = node.tag in ("button", "input") and node.get("type") not in ("button", "reset")
    return is_button and (node.get("formaction") is not None or form_of(page, node) is not None)


def _mentions_paging(page: Page, node: Node) -> bool:
    """For a label in a language that no list has. Most buttons end here, so it only looks at what is at hand."""
    for name, text in node.items():
        if name == "name" and text.lower() in words("pager_parameters"):
            return True
        if ("?" in text or "/" in text) and _NUMBERED.search(text) and paging_of(text[:300].replace("'", ";")).word:
            return True
        if name in ("onclick", "href") and _CALLS_WITH_A_NUMBER.search(text):
            return True
    return any(form in _forms_with_a_page(page) for form in node.iterancestors("form"))


@per_page
def _forms_with_a_page(page: Page) -> set[Node]:
    forms = (form for form in page.tagged_in_body("form") if form.get("method", "get").lower() == "get")
    names = words("pager_parameters")
    return {form for form in forms if any(field.get("name", "").lower() in names for field in form.iter("input"))}


def _may_turn_page(page: Page, node: Node, url: str, number: int, is_labelled: bool) -> bool:
    here, there = paging_of(page.url), paging_of(url)
    if not is_safe_to_request(page, url) or is_in_gallery(node):
        return False
    if not is_labelled:  # "sort by price" and "24 a page" also name a page, but more than that
        return bool(there.word) and there.rest == here.rest
    if there.word:
        return there.value is None or there.value >= number - 1
    return is_same_list(page, url) and (is_in_pager(node) or stated_pages(page) is not None)


def form_of(page: Page, control: Node) -> Node | None:
    if name := control.get("form"):
        return next((form for form in page.tagged("form") if form.get("id") == name), None)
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


def _type(field: Node) -> str:
    return field.get("type", "text").lower()


def _sent_value(field: Node) -> str | None:
    if field.get("disabled") is not None or _type(field) in (*BUTTON_TYPES, "reset"):
        return None
    if field.tag == "select":
        option = shown_option(field)
        return None if option is None else option_value(option)
    if _type(field) in ("checkbox", "radio"):
        return None if field.get("checked") is None else field.get("value", "on")
    return field.get("value", "")
