"""Goes on from a response: follows its redirect, or tells the navigator and the trap rules what it was."""

import logging

from navspider.kinds.target import Finding, Target
from navspider.navigate.frontier import Purpose
from navspider.navigate.site_navigator import SiteNavigator
from navspider.navigate.yields import LinkKind
from navspider.page import Link
from navspider.runs.site.account import Account, Received
from navspider.runs.site.messages import MAX_REDIRECTS, PERMANENT_REDIRECTS, Doubt
from navspider.runs.site.reader import Download, Reading
from navspider.runs.site.unread import ABSENT
from navspider.runs.site.url_filter import UrlFilter
from navspider.runs.site.usual_redirects import UsualRedirects
from navspider.traps.traps import Traps

logger = logging.getLogger(__name__)

# What servers answer to a misspelt URL.
WRONG_URL = (400, 403, *ABSENT, 500)


class Follower:
    def __init__(
        self, navigator: SiteNavigator, url_filter: UrlFilter, traps: Traps, account: Account, usual: UsualRedirects
    ) -> None:
        self._navigator, self._frontier = navigator, navigator.frontier
        self._url_filter, self._traps, self._account, self._usual = url_filter, traps, account, usual

    def redirect(self, download: Download, opened: bool) -> bool:
        """Follows a redirect, if it is one that leads somewhere new; or takes back one that was wrongly guessed."""
        key, link, location, status = download.key, download.link, download.location, download.response.status
        if link.is_guessed and (location or download.response.refusal or status in WRONG_URL):
            self._usual.failed(link.asked, link.url)
            self._navigator.undo_guess(key, self._url_filter.key(link.asked) or key)
            return True
        if location is None:
            if status == 200:
                self._usual.answered(link.url)
                if link.is_guessed:
                    self._usual.redirected(link.asked, link.url)
            return False
        self._usual.redirected(link.url, location)
        via = [*(link.via or []), link.url]
        # Coming back once is how sites set a cookie.
        if len(via) > MAX_REDIRECTS or via.count(location) > 1:
            return False
        self._traps.redirected(link.url, location)
        new_key = self._url_filter.admit(location)
        may_leave_site = not opened or link.group.startswith(LinkKind.SITEMAP)
        keeps_key = download.revisited or download.purpose == Purpose.HEALTH_CHECK
        if may_leave_site or (new_key and (keeps_key or new_key in map(self._url_filter.key, via))):
            new_key = key
        elif new_key is None or new_key in self._frontier.in_flight or self._is_settled(new_key, key):
            logger.debug("Not following %r to %r: it is excluded, or has been asked for.", link.url, location)
            return False
        self._traps.observe(link.url, link.source, status, None, None)
        self._navigator.redirect(key, new_key, location, temporary=status not in PERMANENT_REDIRECTS)
        return True

    def learn(self, reading: Reading) -> None:
        """Before the page's links are chosen, since their keys depend on what it shows of duplicates."""
        download, verdict = reading.download, reading.verdict
        link, status = download.link, download.response.status
        # The pages of an application all look the same until they are rendered.
        if status and not reading.has_failed and download.response.doubt in (None, Doubt.MORE):
            bounded = verdict.listing and self._navigator.continues_a_listing(link)
            self._traps.observe(link.url, link.source, status, reading.page, verdict, bounded)
        for duplicate in map(self._url_filter.key, [*(link.via or []), link.url, *verdict.aliases]):
            if duplicate and duplicate != download.key and duplicate not in self._frontier.in_flight:
                self._navigator.drop(duplicate, verdict.shows or "")

    def follow(self, reading: Reading, links: list[Link], excused: bool) -> None:
        """`excused`: an error that says nothing of the links like this one."""
        key, response = reading.download.key, reading.download.response
        if reading.page and not reading.is_wall_or_error:
            self._navigator.on_page(key, reading.page, reading.layout, reading.verdict, links, reading.new_records)
        elif response.refusal or response.status == 304:
            self._navigator.drop(key)
        elif reading.sitemap:
            self._navigator.on_sitemap(key, reading.sitemap)
        else:
            self._navigator.on_no_page(key, dead=reading.has_failed or response.status in ABSENT, excused=excused)

    def request_needs(self, reading: Reading, target: Target) -> list[Finding]:
        """Queues the pages that a record still needs. Gives the records that can wait for no more."""
        download, verdict, findings = reading.download, reading.verdict, []
        for url in verdict.needs:
            key = self._url_filter.key(url)
            if key is None or key in self._frontier.done or not self._url_filter.permits(url):
                findings += target.missed(url)
            else:
                self._navigator.prioritize(key, url, Purpose.NEEDED, download.link.url)
        for url in verdict.again:
            if (key := self._url_filter.key(url)) and not self._frontier.done.get(key):
                if key in self._frontier.done:
                    del self._frontier.done[key]
                self._navigator.prioritize(key, url, Purpose.NEEDED, download.link.url)
        if download.purpose == Purpose.NEEDED and (not verdict.shows or download.link.via):
            is_unexplained = reading.page and not (reading.unread or verdict.shows or reading.has_items)
            if not (reading.has_failed or is_unexplained):  # those are retried, so their record waits
                findings += target.missed(download.link.asked)
        return findings

    def _is_settled(self, destination: str, key: str) -> bool:
        """A retry follows its redirect again if the failure lay behind it, unless a target has been found there."""
        done, entry = self._frontier.done, self._account.entries.get(key)
        return destination in done and (bool(done[destination]) or not entry or entry.came == Received.REDIRECT)
