"""The templates of the report page and its plot."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from navspider.report.text import counted, printable


def _brief(value: Any, width: int = 80) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"{len(value):,}"
    if isinstance(value, dict):
        value = [f"{name}: {part}" for name, part in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "–" if value in (None, "") else printable(value, width)


templates = Environment(
    loader=PackageLoader(__name__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
templates.filters |= {"brief": _brief, "counted": counted, "printable": printable, "number": "{:,}".format}
