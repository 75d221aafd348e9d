"""Reads a cookies.txt file, as browser extensions and curl write it."""

import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from navspider.errors import UserError

# Domain, subdomains too, path, secure, expiry, name, value. http.cookiejar cannot read it for us: it insists on a
# title line, takes an expiry of 0 for the past, and its errors print the line with the login in it.
_LINE = re.compile(
    r"(?:#HttpOnly_)?([^\s#]+)\t(?:TRUE|FALSE)\t(/\S*)\t(TRUE|FALSE)\t(-?\d+(?:\.\d+)?(?:E\+\d+)?)?"
    r"\t([^\0-\x1f]*)(?:\t([^\0-\x1f]*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SavedCookie:
    name: str
    value: str = field(repr=False)
    path: str = "/"
    secure: bool = False


def read_cookies(path: str, host: str) -> list[SavedCookie]:
    """The living cookies of that host, with or without `www.`: a browser's export holds every other site's too."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError):
        raise UserError(f"{path} cannot be read as UTF-8 text; save the cookies.txt file again as UTF-8.") from None
    cookies, expired = [], False
    for number, line in enumerate(map(str.strip, lines), 1):
        if fields := _LINE.fullmatch(_with_tabs(line)):
            domain, cookie_path, secure, expiry, name, value = fields.groups("")
            if not f".www.{host}".endswith("." + domain.lower().lstrip(".")):
                continue
            if 0 < float(expiry or 0) < time.time():
                expired = True
            elif name:
                cookies.append(SavedCookie(name, value, cookie_path, secure.upper() == "TRUE"))
        elif line and (not line.startswith("#") or line.startswith("#HttpOnly_")):
            raise UserError(
                f"Line {number} of {path} is not a cookie in the Netscape cookies.txt format "
                "(seven fields with tabs between them); export the file again in that format."
            )
    if not cookies:
        problem = "only expired cookies" if expired else "no cookies"
        raise UserError(f"{path} has {problem} for {host}; log in there and export the file again.")
    return cookies


def _with_tabs(line: str) -> str:
    """Editors and chat programs turn them into spaces."""
    return "\t".join(field.strip() for field in (line.split("\t") if "\t" in line else line.split(None, 6)))
