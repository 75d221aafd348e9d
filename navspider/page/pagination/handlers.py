"""Reads the addresses that an event handler goes to, without running it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from navspider.page import Page, per_page

# A handler that turns a page is a line or two, and so is the function that it calls.
MAX_CODE = 600

_STRING = r"""'[^'\n]*+'|"[^"\n]*+"|`[^`]*+`"""
_TERM = re.compile(rf"{_STRING}|[\w$.]++")
_SUM = re.compile(rf"(?:{_TERM.pattern})(?:\s*+\+\s*+(?:{_TERM.pattern}))*+")
_OWN_VALUE = re.compile(r"(?:[\w.]{1,40}\.)?options\[[\w.]{1,60}\]\.value|\$\(this\)\.val\(\)|\bthis\.value")
_CONVERTED = re.compile(r"\b(?:encodeURIComponent|parseInt|Number|String)\(([\w$.]+)(?:, ?10)?\)")
_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
_CALL = re.compile(r"(?<![\w$.])([\w$]++)\(([^()]*+)\)")
_FUNCTION = re.compile(r"function\s+([\w$]+)\s*\(([^()]{0,100})\)\s*\{")
_ASSIGNED_FUNCTION = re.compile(r"\s*=\s*(?:function\s*)?\(?([\w$, ]{1,100}?)\)?\s*(?:=>|\{)")
_SET = re.compile(rf"""\.set\(\s*['"](\w+)['"]\s*,\s*({_TERM.pattern})\s*\)""")
_ADDRESS = re.compile(r"[^\s<>#]*(?:[/?]|\.(?:s?html?|php|aspx?))[^\s<>]*")
_VALUE = "this.value"


class Function(NamedTuple):
    parameters: list[str]
    code: str


def urls_in(page: Page, code: str, value: str = "") -> Iterator[str]:
    """As written. `value` is that of the option which was chosen."""
    here = page.url.partition("?")[0]
    known = {_VALUE: value, "this": value, "location.pathname": here, "window.location.pathname": here}
    code = _plain(code)
    yield from _written(code, known)
    for name, arguments in _CALL.findall(code):
        if function := _function(page, name):
            given = zip(function.parameters, arguments.split(","), strict=False)
            values = {name: found for name, term in given if (found := _value(term.strip(), known)) is not None}
            yield from _written(function.code, known | values | {f"{n}.value": found for n, found in values.items()})


def looks_like_url(text: str) -> bool:
    return len(text) <= MAX_CODE and bool(_ADDRESS.fullmatch(text))


def _plain(code: str) -> str:
    return _CONVERTED.sub(r"\1", _OWN_VALUE.sub(_VALUE, code[:MAX_CODE])).replace("\\/", "/").replace("&amp;", "&")


def _written(code: str, known: Mapping[str, str]) -> Iterator[str]:
    for match in _SUM.finditer(code):
        values = [_value(term, known) for term in _TERM.findall(match[0])]
        if None not in values and looks_like_url(text := "".join(filter(None, values))):
            yield text
    for name, term in _SET.findall(code):  # of URLSearchParams
        if value := _value(term, known):
            yield f"&{name}={value}"


def _value(term: str, known: Mapping[str, str]) -> str | None:
    if term.startswith("`"):
        if not all(name in known for name in _PLACEHOLDER.findall(term)):
            return None
        return _PLACEHOLDER.sub(lambda name: known[name[1]], term[1:-1])
    return term[1:-1] if term.startswith(("'", '"')) else term if term.isdecimal() else known.get(term)


@per_page
def _function(page: Page, name: str) -> Function | None:
    """One that the page itself defines."""
    for script in (script.text for script in page.scripts if script.text and name in script.text):
        declared = (found for found in _FUNCTION.finditer(script) if found[1] == name)
        uses = re.finditer(rf"{re.escape(name)}(?<![\w$]{re.escape(name)})", script)
        assigned = filter(None, (_ASSIGNED_FUNCTION.match(script, use.end()) for use in uses))
        if found := next(declared, None) or next(assigned, None):
            code = re.split(r"\bfunction\b|=>", script[found.end() : found.end() + MAX_CODE], maxsplit=1)[0]
            return Function([part.strip() for part in found.groups()[-1].split(",")], _plain(code))
    return None
