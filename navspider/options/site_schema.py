"""Validates one entry of NAVSPIDER_SITES. Imported only where there is one: the model costs as much as ten pages."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, get_args
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from navspider.errors import UserError
from navspider.options.addresses import whole_url
from navspider.options.options import Render, SiteSettings
from navspider.options.suggestions import suggestion

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
# Words from Scrapy's settings and from everyday speech, which spelling alone would not lead to the right key.
_MEANT = {
    **dict.fromkeys(("start_urls", "url", "urls"), "start"),
    **dict.fromkeys(("budget", "limit"), "max_pages"),
    **dict.fromkeys(("exclude", "disallow"), "deny"),
    **dict.fromkeys(("javascript", "js"), "render"),
    **dict.fromkeys(("selectors", "overrides", "css", "xpath"), "fields"),
    "download_delay": "delay",
    "concurrent_requests": "concurrency",
    "include": "allow",
    "user_agent": "headers",
    "language": "locale",
}


def _start_url(text: str) -> str:
    if text.startswith("/") or not (url := whole_url(text)):
        raise ValueError(f"has {text!r}, which is not a whole http or https URL")
    return url


def _pattern(given: object) -> re.Pattern[str]:
    if not isinstance(given, str | re.Pattern) or not str(given).strip():
        raise ValueError(f"must be {_TEXTS}")
    try:
        return re.compile(given)
    except re.error as error:
        raise ValueError(f"has {given!r}, which is not a regular expression ({error})") from None


def _headers(headers: dict[str, str]) -> dict[str, str]:
    if not all(_HEADER_NAME.fullmatch(name) and text.isprintable() for name, text in headers.items()):
        raise ValueError("has a name or a value that HTTP does not allow, such as one with a line break")
    return headers


def _cookie_file(given: object) -> str:
    if not isinstance(given, str | Path) or not os.path.isfile(path := os.path.expanduser(given)):
        raise ValueError(f"must be the path of a cookies.txt file, absolute or from {Path.cwd()}; none is there")
    return path


def _proxy(given: object) -> str:
    url = whole_url(given, "http") if isinstance(given, str) else None
    if url is None or urlsplit(url).path != "/":
        raise ValueError("must be an http or https URL, such as http://user:password@proxy.example:3128")
    return url.removesuffix("/")


def _locale(given: object) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(str(given).strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"must be a locale such as 'de_CH', not {given!r}") from None


_TEXTS = "a string or a list of strings, none of them empty"
_ONE_OR_MANY = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
_AS_TYPED = BeforeValidator(lambda given: str(given).strip().lower())  # so that `true` is not the number 1

Text = Annotated[str, StringConstraints(strict=True, strip_whitespace=True)]
StartUrl = Annotated[Text, Field(min_length=1), AfterValidator(_start_url)]
Patterns = Annotated[tuple[Annotated[re.Pattern[str], PlainValidator(_pattern)], ...], _ONE_OR_MANY]
# In digits only: pydantic would read a German's "1.000" as 1.
Count = Annotated[int, Field(ge=1), BeforeValidator(lambda given: given if str(given).strip().isdecimal() else None)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False), _AS_TYPED]


class SiteEntry(BaseModel, extra="forbid"):
    """A description ends the sentence "... must be". The value follows it, unless `repr` is off: it may be secret."""

    start: Annotated[tuple[StartUrl, ...], _ONE_OR_MANY] = Field((), description=_TEXTS, repr=False)
    target: Annotated[str, _AS_TYPED] = ""
    max_pages: Count = Field(1, description="a whole number, 1 or more")
    delay: Seconds = Field(0, description="a number of seconds, 0 or more")
    concurrency: Count = Field(1, description="a whole number, 1 or more")
    allow: Patterns = ()
    deny: Patterns = ()
    render: Annotated[Render, _AS_TYPED] = Field("auto", description=f"one of {', '.join(get_args(Render))}")
    headers: Annotated[dict[Text, Text], AfterValidator(_headers)] = Field(
        {}, description='a mapping of strings, as in {"X-Api-Key": "..."}', repr=False
    )
    cookies: Annotated[str, PlainValidator(_cookie_file)] = Field("", repr=False)
    proxy: Annotated[str, PlainValidator(_proxy)] = Field("", repr=False)
    locale: Annotated[str, PlainValidator(_locale)] = ""
    fields: dict[Text, Text] = Field({}, description='a mapping of strings, as in {"price": ".amount::text"}')

    @field_validator("target")
    @classmethod
    def _known_target(cls, target: str, info: ValidationInfo) -> str:
        if target not in (targets := info.context or ()):
            raise ValueError(f"must be one of {', '.join(targets)}, not {target!r}")
        return target


def read_entry(site: str, entry: object, targets: Sequence[str]) -> SiteSettings:
    """Raises UserError for the first mistake. pydantic's own message is not shown, as it repeats the value."""
    if not isinstance(entry, Mapping):
        raise UserError(f'The entry for {site} in NAVSPIDER_SITES must be a mapping, such as {{"delay": 2}}.')
    keys = SiteEntry.model_fields
    given = {str(key): value for key, value in entry.items() if value is not None or key not in keys}
    try:
        valid = SiteEntry.model_validate(given, context=targets)
    except ValidationError as failure:
        error: Any = failure.errors()[0]
    else:
        return SiteSettings(**{key: getattr(valid, key) for key in given})
    key = next(iter(error["loc"]), "")
    if key not in keys:
        advice = suggestion(key, keys, _MEANT) or f"the keys are {', '.join(keys)}."
        raise UserError(f"NAVSPIDER_SITES has an unknown key {key!r} for {site}; {advice}")
    if error["type"] == "value_error":
        problem = error["ctx"]["error"]
    else:
        problem = f"must be {keys[key].description}" + (f", not {given[key]!r}" if keys[key].repr else "")
    raise UserError(f"In NAVSPIDER_SITES, {key!r} for {site} {problem}.")
