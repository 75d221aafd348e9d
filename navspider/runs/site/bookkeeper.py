"""Enters each response in the account, and minds whether the site as a whole has stopped answering."""

import logging
import re
from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import unquote

from navspider.kinds.identity.url_keys import address_key, slug_of
from navspider.kinds.target import Target
from navspider.navigate.expectations import Expected
from navspider.navigate.frontier import Purpose
from navspider.navigate.site_navigator import SiteNavigator
from navspider.page import Page
from navspider.page.content import content_text, heading_of
from navspider.page.tokens import all_words
from navspider.page.url_parts import split_url
from navspider.page.walls import is_bare
from navspider.runs.site.account import Account, AccountEntry, Received
from navspider.runs.site.facts import RunFacts
from navspider.runs.site.messages import PERMANENT_REDIRECTS
from navspider.runs.site.outages import SITE_WIDE_REFUSALS, OutageWatch, status_if_everywhere
from navspider.runs.site.reader import Download, Reading
from navspider.runs.site.revisits import Revisits
from navspider.runs.site.unread import BARE, described, title_of, why_no_page
from navspider.runs.site.url_filter import UrlFilter
from navspider.store.outcome import Unread

logger = logging.getLogger(__name__)

MERGES_NAMED = 2
# An error page says a sentence or two.
MAX_SHORT_TEXT = 300
MAX_DIGESTED_TEXT = 20_000

_NUMBERED_WORD = re.compile(r"\b[^\W\d]*+\d\w*")


@dataclass(frozen=True, slots=True)
class Booking:
    """What follows from a response for the requests to come."""

    recovered: bool = False  # it had been owed, so retries are of use
    excused: bool = False  # an error that says nothing of the links like it
    check_health: bool = False  # after so many bad answers, a page that worked should be asked for again


class Bookkeeper:
    def __init__(
        self,
        target: Target,
        account: Account,
        health: OutageWatch,
        navigator: SiteNavigator,
        url_filter: UrlFilter,
        revisits: Revisits,
        facts: RunFacts,
    ) -> None:
        self._target, self._account, self._health, self._revisits = target, account, health, revisits
        self._navigator, self._expectations = navigator, navigator.expectations
        self._key_of, self._facts = url_filter.key, facts

    def note(self, reading: Reading) -> Booking:
        download, verdict = reading.download, reading.verdict
        key, link, response, record = download.key, download.link, download.response, download.revisited
        asked = key if record or not link.via else self._key_of(link.asked) or key
        if verdict.shows and not verdict.new and download.purpose != Purpose.HEALTH_CHECK:
            self._note_merge(link.url, verdict.shows)
        if self._is_as_asked(reading):
            self._health.worked(link.url, wanted=verdict.shows is not None or response.status == 304)
            return Booking(recovered=self._account.settle(asked) | self._account.settle(key))
        entry = _entry_of(reading, self._navigator.label_of(link))
        if entry.came == Received.BARE_PAGE and not self._facts.has_menus:
            entry.came = Received.SHORT_PAGE
        entry.record, entry.answers_before = record, self._health.answers
        entry.is_empty_listing = verdict.listing and not entry.has_failed
        logger.debug("%s %r: %r.", "Could not read" if entry.has_failed else "Rejected", link.url, entry.cause)
        unread = reading.unread or Unread(link.url, "failed", entry.cause, entry.status, entry.title)
        if download.purpose == Purpose.HEALTH_CHECK:
            self._note_health_check(download, entry, unread)
            return Booking(excused=True)
        if response.refusal in SITE_WIDE_REFUSALS and self._key_of(link.url):
            self._health.stop(status_if_everywhere(unread), _outage_reason(unread))
        has_failed_the_user = link.is_followed and entry.came == Received.FAILED
        if download.purpose or has_failed_the_user:  # wanted, whatever the links like it turn out to be
            entry.promise = Expected.TARGET if record or download.purpose == Purpose.NEEDED else Expected.LISTING
        expected = entry.promise or self._expectations.of(link)
        if self._may_be_wanted(download, entry):
            self._account.enter(asked, link, entry)
        if unread.state == "refused" and not response.refusal:
            self._target.walled(link.asked)
        is_due = self._note_health(download, entry, expected == Expected.TARGET)
        return Booking(excused=entry.came == Received.FAILED and bool(expected), check_health=is_due)

    def _is_as_asked(self, reading: Reading) -> bool:
        download, verdict, revisits = reading.download, reading.verdict, self._revisits
        if record := download.revisited:
            if record in revisits.emitted or revisits.is_answered_by_a_shared_page(record):
                return True
            is_known_elsewhere = download.link.via or verdict.findings or verdict.shows in revisits.known
            is_another = verdict.shows != revisits.shows(record) and is_known_elsewhere
            return download.response.status == 304 or (verdict.shows is not None and not is_another)
        if download.location:
            return bool(self._navigator.shown_by(self._key_of(download.location) or ""))
        if download.purpose in (Purpose.NEEDED, Purpose.HEALTH_CHECK) and self._was_target(download):
            return verdict.shows is not None
        return (verdict.shows is not None and not self._is_a_stranger(reading)) or reading.has_items

    def _is_a_stranger(self, reading: Reading) -> bool:
        """A record that another URL has given, under a name that neither this link nor its URL hints at."""
        link, first = reading.download.link, self._revisits.known.get(reading.verdict.shows or "")
        if reading.verdict.new or link.via or not (first and reading.page and " " in link.text):
            return False
        if split_url(first.url).path == split_url(link.url).path:
            return False
        name = set(all_words(heading_of(reading.page)))
        return 2 * len(name.intersection(all_words(f"{link.text} {unquote(split_url(link.url).path)}"))) < len(name)

    def _was_target(self, download: Download) -> bool:
        is_needed = download.purpose == Purpose.NEEDED
        return is_needed or bool(self._navigator.shown_by(self._key_of(download.link.asked) or ""))

    def _may_be_wanted(self, download: Download, entry: AccountEntry) -> bool:
        purpose, response = download.purpose, download.response
        if purpose == Purpose.EXAMPLE or (purpose == Purpose.START and not entry.has_failed and response.status < 400):
            return False
        if response.refusal:
            is_wanted = entry.promise or self._expectations.of_forbidden(download.link)
            return response.refusal == "robots" and bool(is_wanted)
        # Where every page is wanted, the target itself counts those that it leaves out.
        return entry.has_failed or bool(entry.record) or not self._target.exhaustive

    def _note_health(self, download: Download, entry: AccountEntry, is_target: bool) -> bool:
        """Whether a health check is due."""
        has_failed = entry.has_failed and not download.response.refusal
        is_doubtful = entry.came in (Received.BARE_PAGE, Received.SHORT_PAGE) or entry.moved == "temporarily"
        if has_failed or (is_target and is_doubtful) or (entry.record and not entry.moved):
            return self._health.note_bad_answer()
        if download.response.status == 200 and entry.came != Received.ABSENT:
            self._health.worked(download.link.url, wanted=False)
        return False

    def _note_health_check(self, download: Download, entry: AccountEntry, unread: Unread) -> None:
        if entry.has_failed or entry.came == Received.ABSENT or entry.moved or self._was_target(download):
            self._health.check_failed(unread, _outage_reason(unread))
        else:
            self._health.worked(download.link.url, wanted=False)

    def _note_merge(self, url: str, shows: str) -> None:
        if self._target.exhaustive:
            return
        self._facts.merges += 1
        if len(self._facts.merged) < MERGES_NAMED:
            first = self._revisits.known.get(shows)
            self._facts.merged = [*self._facts.merged, [url, first.url if first and first.url != url else ""]]


def _outage_reason(unread: Unread) -> str:
    return f"The site stopped answering in mid-crawl: {described(unread)}."


def _entry_of(reading: Reading, label: str) -> AccountEntry:
    """Of a response that is not what was asked for. `label` names the page that was expected."""
    link, response, location = reading.download.link, reading.download.response, reading.download.location
    evidence, shows = reading.unread, reading.verdict.shows
    end = location or link.url
    entry = AccountEntry(link.asked, Received.OTHER_PAGE, "not a web page", response.status, title_of(response))
    if end != link.asked and slug_of(address_key(end)) != slug_of(address_key(link.asked)):
        is_temporary = link.temporary or (location is not None and response.status not in PERMANENT_REDIRECTS)
        entry.moved, entry.place = "temporarily" if is_temporary else "permanently", end.partition("?")[0]
    if location in (*(link.via or ()), link.url) or (location and not entry.moved and link.via):
        evidence = why_no_page(link.url, response)
    if evidence:
        entry.came, entry.cause = Received(evidence.state), evidence.cause
    elif shows:
        entry.came, entry.cause, entry.place = Received.OTHER_TARGET, "another record", entry.place or shows
    elif location:
        entry.came, entry.cause = Received.REDIRECT, ""
    elif response.page:
        entry.came, entry.cause = _kind_of(response.page, "" if entry.moved else label)
        entry.place = entry.place or _text_digest(response.page)
    if entry.moved or location:
        entry.cause = f"a redirect to {end}{f' with {entry.cause}' if entry.cause else ''}"
    return entry


def _kind_of(page: Page, label: str) -> tuple[Received, str]:
    if label and label.casefold() in f"{page.title} {heading_of(page)}".casefold():
        return Received.NAMED_PAGE, "no record could be read from it"
    if is_bare(page):
        return Received.BARE_PAGE, BARE
    if len(content_text(page)) <= MAX_SHORT_TEXT:
        return Received.SHORT_PAGE, "a short notice"
    return Received.OTHER_PAGE, "a page of another kind"


def _text_digest(page: Page) -> str:
    """Without the numbers in its text, since error pages give a time or a reference."""
    text = f"{page.title} {heading_of(page)} {_NUMBERED_WORD.sub('', content_text(page)[:MAX_DIGESTED_TEXT])}"
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
