"""Finds a crawler's name in its User-Agent."""

import re

PRODUCT_TOKEN = "navspider"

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
