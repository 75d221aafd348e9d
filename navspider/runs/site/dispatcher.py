"""Decides what one site's crawl sends next: a probe, a revisit, the navigator's choice, or a retry."""

import logging
from collections import deque

from navspider.navigate.frontier import Purpose, QueuedLink
from navspider.navigate.site_navigator import SiteNavigator
from navspider.navigate.stopping import PROMISING
from navspider.page import Link, Page
from navspider.runs.site.account import Account, AccountEntry, Received
from navspider.runs.site.forum_updates import ForumUpdates
from navspider.runs.site.messages import PROBE_GROUP, CrawlRequest
from navspider.runs.site.outages import OutageWatch
from navspider.runs.site.retries import Retries
from navspider.runs.site.revisits import Revisits, revisit_key, revisited_record
from navspider.runs.site.unread import ROBOTS_FORBID
from navspider.runs.site.unrendered import Unrendered
from navspider.runs.site.url_filter import UrlFilter
from navspider.runs.site.usual_redirects import UsualRedirects
from navspider.traps.traps import Traps

logger = logging.getLogger(__name__)

_PURPOSES: dict[str, str] = {
    Purpose.START: "a start URL",
    Purpose.EXAMPLE: "an example",
    Purpose.NEEDED: "a record needs it",
    Purpose.REVISIT: "an earlier run knew it",
    Purpose.HEALTH_CHECK: "to check that the site still answers",
}


class Dispatcher:
    def __init__(
        self,
        site: str,
        navigator: SiteNavigator,
        url_filter: UrlFilter,
        traps: Traps,
        revisits: Revisits,
        news: ForumUpdates | None,
        account: Account,
        retries: Retries,
        health: OutageWatch,
        unrendered: Unrendered,
        usual: UsualRedirects,
    ) -> None:
        self.in_flight: dict[CrawlRequest, str | None] = {}  # each request's key; a probe has none
        self._site, self._navigator, self._url_filter, self._traps = site, navigator, url_filter, traps
        self._revisits, self._news, self._usual = revisits, news, usual
        self._account, self._retries, self._health, self._unrendered = account, retries, health, unrendered
        if news and news.compares:
            revisits.put_listings_first()
        self._frontier = navigator.frontier
        self._postponed: deque[str] = deque()
        self._ready: tuple[CrawlRequest, str | None] | None = None

    def has_next(self, opened: bool) -> bool:
        if self._ready is None:
            if probe := self._traps.probe():
                logger.debug("Chose %r: an invented URL, to test for a trap.", probe)
                self._ready = CrawlRequest(probe, self._site, PROBE_GROUP), None
            elif key := self._choose(opened):
                self._ready = self._request(key, self._frontier.queue[key]), key
        return self._ready is not None

    def send(self) -> CrawlRequest:
        assert self._ready, "has_next comes first"
        (request, key), self._ready = self._ready, None
        self.in_flight[request] = key
        return request

    def queue_forum_updates(self, page: Page, links: list[Link], is_listing: bool, is_start: bool) -> list[Link]:
        """On a forum that was crawled before, queues what has news. Gives the links that are still to be followed."""
        if not (self._news and links):
            return links
        changed, unknown = self._news.read(page) if is_listing or is_start else ({}, set())
        if not self._news.compares:
            return links
        if is_listing:
            self._revisits.reconsider()
        for name in self._revisits.names_of(set(changed), self._news.subject_of, self._url_filter.key):
            self._revisit(name)
        for key, url in changed.items():
            if not self._news.subject_of(key):
                self._again(key, url)
        return [link for link in links if link.url in unknown]

    def _revisit(self, name: str) -> bool:
        """Queues a page from an earlier run, unless this run has already been there."""
        known = self._revisits.known[name]
        return self._again(revisit_key(name) if known.type else self._url_filter.key(known.url), known.url)

    def _again(self, key: str | None, url: str) -> bool:
        if (
            key is None
            or key in self._frontier.done
            or key in self._frontier.in_flight
            or not self._url_filter.permits(url)
        ):
            return False
        self._navigator.prioritize(key, url, Purpose.REVISIT)
        return True

    def check_health(self) -> bool:
        """Asks again for a page that worked, to learn whether the whole site has turned."""
        if working_url := self._health.working_url:
            self._navigator.prioritize(
                f"{Purpose.HEALTH_CHECK} {len(self._frontier.done)}", working_url, Purpose.HEALTH_CHECK
            )
        return working_url is not None

    def _request(self, key: str, queued: QueuedLink) -> CrawlRequest:
        request = CrawlRequest(queued.url, self._site, queued.group, queued.source, is_followed=queued.is_followed)
        request.may_wait = self._unrendered.may_wait and not revisited_record(key)
        if queued.via:
            request.referer = queued.source if queued.is_guessed else queued.via[-1]
        else:
            known = self._revisits.known.get(revisited_record(key))
            request.headers = known.conditions if known else {}
            request.chosen_by_user = self._navigator.purpose(queued) in (Purpose.START, Purpose.EXAMPLE)
        return request

    def _choose(self, opened: bool) -> str | None:
        navigator = self._navigator
        while True:
            if opened and self._revisits and not self._frontier.urgent():
                self._queue_revisit()
            if not (best := navigator.peek()):
                if (key := self._take_postponed()) or not (opened and self._queue_owed()):
                    return key
                continue
            if not navigator.has_room(*best):
                return None
            key, queued = best[0], navigator.start(*best)
            if purpose := navigator.purpose(queued):
                logger.debug("Chose %r before all others: %s.", queued.url, _PURPOSES[purpose])
                return key
            if self._is_skipped(key, queued):
                continue
            # Without a stop rule, only the order keeps filter pages from looking like the way to new targets.
            if navigator.stop_rule.enabled or queued.urgent or not self._traps.postpones(queued.url):
                if not queued.urgent and self._saves_redirect(key, queued):
                    continue
                why = "the best" if best[1] >= PROMISING else "the audit"
                if queued.urgent:
                    why = "your spider asked for it" if queued.is_followed else "a retry or redirect"
                logger.debug("Chose %r from group %r, expecting %.2f: %s.", queued.url, queued.group, best[1], why)
                return key
            logger.debug("Postponed %r: it can be judged better after all other links.", queued.url)
            navigator.postpone(key)
            self._postponed.append(key)

    def _saves_redirect(self, key: str, queued: QueuedLink) -> bool:
        """Goes straight to where links like it have redirected."""
        url = self._usual.destination(queued.url)
        if not url or not (new_key := self._url_filter.admit(url)) or self._url_filter.robots_forbid(url):
            return False
        if shows := self._frontier.done.get(new_key):
            self._navigator.drop(key, shows)
        elif new_key == key or not (new_key in self._frontier.done or new_key in self._frontier.in_flight):
            self._navigator.redirect(key, new_key, url, temporary=False, is_guessed=True)
        elif url in self._navigator.referrers.pages:
            self._navigator.drop(key)
        else:
            return False
        logger.debug("Took %r for %r: links like it redirect so.", queued.url, url)
        return True

    def _queue_owed(self) -> bool:
        """Last of all. Pages that were missing when the crawl ended may be the start of an outage."""
        if self._retries.queue_next():
            return True
        if self.in_flight:
            return False
        last = (miss for miss in self._account.misses() if miss.entry.answers_before == self._health.answers)
        if any(miss.state == "absent" for miss in last) and self.check_health():
            return True
        return self._retries.plan() or self._unrendered.sample_if_needed()

    def _take_postponed(self) -> str | None:
        while self._postponed:
            queued = self._frontier.queue.get(self._postponed[0])
            if queued and self.in_flight and self._traps.postpones(queued.url):
                break
            key = self._postponed.popleft()
            if queued and not self._is_skipped(key, self._navigator.start(key, 0.0)):
                return key
        return None

    def _queue_revisit(self) -> None:
        news = self._news
        if news and news.compares and not all(revisited_record(key or "") for key in self.in_flight.values()):
            return  # a board that is on its way may vouch for the rest
        while name := self._revisits.take():
            known = self._revisits.known[name]
            if news and not known.is_unfinished and news.is_quiet(known):
                self._revisits.pass_over(name)
            elif self._revisit(name):
                return

    def _is_skipped(self, key: str, queued: QueuedLink) -> bool:
        """What has been learned since the link was queued may make it needless."""
        now = self._url_filter.key(queued.url) or key
        duplicate = now != key and not queued.via and (now in self._frontier.done or now in self._frontier.in_flight)
        refusal = None if duplicate else self._url_filter.refusal(queued.url, self._navigator.leads_on(queued))
        if refusal == "robots" and self._navigator.expectations.of_forbidden(queued):
            self._account.enter(key, queued, AccountEntry(queued.asked, Received.REFUSED, ROBOTS_FORBID))
        if duplicate or refusal:
            logger.debug("Skipped %r: %s.", queued.url, refusal or "duplicate")
            self._navigator.drop(key)
        return duplicate or refusal is not None
