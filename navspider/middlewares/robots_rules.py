"""One origin's robots.txt, read as RFC 9309 says."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from urllib.parse import quote

from protego import Protego

PRODUCT_TOKEN = "navspider"
# The RFC asks for at least 500 KiB. What lies beyond is ignored.
MAX_ROBOTS_BYTES = 512 * 1024
# At a slower pace a thousand pages take most of a day, so the site is skipped and the user told.
MAX_CRAWL_DELAY = 60.0

_ASCII = bytes(range(128))
_AGENT_LINE = re.compile(r"user[- ]?agent[\s:]+(\*(?!\S)|[\w-]*)", re.IGNORECASE)
_RULE_LINE = re.compile(r"(?:d[a-z]{4,6}w|allow)[\s:]", re.IGNORECASE)  # Protego also knows misspellings of "disallow"
_DELAY_LINE = re.compile(r"crawl[- ]delay[\s:]", re.IGNORECASE)

# The parts of a User-Agent.
_ADDRESS = re.compile(r"[^\s;()]*(?:://|@|www\.)[^\s;()]*")
_COMMENT = re.compile(r"\([^()]*\)")
_NAME = r"(?<![\w./-])([a-z][\w-]*)"
_ROBOT = re.compile("bot|crawl|spider|scraper")
_LIBRARY = re.compile(r"(?:scrapy|curl|python[\w-]*)$")
_BROWSER_WORDS = frozenset(
    {"mozilla", "applewebkit", "khtml", "like", "gecko", "version", "mobile", "safari", "chrome", "chromium", "crios"}
    | {"headlesschrome", "firefox", "fxios", "edg", "edge", "edga", "edgios", "opr", "opera", "presto", "vivaldi"}
    | {"samsungbrowser", "yabrowser", "ubuntu", "msie", "trident", "windows", "build", "compatible"}
)


class Robots:
    """The rules for one crawler. An empty body, or one that is no robots.txt at all, allows everything."""

    def __init__(self, body: bytes = b"", agent: str = PRODUCT_TOKEN) -> None:
        agent = product_token(agent)
        rules = Protego.parse("\n".join(_lines_for(agent, _lines(body))))
        self.sitemaps: list[str] = list(dict.fromkeys(rules.sitemaps))  # as written: they may be relative
        self.crawl_delay: float = rules.crawl_delay(agent) or 0.0
        # The crawl asks before it makes a request, and the downloader asks again.
        self._allows = lru_cache(maxsize=16)(partial(rules.can_fetch, user_agent=agent))

    def allows(self, url: str) -> bool:
        return self._allows(url)


def _lines(body: bytes) -> Iterator[str]:
    """Octets beyond ASCII are percent-encoded, which is how the RFC compares them with a URL."""
    lines = body[:MAX_ROBOTS_BYTES].lstrip(b"\xef\xbb\xbf").splitlines()
    if len(body) > MAX_ROBOTS_BYTES:
        del lines[-1:]  # half a rule would say more than the whole
    return (quote(line.partition(b"#")[0].strip(), _ASCII) for line in lines)


def _lines_for(agent: str, lines: Iterator[str]) -> Iterator[str]:
    """Names each record's agents anew: Protego takes `nav` for `navspider`, and ends a group at any other record."""
    group: set[str] = set()  # whom a rule is for: only a rule ends the list of agents
    nearest: set[str] = set()  # whom a Crawl-delay is for: the agents named just above it
    group_ended = nearest_ended = False
    for line in lines:
        if named := _AGENT_LINE.match(line):
            ours = {named[1].lower()} & {agent, "*"}
            group = ours if group_ended else group | ours
            nearest = ours if nearest_ended else nearest | ours
            group_ended = nearest_ended = False
        elif (is_rule := bool(_RULE_LINE.match(line))) or _DELAY_LINE.match(line):
            group_ended, nearest_ended = group_ended or is_rule, True
            for name in group if is_rule else nearest:
                yield from (f"User-agent: {name}", line)
        elif line.lower().startswith("site"):
            yield line
    for name in group:  # a last group without rules still sets aside the rules for `*`
        yield from (f"User-agent: {name}", "Allow:")


def product_token(user_agent: str) -> str:
    """The name that robots.txt addresses: `mybot` of `MyBot/1.0`, wherever it stands among a browser's words."""
    text = _ADDRESS.sub("", user_agent.lower())
    if PRODUCT_TOKEN in text:
        return PRODUCT_TOKEN
    products: list[str] = re.findall(_NAME, _COMMENT.sub(" ", text))
    if products and products[0] not in _BROWSER_WORDS and not _LIBRARY.match(products[0]):
        return products[0]
    # Comments also name systems and devices, which have no version after a slash.
    commented = re.findall(rf"{_NAME}(?:/|(?<=bot)\s*[;)]|(?<=crawler)|(?<=spider))", " ".join(_COMMENT.findall(text)))
    places = [*re.findall(rf"compatible;\s*{_NAME}", text), *reversed(products), *commented]
    names: list[str] = [name for name in places if name not in _BROWSER_WORDS]
    return next(filter(_ROBOT.search, names), names[0]) if names else PRODUCT_TOKEN
