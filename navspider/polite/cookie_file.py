"""Reads a cookies.txt file, as browser extensions and curl write it."""

import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from navspider.errors import UserError

# Domain, subdomains too, path, secure, expiry, name, value. Editors turn the tabs into spaces, which is why
# http.cookiejar cannot read it for us; its errors would also print the line, and the login with it.
_LINE = re.compile(
    r"(?:#HttpOnly_)?([^\s#]+)\s+(?:TRUE|FALSE)\s+(/\S*)\s+(TRUE|FALSE)\s+(?:(-?\d+(?:\.\d+)?)\s+)?(\S+)(?:\s+(.*))?",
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
        if fields := _LINE.fullmatch(line):
            domain, cookie_path, secure, expiry, name, value = fields.groups("")
            if not f".www.{host}".endswith("." + domain.lower().lstrip(".")):
                continue
            if 0 < float(expiry or 0) < time.time():
                expired = True
            else:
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
