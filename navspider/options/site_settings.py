"""Reads NAVSPIDER_SITES, and finds the entry for a URL."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlsplit

from navspider.errors import UserError
from navspider.options.options import Render, SiteSettings
from navspider.options.suggestions import suggestion
from navspider.page.urls import resolve, site_of

NO_SETTINGS = SiteSettings()
TARGETS = ("product", "thread", "page")

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
# Words from Scrapy's settings and from everyday speech, which spelling alone would not lead to the right key.
_MEANT = {
    "budget": "max_pages",
    "limit": "max_pages",
    "download_delay": "delay",
    "concurrent_requests": "concurrency",
    "start_urls": "start",
    "url": "start",
    "urls": "start",
    "include": "allow",
    "exclude": "deny",
    "disallow": "deny",
    "javascript": "render",
    "js": "render",
    "user_agent": "headers",
    "language": "locale",
    "selectors": "fields",
    "overrides": "fields",
    "css": "fields",
    "xpath": "fields",
}


@dataclass(frozen=True)
class Sites:
    """The entries by site: a host without `www.`, and its port if one was given."""

    entries: Mapping[str, SiteSettings] = field(default_factory=dict)
    homes: Mapping[str, str] = field(default_factory=dict)  # each site's address as the user wrote it

    def of(self, url: str) -> SiteSettings:
        site = self.key_of(url)
        return self.entries[site] if site else NO_SETTINGS

    def key_of(self, url: str) -> str | None:
        """The entry of the URL's own host. A subdomain is another site, and has no part in its parent's secrets."""
        if not self.entries:
            return None
        site = site_of(url)
        return next((key for key in (site, site.rpartition(":")[0]) if key in self.entries), None)


def parse_sites(given: object) -> Sites:
    """From a dict, JSON text or None. No message repeats a value that could be a secret."""
    entries, homes = {}, {}
    for domain, entry in _mapping(given).items():
        home = _url(str(domain))
        if home is None or "*" in home:
            raise UserError(f"NAVSPIDER_SITES has the key {domain!r}, which is not a domain such as 'shop.example'.")
        site = site_of(home)
        if site in entries:
            raise UserError(f"NAVSPIDER_SITES has two entries for {site}; merge them.")
        entries[site], homes[site] = _entry(site, entry), str(domain).strip()
    return Sites(entries, homes)


def _mapping(given: object) -> Mapping[Any, Any]:
    if given and isinstance(given, str):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError) as error:
            raise UserError(f"NAVSPIDER_SITES is not valid JSON: {error}.") from None
    if given and not isinstance(given, Mapping):
        raise UserError('NAVSPIDER_SITES must map domains to their settings, as in {"shop.example": {"delay": 2}}.')
    return given if isinstance(given, Mapping) else {}


def _entry(site: str, entry: object) -> SiteSettings:
    if not isinstance(entry, Mapping):
        raise UserError(f'The entry for {site} in NAVSPIDER_SITES must be a mapping, such as {{"delay": 2}}.')
    values = {}
    for key, value in entry.items():
        if key not in _READERS:
            raise UserError(f"NAVSPIDER_SITES has an unknown key {key!r} for {site}; {_suggestion(str(key))}")
        try:
            if value is not None:
                values[key] = _READERS[key](value)
        except ValueError as error:
            raise UserError(f"In NAVSPIDER_SITES, {key!r} for {site} {error}.") from None
    return SiteSettings(**values)


def _suggestion(key: str) -> str:
    return suggestion(key, _READERS, _MEANT) or f"the keys are {', '.join(_READERS)}."


def _url(text: str) -> str | None:
    address = text.strip() if "://" in text else f"https://{text.strip()}"
    return resolve(address, address)


def _texts(value: object) -> list[str]:
    texts: list[Any] = list(value) if isinstance(value, list | tuple) else [value]
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise ValueError("must be a string or a list of strings, none of them empty")
    return texts


def _start(value: object) -> tuple[str, ...]:
    urls = []
    for text in _texts(value):
        if text.startswith("/") or not (url := _url(text)):
            raise ValueError(f"has {text!r}, which is not a whole http or https URL")
        urls.append(url)
    return tuple(urls)


def _one_of(choices: Iterable[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, not {value!r}")
        return choice

    return read


def _count(value: object) -> int:
    if not str(value).strip().isdecimal() or int(str(value)) < 1:
        raise ValueError(f"must be a whole number, 1 or more, not {value!r}")
    return int(str(value))


def _seconds(value: object) -> float:
    try:
        seconds = float(str(value))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ValueError(f"must be a number of seconds, 0 or more, not {value!r}")
    return seconds


def _patterns(value: object) -> tuple[re.Pattern[str], ...]:
    given = value if isinstance(value, list | tuple) else [value]
    try:
        return tuple(one if isinstance(one, re.Pattern) else re.compile(_texts([one])[0]) for one in given)
    except re.error as error:
        raise ValueError(f"has {error.pattern!r}, which is not a regular expression ({error})") from None


def _text_pairs(value: object, example: str) -> dict[str, str]:
    if not isinstance(value, Mapping) or not all(isinstance(text, str) for pair in value.items() for text in pair):
        raise ValueError(f"must map strings to strings, as in {example}")
    return {name.strip(): text.strip() for name, text in value.items()}


def _headers(value: object) -> dict[str, str]:
    headers = _text_pairs(value, '{"X-Api-Key": "..."}')
    if not all(_HEADER_NAME.fullmatch(name) and text.isprintable() for name, text in headers.items()):
        raise ValueError("has a name or a value that HTTP does not allow, such as one with a line break")
    return headers


def _cookie_file(value: object) -> str:
    try:
        found = isinstance(value, str | Path) and Path(value).expanduser().is_file()
    except (OSError, RuntimeError):
        found = False
    if not found:
        raise ValueError(f"must be the path of a cookies.txt file, absolute or from {Path.cwd()}; none is there")
    return str(Path(str(value)).expanduser())


def _proxy(value: object) -> str:
    url = _url(value if "://" in value else f"http://{value}") if isinstance(value, str) else None
    if url is None or urlsplit(url).path != "/":
        raise ValueError("must be an http or https URL, such as http://user:password@proxy.example:3128")
    return url.removesuffix("/")


def _locale(value: object) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(str(value).strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"must be a locale such as 'de_CH', not {value!r}") from None


_READERS: dict[str, Callable[[object], Any]] = {
    "start": _start,
    "target": _one_of(TARGETS),
    "max_pages": _count,
    "delay": _seconds,
    "concurrency": _count,
    "allow": _patterns,
    "deny": _patterns,
    "render": _one_of(get_args(Render)),
    "headers": _headers,
    "cookies": _cookie_file,
    "proxy": _proxy,
    "locale": _locale,
    "fields": lambda value: _text_pairs(value, '{"price": ".amount::text"}'),
}
