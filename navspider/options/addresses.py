"""Turns what a user typed, a URL or a bare domain, into a URL."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass

from navspider.errors import UserError
from navspider.options.options import SiteSettings
from navspider.page.urls import origin_of, resolve

SCHEME = r"[a-z][a-z0-9+.-]*://"
# With the marks that `\w` leaves out: accents as macOS writes them, and the vowels of Indic scripts and Thai.
_LABEL = r"[\w\u0300-\u036f\u0900-\u0eff\u3099\u309a-]+"
_HOST = rf"(?:(?:{_LABEL}\.)+[^\W\d_]{_LABEL}\.?|localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]+\])(?::\d+)?"
ADDRESS = re.compile(rf"{SCHEME}.*|{_HOST}(?:[/?#].*)?", re.IGNORECASE)
# URLs may hold commas, so a comma separates only before a space, another address or the end.
BETWEEN_ADDRESSES = re.compile(
    rf"[,;]*\s[\s,;]*|[,;]+(?=$|{SCHEME}|{_HOST}(?<!\.html)(?<!\.htm)(?<!\.php)(?<!\.aspx)(?:$|[/,;]))", re.IGNORECASE
)
PADDING = " \t\xa0\u200b\ufeff\"'<>“”‘’"


@dataclass(frozen=True)
class Address:
    typed: str
    url: str | None  # None: it is no address, and `problem` says why
    problem: str = ""


def read_address(typed: str, where: str) -> Address:
    url = whole_url(typed, "http" if _is_local(typed) else "https") if ADDRESS.fullmatch(typed) else None
    if url is None:
        shown = typed.rpartition("@")[2][:80]
        return Address(typed, None, f"{where} has {shown!r}, which is neither an http(s) URL nor a domain.")
    if "@" in origin_of(url):
        problem = f"{where} has a URL with a login in it; give an Authorization header in NAVSPIDER_SITES instead."
        return Address(url.replace(origin_of(url).partition("://")[2].rpartition("@")[0], "...", 1), None, problem)
    return Address(typed, url)


def one_url(typed: str) -> str:
    address = read_address(typed.strip(), "The command")
    if not address.url:
        raise UserError(address.problem)
    return address.url


def may_use_http(typed: str, own: SiteSettings) -> bool:
    """A bare domain may where https gives no answer, unless that would send its login unencrypted."""
    return "://" not in typed and not (own.headers or own.cookies)


def whole_url(typed: str, scheme: str = "https") -> str | None:
    """`scheme` is for an address that has none."""
    url = typed.strip() if re.match(SCHEME, typed.strip(), re.IGNORECASE) else f"{scheme}://{typed.strip()}"
    return resolve(url, url)


def _is_local(bare: str) -> bool:
    """Such hosts hardly ever have a certificate."""
    host = re.sub(r":\d+$", "", re.split(r"[/?#]", bare)[0]).strip("[]").lower()
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return host == "localhost"
