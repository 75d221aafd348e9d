"""Learns where a parameter with the name of a campaign mark or a session id says which page is meant."""

from collections import defaultdict

from navspider.page import Link, Page
from navspider.store.state import SiteState, Table
from navspider.traps.keys import is_noise, plain_key
from navspider.traps.split_url import split_url

# A banner's picture, headline and button may each have a mark of their own. So many names are a list.
MIN_NAMED_LINKS = 4


class TellingParameters:
    """A session id is the same all over one page, and a campaign's marks do not give one page many names."""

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
        for name, value in (pair for url in urls for pair in split_url(url).pairs if is_noise(*pair)):
            values[name].add(value)
        ranked = [(len(seen), max(map(len, seen)), name) for name, seen in values.items() if name not in kept]
        if ranked and max(ranked)[0] >= MIN_NAMED_LINKS:
            self._kept[key] = [*kept, max(ranked)[-1]]


def _label(links: list[Link]) -> tuple[str, ...]:
    """The texts and pictures of one URL's links."""
    pictures = (image.get("src", "") for link in links for image in link.node.iter("img"))
    return (*(link.text for link in links), *pictures)
