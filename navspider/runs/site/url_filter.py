"""Which URLs a site's crawl may fetch, and which of them are the same."""

import logging
from collections.abc import Callable

from navspider.options.options import SiteSettings
from navspider.page.urls import origin_of, site_of
from navspider.runs.site.messages import RobotRules
from navspider.store.state import SiteState
from navspider.traps.traps import Traps
from navspider.traps.url_rules import hard_refusal
from navspider.words import words

logger = logging.getLogger(__name__)


def is_file(url: str) -> bool:
    path = url[len(origin_of(url)) :].partition("?")[0]
    return path.rpartition(".")[2].lower() in words("file_endings")


class UrlFilter:
    def __init__(self, state: SiteState, settings: SiteSettings, traps: Traps, shuns: Callable[[str], bool]) -> None:
        self.refusals = state.table("refusals")
        self.robots: dict[str, RobotRules] = {}
        self._origins = state.table("origins")  # the scheme and use of `www.` that each of the site's hosts prefers
        self._settings, self._traps, self._shuns = settings, traps, shuns

    def include(self, url: str) -> None:
        if site_of(url) not in self._origins:
            self._origins[site_of(url)] = origin_of(url)

    def key(self, url: str) -> str | None:
        """Equal for URLs that are known to show the same page. None for a URL of another site."""
        if not (origin := self._origins.get(site_of(url))):
            return None
        # Where it can, the key is the URL's own string: a million copies take 100 MB.
        return self._traps.key(url if origin == origin_of(url) else origin + url[len(origin_of(url)) :])

    def admit(self, url: str) -> str | None:
        """The key of a link that is worth queueing."""
        if site_of(url) not in self._origins or is_file(url) or self._shuns(url):
            return None
        if reason := hard_refusal(url) or (None if self.permits(url) else "site-settings"):
            logger.debug("Skipped %r: %s.", url, reason)
            self.count_refusal(reason)
            return None
        return self.key(url)

    def refusal(self, url: str, proven: bool = False) -> str | None:
        """At the last moment before a request. `proven`: links like it lead to targets, however empty their pages."""
        reason = "robots" if self.robots_forbid(url) else self._traps.refusal(url)
        if reason is None or (proven and reason.startswith("trap:")):
            return None
        self.count_refusal(reason)
        return reason

    def robots_forbid(self, url: str) -> bool:
        """As far as is known."""
        robots = self.robots.get(origin_of(url))
        return robots is not None and not robots.allows(url)

    def permits(self, url: str) -> bool:
        """By the user's patterns."""
        allow, deny = self._settings.allow, self._settings.deny
        return not any(one.search(url) for one in deny) and (not allow or any(one.search(url) for one in allow))

    def count_refusal(self, reason: str) -> None:
        self.refusals[reason] = self.refusals.get(reason, 0) + 1
