"""One spelling for the URLs that show the same page."""

import re
from functools import lru_cache
from operator import itemgetter

from navspider.traps.split_url import is_token, split_url
from navspider.words import words

# Java puts the session after a semicolon, and ASP.NET into a folder of its own.
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/?;]*|/\((?:[A-Z]\(\w+\))+\)(?=/)", re.IGNORECASE)
# Elsewhere these name a story, a search or a conference session, so the value must look the part too.
_SESSION_NAMES = frozenset({"sid", "sessid", "sessionid", "session_id"})
_MIN_SESSION_LENGTH = 24


@lru_cache(maxsize=2_000)
def plain_key(url: str, kept: frozenset[str] = frozenset()) -> str:
    """Without well-known tracking and session parameters but the `kept` ones, and with the others in order."""
    if ";" in url or "/(" in url:
        url = _SESSION_IN_PATH.sub("", url)
    if "?" not in url:
        return url
    address = split_url(url)
    pairs = sorted([pair for pair in address.pairs if pair[0] in kept or not is_noise(*pair)], key=itemgetter(0))
    query = "&".join(map("=".join, pairs))
    return f"{address.origin}{address.path}?{query}" if query else address.origin + address.path


def is_noise(name: str, value: str) -> bool:
    name = name.lower()
    return name in words("tracking_parameters") or (
        name in _SESSION_NAMES and len(value) >= _MIN_SESSION_LENGTH and is_token(value)
    )
