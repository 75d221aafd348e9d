"""Tells by its structure what kind of link one is, and how central."""

from functools import lru_cache

from navspider.navigate.frontier import Centrality, Frontier
from navspider.navigate.link_features import SeenLink
from navspider.navigate.places import BOILERPLATE, Region, words_in
from navspider.navigate.referring_pages import Referrer
from navspider.navigate.yields import LinkKind
from navspider.page.url_parts import SplitUrl, is_dispatcher
from navspider.store.state import SiteState
from navspider.words import words

# Deeper levels share one group, so that an endless tree gets a few requests only.
SCOUTED_LEVELS = 7
# As plain numbers: arithmetic on flags is slow.
_MENU, _MENU_OR_FOOTER, _FILTER = map(int, (Region.MENU, Region.MENU | Region.FOOTER, Region.FILTER))


class LinkKinds:
    def __init__(self, state: SiteState, frontier: Frontier) -> None:
        self._languages = state.table("languages")
        self._frontier = frontier

    def set_languages(self, languages: list[str]) -> None:
        """Links that ask for any other language are foreign."""
        for language in languages:
            self._languages[language] = True

    def of(self, link: SeenLink, here: SplitUrl, referrer: Referrer | None) -> LinkKind:
        """`here` and `referrer` are those of the page that has the link."""
        regions = link.place.regions if link.place else 0
        if link.flips:
            return LinkKind.OPTIONAL_PAGE
        if self._is_variant(link, here, referrer) or (regions & _FILTER and link.address.query):
            return LinkKind.VARIANT
        if self.is_foreign(link.address):
            return LinkKind.FOREIGN
        if _is_side_listing(link.address.pattern):
            return LinkKind.SIDE
        return LinkKind.LINK if _in_menu(link) or (referrer and referrer.standing) else LinkKind.SIDE

    def is_foreign(self, address: SplitUrl) -> bool:
        language = address.language
        return language is not None and language not in self._languages

    def _is_variant(self, link: SeenLink, here: SplitUrl, referrer: Referrer | None) -> bool:
        address = link.address
        if link.variant or not address.query:
            return link.variant
        if address.query[-1][1] in ("0", "1") and link.url.rpartition("&")[0] in self._frontier.done:
            return True  # page=1, start=0
        if is_dispatcher(address):
            return referrer is not None and referrer.variant and address.query[0] in here.query[:1]
        bare = link.url.partition("?")[0]
        return bare in self._frontier.done or bare in self._frontier.queue


def centrality_of(link: SeenLink, kind: LinkKind, referrer: Referrer | None) -> Centrality:
    if kind != LinkKind.LINK:
        return Centrality.ASIDE
    return Centrality.MENU if _in_menu(link) or (referrer and referrer.source is None) else Centrality.MAIN


def level_of(link: SeenLink, kind: LinkKind, referrer: Referrer | None) -> int:
    """0 unless the link is one of a list in a central page's own content."""
    is_own = link.place is not None and not link.place.regions & BOILERPLATE
    return (
        min(referrer.depth + 1, SCOUTED_LEVELS)
        if referrer and kind == LinkKind.LINK and is_own and link.alike > 1
        else 0
    )


@lru_cache(maxsize=2_000)
def _is_side_listing(pattern: str) -> bool:
    """Tags, brands, searches and members' pages list again what the categories do."""
    return any(word in words("link_side_listing") or word in words("link_service") for word in words_in(pattern))


def _in_menu(link: SeenLink) -> bool:
    return link.place is not None and link.place.regions & _MENU_OR_FOOTER == _MENU
