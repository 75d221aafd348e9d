"""The status that a site's run ends with, and the sentences that explain it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from navspider.kinds.target import Target
from navspider.navigate.expectations import ENOUGH_PAGES, Expected
from navspider.navigate.frontier import Frontier, QueuedLink
from navspider.navigate.site_navigator import SiteNavigator
from navspider.navigate.totals import Shortfall
from navspider.runs.site.account import MANY, Account, MissingPage, MissingPages, Received
from navspider.runs.site.base_crawl import BaseCrawl
from navspider.runs.site.facts import RunFacts
from navspider.runs.site.outages import OutageWatch
from navspider.runs.site.revisits import Revisits
from navspider.runs.site.subdomains import Subdomains
from navspider.runs.site.unread import MAX_UNREAD, ROBOTS_FORBID, described
from navspider.store.outcome import Status, Unread

SAMPLES = 2
# Where nothing was found: with so many working pages for each one that is owed, the site itself was seen.
WORKING_PER_OWED = 5
# Many sites have dead links. Where they stand for this many times the records found, the site is broken.
DEAD_PER_RECORD = 2


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str
    missing: int = 0
    notes: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


@dataclass(frozen=True)
class ClosedRun:
    """What a run's status is read from. Nothing here changes it."""

    crawl: BaseCrawl
    kind: type[Target]
    facts: RunFacts
    health: OutageWatch
    account: Account
    navigator: SiteNavigator
    frontier: Frontier
    revisits: Revisits
    subdomains: Subdomains
    refusals: dict[str, int]
    is_section: bool
    fetched_updates_only: bool  # of a forum that was crawled before

    def ending(self) -> Ending:
        statement = self.account.statement(self.crawl.records)
        if not self.crawl.records and self._are_only_odd_pages(statement.outstanding):
            statement = replace(statement, outstanding=[])
        shortfalls, excused = self._shortfalls(statement)
        missing = sum(shortfall.missing for shortfall in shortfalls)
        status, reason = self._status(statement, shortfalls)
        if self.health.verdict and self.facts.opened:
            missing = self.revisits.unconfirmed or missing + self._worth(self.navigator.expected_of_queue())
        notes = [shortfall.reason for shortfall in shortfalls if shortfall.reason != reason and not self.health.verdict]
        if missing and self.crawl.records:
            reason += f" About {_counted(missing, 'record')} {'is' if missing == 1 else 'are'} missing."
        unread = [miss.unread for miss in (*statement.outstanding, *statement.absent)[:MAX_UNREAD]]
        return Ending(status, reason, missing, [*notes, *excused, *self._remarks(statement)], unread)

    def _are_only_odd_pages(self, owed: list[MissingPage]) -> bool:
        """A site without targets has a bare page or two, such as slides, that were only guessed to be listings."""
        are_guesses = all(
            miss.promise == Expected.LISTING and not (miss.entry.has_failed or miss.entry.promise) for miss in owed
        )
        return are_guesses and len(owed) < ENOUGH_PAGES and self._was_seen(owed)

    def _was_seen(self, owed: list[MissingPage]) -> bool:
        return self.health.answers > WORKING_PER_OWED * len(owed)

    def _status(self, statement: MissingPages, shortfalls: list[Shortfall]) -> tuple[Status, str]:
        if self.health.verdict:
            status, reason = self.health.verdict
            return "partial" if status == "failed" and self.crawl.records else status, reason
        if self.facts.unfinished:
            return "partial", self.crawl.why_cut_short
        if not self.crawl.records and (cause := self._why_nothing(statement)):
            return cause
        if shortfalls:
            return "partial", shortfalls[0].reason
        if not self.crawl.records:
            return "complete", self._no_such_pages()
        if self.is_section and not self.facts.listings and not self.kind.exhaustive:
            return "complete", "The start URL lists nothing, so the section is that one page."
        if self.fetched_updates_only:
            return "complete", "Only boards and threads with news were read again."
        if self.frontier.queue:
            return "complete", "Its productive links are exhausted, and a sample of the rest found nothing new."
        return "complete", "Every link was followed."

    def _shortfalls(self, statement: MissingPages) -> tuple[list[Shortfall], list[str]]:
        """All that keeps the site from being complete, the largest first; and a note on what its sitemaps make good."""
        excused = []
        owed, short = statement.outstanding, None
        found = self.navigator.found()
        if not (self.facts.unfinished or self.health.verdict or self.kind.exhaustive):
            short = self.navigator.totals.shortfall(found, self._is_dead_end)
        # Many shops cap their listings, or forbid their pagers, and give crawlers a sitemap instead.
        if (short or any(map(_is_forbidden_listing, owed))) and self.navigator.sitemaps_fill_in(found):
            gap = short.reason if short else "robots.txt forbids some of its listing pages."
            excused.append(f"{gap} Its sitemaps name more than its listings show, and were relied on.")
            owed, short = [miss for miss in owed if not _is_forbidden_listing(miss)], None
        shortfalls = [*([self._unread(owed)] if owed else []), *([short] if short else [])]
        shortfalls += self._dead_links(statement)
        if vanished := self.revisits.held_back:
            pages = _counted(vanished, "known page")
            reason = f"{pages} vanished at once; they are marked gone if the next run agrees."
            shortfalls.append(Shortfall(vanished, reason))
        if unfinished := self.revisits.unfinished:
            reason = f"{_counted(len(unfinished), 'record')} could be read only in part, such as {unfinished[0]}."
            shortfalls.append(Shortfall(0, reason))
        if elsewhere := self.subdomains.targets:
            hosts = ", ".join(host for host, _ in Counter(elsewhere.values()).most_common(SAMPLES))
            pages = _counted(len(elsewhere), "page")
            reason = f"Its listings lead to {pages} on {hosts}, which is not among the start URLs."
            shortfalls.append(Shortfall(len(elsewhere), reason))
        return sorted(shortfalls, key=lambda shortfall: -shortfall.missing), excused

    def _dead_links(self, statement: MissingPages) -> list[Shortfall]:
        dead = [miss for miss in statement.absent if not miss.entry.record and self._hides_targets(miss)]
        lost = self._worth(Counter(miss.promise for miss in dead))
        if len(dead) < MANY or not 0 < DEAD_PER_RECORD * self.crawl.records <= lost:
            return []
        return [Shortfall(lost, f"Most of what it links to is not there, such as {_samples(dead)}.")]

    def _hides_targets(self, miss: MissingPage) -> bool:
        """A menu's dead links say little of what is lost, unless no listing works."""
        link, navigator = QueuedLink(**miss.entry.lead), self.navigator
        if miss.promise == Expected.TARGET or navigator.is_next_page(link):
            return True
        return self._lacks_listings and navigator.expectations.is_a_main_menu_item(link)

    @cached_property
    def _lacks_listings(self) -> bool:
        return self.navigator.has_targets_but_no_listing()

    def _unread(self, owed: list[MissingPage]) -> Shortfall:
        expectations = Counter(miss.promise for miss in owed)
        pages = " and ".join(
            _counted(expectations[promise], noun)
            for promise, noun in ((Expected.TARGET, "wanted page"), (Expected.LISTING, "listing page"))
            if expectations[promise]
        )
        # The records of a listing that an earlier run read are asked for by themselves.
        expectations.subtract(
            miss.promise for miss in owed if miss.entry.promise == Expected.LISTING and self.revisits.known
        )
        expectations[Expected.TARGET] += sum(self.revisits.records_behind(miss.entry.record) - 1 for miss in owed)
        return Shortfall(self._worth(expectations), f"{pages} could not be read, such as {_samples(owed)}.")

    def _worth(self, expectations: Counter[Expected]) -> int:
        """In records. A listing is taken to be like those that were read."""
        listings = len(self.navigator.totals.first_pages())
        each = max(1, self.navigator.stop_rule.targets // max(1, listings))
        return expectations[Expected.TARGET] + each * expectations[Expected.LISTING]

    def _why_nothing(self, statement: MissingPages) -> tuple[Status, str] | None:
        """What kept the crawl from seeing the site, if anything did."""
        owed = [miss for miss in statement.outstanding if miss.state != "rejected"]
        walls = [unread for unread in self.account.of_kind(Received.REFUSED) if unread.status]
        errors = self.account.of_kind(Received.FAILED)
        if self.refusals.get("robots", 0) >= self.crawl.requests:
            return "blocked", "Nothing was found, and robots.txt forbids most of the site's links."
        if 2 * len(walls) >= self.crawl.requests:
            return "blocked", f"Nothing was found, and most pages were closed to us, such as {_sample(walls[0])}."
        if owed and not statement.rejected and not self._was_seen(owed):
            status: Status = "blocked" if all(miss.state == "refused" for miss in owed) else "failed"
            return status, f"Nothing was found: {self._unread(owed).reason}"
        if 4 * len(errors) >= self.crawl.requests:
            sample = _sample(errors[0])
            return "failed", f"Nothing was found, and {len(errors):,} of the requests failed, such as {sample}."
        if (start := self.facts.dead_end) and self.health.answers == 1:
            return "failed", f"Nothing was found: {start}.{self._other_host()}"
        if not statement.outstanding and (items := self.account.failed_menu_items()):
            return "partial", f"Nothing was found, but the menu leads to a page that failed: {_sample(items[0])}."
        return None

    def _no_such_pages(self) -> str:
        read = _counted(self.health.answers, "page")
        sentence = f"Of the {read} that could be read, none was of the wanted kind ({self.kind.name})."
        if denied := self.refusals.get("site-settings"):
            sentence += f" NAVSPIDER_SITES excluded {_counted(denied, 'link')}."
        return sentence + self._other_host()

    def _other_host(self) -> str:
        host = self.subdomains.most_linked
        return f" It links to {host}, which is not among the start URLs." if host else ""

    def _remarks(self, statement: MissingPages) -> list[str]:
        remarks = [f"The example {dead} could not be read, and was left out." for dead in self.facts.dead_examples]
        walls = [unread for unread in self.account.of_kind(Received.REFUSED) if unread.status]
        if walls and not self.health.verdict:
            remarks.append(f"{len(walls):,} of the pages asked for were closed to us, such as {_sample(walls[0])}.")
        if dead := [miss for miss in statement.absent if not miss.entry.record]:
            remarks.append(f"{_counted(len(dead), 'wanted link')} led nowhere, such as {_samples(dead)}.")
        if statement.rejected:
            pages = _counted(len(statement.rejected), "page")
            remarks.append(f"Fetched as targets and rejected: {pages}, such as {_samples(statement.rejected)}.")
        if merges := self.facts.merges:
            pairs = " and ".join(f"{url} (into {first})" if first else url for url, first in self.facts.merged)
            pages = _counted(merges, "page")
            remarks.append(f"Merged into a record that another URL had given: {pages}, such as {pairs}.")
        return remarks

    def _is_dead_end(self, key: str) -> bool:
        """That page of a listing is not to be had, or listed nothing. One that failed is owed by itself."""
        return key in self.frontier.done and not self.account.has_failed(key)


def _is_forbidden_listing(miss: MissingPage) -> bool:
    return miss.promise == Expected.LISTING and miss.entry.cause == ROBOTS_FORBID


def _samples(misses: list[MissingPage]) -> str:
    """Of the commonest causes, one each."""
    causes = Counter(miss.entry.cause for miss in misses).most_common(SAMPLES)
    return " and ".join(_sample(next(d for d in misses if d.entry.cause == cause).unread) for cause, _ in causes)


def _sample(unread: Unread) -> str:
    return f"{unread.url} ({described(unread)})"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
