"""Redirects that lead only to more redirects, or to pages that are known."""

import logging

from navspider.page.url_parts import shape_of
from navspider.store.outcome import Trap
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# http to https, to www, to a slash, to a language and to a new name make five, but not among URLs of one shape.
MAX_HOPS = 6
# Many chains side by side, of which none has come to an end.
MAX_FRUITLESS = 12
# Random short links that lead to pages we have.
MAX_ALIASES_IN_A_ROW = 12


class RedirectChains:
    def __init__(self, state: SiteState) -> None:
        self._endless: Table[str] = state.table("traps.redirect_chains")  # an example, by shape
        self._hops: dict[str, int] = {}  # how many redirects among URLs of its shape led to a URL
        self._requests: dict[str, int] = {}
        self._aliases: dict[str, tuple[int, str]] = {}  # how many in a row led to known pages, and the last
        self._answered: set[str] = set()
        self._lead_somewhere: set[str] = set()

    def redirected(self, url: str, to: str, is_made_up_alias: bool) -> None:
        shape = shape_of(url).text
        self._aliases[shape] = (self._aliases.get(shape, (0, ""))[0] + 1, url) if is_made_up_alias else (0, "")
        self._requests[shape] = self._requests.get(shape, 0) + 1
        hops = self._hops.pop(url, 0) + 1
        if shape_of(to).text != shape:
            self._lead_somewhere.add(shape)
            return
        self._hops[to] = hops
        fruitless = shape not in self._lead_somewhere and self._requests[shape] > MAX_FRUITLESS
        if hops > MAX_HOPS or (fruitless and hops > MAX_HOPS // 2):
            logger.debug("Trap found: redirect-chain at %r, such as %r: %d redirects in a row", shape, url, hops)
            self._endless[shape] = url

    def answered(self, url: str) -> None:
        self._hops.pop(url, None)
        self._answered.add(shape := shape_of(url).text)
        self._lead_somewhere.add(shape)

    def is_spent_alias(self, url: str) -> bool:
        return bool(self._aliases) and self._leads_to_known_pages(shape_of(url).text)

    def is_endless(self, url: str) -> bool:
        """Where URLs of that shape have shown pages too, only the chain itself is given up."""
        if not self._endless or (shape := shape_of(url).text) not in self._endless:
            return False
        return shape not in self._lead_somewhere or self._hops.get(url, 0) > 1

    def reports(self) -> list[Trap]:
        onward = "its redirects led only to more addresses of the same look"
        back = "its redirects led only to known pages"
        found = [("redirect-chain", shape, onward, example) for shape, example in self._endless.items()]
        found += [
            ("aliases", shape, back, last)
            for shape, (_, last) in self._aliases.items()
            if self._leads_to_known_pages(shape)
        ]
        return [Trap(kind, shape, evidence, url, self._requests.get(shape, 0)) for kind, shape, evidence, url in found]

    def _leads_to_known_pages(self, shape: str) -> bool:
        return shape not in self._answered and self._aliases.get(shape, (0, ""))[0] >= MAX_ALIASES_IN_A_ROW
