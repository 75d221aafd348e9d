"""One spelling for the URLs that show the same page."""

import logging
import re
from collections import defaultdict
from functools import lru_cache
from operator import itemgetter
from urllib.parse import unquote

from navspider.page import Link, Page
from navspider.page.url_parts import is_token, split_url
from navspider.store.state import SiteState, Table
from navspider.words import words

logger = logging.getLogger(__name__)

# A banner's picture, headline and button may each have a mark of their own. So many names are a list.
MIN_NAMED_LINKS = 4
_INDEX = re.compile(r"(^|/)index\.\w+$")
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
    pairs = sorted([pair for pair in address.query if pair[0] in kept or not is_noise(*pair)], key=itemgetter(0))
    query = "&".join(map("=".join, pairs))
    return f"{address.origin}{address.path}?{query}" if query else address.origin + address.path


def is_noise(name: str, value: str) -> bool:
    name = name.lower()
    return name in words("tracking_parameters") or (
        name in _SESSION_NAMES and len(value) >= _MIN_SESSION_LENGTH and is_token(value)
    )


@lru_cache(maxsize=256)
def address_key(url: str, kept: frozenset[str] = frozenset()) -> str:
    """The path and query, without what only chooses a view. The `kept` parameters are known to do more."""
    path, _, query = plain_key(url, kept).partition("://")[2].partition("/")[2].partition("?")
    named = ((pair.partition("=")[0], pair) for pair in query.split("&") if pair)
    pairs = [pair for name, pair in named if name in kept or not _chooses_view(name.lower())]
    return unquote(f"/{path.rstrip('/')}?{'&'.join(pairs)}" if pairs else f"/{_INDEX.sub('', path)}".rstrip("/"))


def _chooses_view(parameter: str) -> bool:
    return parameter in words("view_parameters") or parameter.startswith(("attribute_", "dwvar_"))


def slug_of(address: str) -> str:
    path, mark, query = address.partition("?")
    return path.rpartition("/")[2] + mark + query


class TellingParameters:
    """Learns where a parameter with the name of a campaign mark or a session id says which page is meant.

    A session id is the same all over one page, and a campaign's marks do not give one page many names.
    """

    def __init__(self, state: SiteState) -> None:
        self._kept: Table[list[str]] = state.table("traps.telling", lasting=True)  # by the URL without them

    def key(self, url: str) -> str:
        """As `plain_key`, but with those parameters."""
        key = plain_key(url)
        return plain_key(url, frozenset(self._kept[key])) if key in self._kept else key

    def learn(self, page: Page) -> None:
        by_key: dict[str, dict[str, list[Link]]] = defaultdict(lambda: defaultdict(list))
        for link in page.links:
            if "?" in link.url and len(key := self.key(link.url)) < len(link.url):
                by_key[key][link.url].append(link)
        for by_url in by_key.values():
            if len(by_url) >= MIN_NAMED_LINKS and len(set(map(_label, by_url.values()))) >= MIN_NAMED_LINKS:
                self._keep_id(list(by_url))

    def _keep_id(self, urls: list[str]) -> None:
        """Of several marks that vary, the id is not the one that counts places in the list."""
        key = plain_key(urls[0])
        kept = self._kept.get(key, [])
        values: dict[str, set[str]] = defaultdict(set)
        for name, value in (pair for url in urls for pair in split_url(url).query if is_noise(*pair)):
            values[name].add(value)
        ranked = [(len(seen), max(map(len, seen)), name) for name, seen in values.items() if name not in kept]
        if ranked and max(ranked)[0] >= MIN_NAMED_LINKS:
            logger.debug("Parameter found to be an id: %r tells %d links to %r apart", max(ranked)[-1], len(urls), key)
            self._kept[key] = [*kept, max(ranked)[-1]]


def _label(links: list[Link]) -> tuple[str, ...]:
    """The texts and pictures of one URL's links."""
    pictures = (image.get("src", "") for link in links for image in link.node.iter("img"))
    return (*(link.text for link in links), *pictures)
