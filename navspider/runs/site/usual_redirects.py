"""Learns the redirects that only respell a URL (a trailing slash, `www.`, https), so that they are not paid again."""

import logging
from dataclasses import dataclass

from navspider.page.url_parts import address_of
from navspider.page.urls import origin_of, site_of
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)

# A rule is used while it has this much credit. Each time that it holds earns one, and a failure costs this much.
ENOUGH = 2
# A dead link fails under any spelling, so a rule that has often held outlasts a few.
MAX_CREDIT = 8
MAX_RULES = 1_000


@dataclass(slots=True)
class Rule:
    origin: str = ""  # where a whole origin leads; empty if a URL pattern gains or loses its trailing slash
    credit: int = 0


class UsualRedirects:
    def __init__(self, state: SiteState) -> None:
        self._rules = state.table("usual-redirects", Rule, lasting=True)  # by origin, or by URL pattern

    def destination(self, url: str) -> str | None:
        """Where that URL is expected to redirect."""
        if not self._rules:
            return None
        origin, slash = (self._rules.get(name, Rule()) for name in _rule_names(url))
        guess = _with_origin(url, origin.origin) if origin.credit >= ENOUGH else url
        guess = _with_other_slash(guess) if slash.credit >= ENOUGH else guess
        return None if guess == url else guess

    def redirected(self, url: str, location: str) -> None:
        for name, origin in _rules_between(url, location):
            rule = self._rules.get(name)
            if rule or len(self._rules) < MAX_RULES:
                credit = rule.credit if rule and rule.origin == origin else 0
                self._rules[name] = Rule(origin, min(credit + 1, MAX_CREDIT))

    def failed(self, url: str, guess: str) -> None:
        logger.debug("Asking for %r as it was written: %r, where its like redirect, gave no page.", url, guess)
        for name, origin in _rules_between(url, guess):
            if name in self._rules:
                self._rules[name] = Rule(origin, max(self._rules[name].credit - ENOUGH, 0))

    def answered(self, url: str) -> None:
        """It gave a page as it was written, so no rule holds for its like."""
        for name in _rule_names(url) if self._rules else ():
            if name in self._rules:
                del self._rules[name]


def _rule_names(url: str) -> tuple[str, str]:
    address = address_of(url)
    has_slash = url.partition("?")[0].endswith("/")
    return address.origin, f"{address.pattern} {'with' if has_slash else 'without'} slash"


def _rules_between(url: str, location: str) -> list[tuple[str, str]]:
    """The names and origins of the rules that make the one of the other. Empty if more than its spelling differs."""
    by_origin, by_pattern = _rule_names(url)
    moved = _with_origin(url, origin_of(location))
    if site_of(url) != site_of(location) or location not in (moved, _with_other_slash(moved)):
        return []
    return [(by_origin, origin_of(location))] * (moved != url) + [(by_pattern, "")] * (moved != location)


def _with_origin(url: str, origin: str) -> str:
    return origin + url[len(origin_of(url)) :]


def _with_other_slash(url: str) -> str:
    location, mark, query = url.partition("?")
    if location == f"{origin_of(url)}/":
        return url
    return (location[:-1] if location.endswith("/") else f"{location}/") + mark + query
