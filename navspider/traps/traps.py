"""One site's trap logic, as the crawl sees it."""

from navspider.kinds.identity.alias_rules import AliasRules
from navspider.kinds.identity.duplicates import Duplicates, name_of
from navspider.kinds.identity.irrelevant_parameters import UrlKeys, has_token
from navspider.kinds.target import Finding, Verdict
from navspider.page import Page
from navspider.page.boilerplate import Boilerplate
from navspider.page.url_parts import ANYWHERE
from navspider.store.outcome import Trap
from navspider.store.state import SiteState
from navspider.traps.currency_switch import CurrencySwitch
from navspider.traps.detector import Detector
from navspider.traps.evidence_rules.generator import INVENTED_ITEMS, LONG_LISTING, MIN_PAGES
from navspider.traps.family import SAMPLE, Families, FetchedPage, is_a_tree
from navspider.traps.held_records import HeldRecords
from navspider.traps.known_traps import KnownTraps
from navspider.traps.postponing import should_wait
from navspider.traps.probes import Probes
from navspider.traps.redirect_chains import RedirectChains
from navspider.traps.referrers import Referrers
from navspider.traps.summarizer import Summarizer
from navspider.traps.url_rules import hard_refusal

# Where a stop rule is at work, a family's pages are read only once this many in a row have led to no new target.
PAGES_BEFORE_READING = 3
LISTINGS_BEFORE_READING = 12
# Targets that are found only on each other, this many deep, may be made up.
MAX_TARGET_CHAIN = 4
# Records that may repeat another under a new session id wait under this name.
_POSSIBLE_DUPLICATES = "twins"


class Traps:
    def __init__(self, state: SiteState, exhaustive: bool, models: str | None = None) -> None:
        """`exhaustive`: no stop rule starves what is barren, so every page is read."""
        self._exhaustive = exhaustive
        self._keys = UrlKeys(state)
        self.key = self._keys.key
        self._aliases = AliasRules(state)
        self._boilerplate = Boilerplate()
        self._duplicates = Duplicates(SiteState(), self._boilerplate)  # a cache: forgetting costs a few requests
        self._currency = CurrencySwitch(state)
        self._redirects = RedirectChains(state)
        self._families = Families()
        self._known = KnownTraps(state)
        self._referrers = Referrers(self.key, self._families, self._known)
        self._probes = Probes()
        self._held = HeldRecords(state)
        summarizer = Summarizer(self.key, self._boilerplate, models)
        self._detector = Detector(self._families, self._known, self._referrers, self._probes, self._held, summarizer)

    def refusal(self, url: str) -> str | None:
        if reason := hard_refusal(url):
            return reason
        if self._currency.switches(url):
            return "currency-switch"
        if self._keys.was_fetched(url) or self._aliases.is_known(url):
            return "alias"
        if self._redirects.is_spent_alias(url) and has_token(url):
            return "alias"
        if self._redirects.is_endless(url):
            return "trap:redirect-chain"
        if not self._known:
            return None
        source = self._referrers.source_of(url)
        family = self._referrers.family_of_link(url, source)
        kind = None if family in self._probes.repeating else self._known.refusal(url, family, source)
        if kind is None or (kind == "duplicates" and self._aliases.names_something_new(url)):
            return None
        # The crawl overrules a "trap:" for links that lead to targets, and these do seem to.
        return kind if kind == INVENTED_ITEMS else f"trap:{kind}"

    def postpones(self, url: str) -> bool:
        """Whether the link can be judged better once all others have been fetched."""
        if not self._exhaustive:
            return False
        source = self._referrers.source_of(url)
        family = self._referrers.family_of_link(url, source)
        is_trap = family in self._known and family != ANYWHERE
        return is_trap or should_wait(url, self._families[family], source, self._families)

    def observe(
        self,
        url: str,
        referer: str | None,
        status: int,
        page: Page | None,
        verdict: Verdict | None,
        bounded: bool = False,
    ) -> None:
        """`bounded`: the page continues a listing that the navigator leaves once it lists nothing fresh."""
        if status != 200 or page is None:
            return
        self._currency.learn(url, page)
        if self._exhaustive or not (verdict and verdict.shows):
            self._keys.telling.learn(page)
        self._redirects.answered(url)
        fetched = self._referrers.add(url, referer, page.layout)
        family = self._families[fetched.family]
        fetched.family = family.pattern  # equal, and kept once
        family.pages += 1
        family.since_target += 1
        content, copy = (verdict.shows, not verdict.new) if verdict else (None, False)
        if content and not copy:
            for rewarded in filter(None, (fetched, fetched.parent)):
                self._families[rewarded.family].since_target = 0
            fetched.target_depth = 1 + (fetched.parent.target_depth if fetched.parent else 0)
        summary = None
        if copy and self._keys.was_fetched(url):
            return  # it was under way when its session id was learned
        if self._exhaustive or self._is_worth_reading(fetched, verdict, bounded):
            self._boilerplate.learn(page)
            if not content:
                content, new = self._duplicates.of(page)
                copy = not new
            summary = self._detector.examine(page, fetched, copy)
        elif verdict and verdict.listing and self._known:
            self._referrers.note_links(page, fetched)
        self._known.count_request(fetched.family)
        # Two branches of an index may read the same, and lead to different things.
        if summary and (summary.notice or (summary.onward_links and is_a_tree([summary]))):
            return
        if content:
            self._aliases.learn(url, content)
            is_news = summary is None or summary.fresh or summary.new_words > 0
            if self._keys.learn(url, content, name_of(page) if has_token(url) or summary else "", is_news):
                self._known.release_sessions(self._keys.has_irrelevant_part)
                self._release_distinct()

    def redirected(self, url: str, to: str) -> None:
        self._redirects.redirected(url, to, is_made_up_alias=has_token(url) and self._keys.knows(to))

    def probe(self) -> str | None:
        """An invented sibling to request now. Each must be reported to `probed`."""
        return self._probes.next_probe()

    def probed(self, url: str, status: int, page: Page | None) -> None:
        self._detector.probed(url, status, page if status == 200 else None)
        self._known.release_sessions(self._keys.has_irrelevant_part)

    def admit(self, findings: list[Finding]) -> list[Finding]:
        """Holds back those of families that may be traps, and returns all that are cleared by now."""
        admitted = [finding for finding in findings if self._admits(finding)]
        cleared = []
        for finding in self._held.take_cleared() + admitted:
            if finding.url not in self._keys.possible_duplicates or not self._exhaustive:
                cleared.append(finding)
            elif not self._keys.was_fetched(finding.url):
                self._keys.possible_duplicates.remove(finding.url)
                self._held.hold(finding, _POSSIBLE_DUPLICATES, barren=False)
        return cleared

    def finish(self) -> list[Finding]:
        """Releases all that still waits, since its family was not found to be a trap."""
        self._release_distinct()
        self._held.release_all()
        cleared = self.admit([])
        self._release_distinct()
        return cleared + self._held.take_cleared()

    def reports(self) -> list[Trap]:
        parts = (self._known, self._keys, self._aliases, self._redirects)
        return [trap for part in parts for trap in part.reports()]

    def _admits(self, finding: Finding) -> bool:
        """If not, it is held or dropped."""
        fetched = self._referrers.fetched(finding.url)
        if fetched is None or not (family := self._families[fetched.family]).sample:
            return True
        if family.sample[-1].fetched is not fetched:
            return True
        if fetched.family in self._known and fetched.family not in self._probes.repeating:
            return not fetched.barren
        return self._held.admits(finding, family)

    def _release_distinct(self) -> None:
        self._held.release(_POSSIBLE_DUPLICATES, unless=lambda url, barren: self._keys.was_fetched(url))

    def _is_worth_reading(self, fetched: FetchedPage, verdict: Verdict | None, bounded: bool) -> bool:
        family = self._families[fetched.family]
        if fetched.family in self._known or not self._boilerplate.pages:
            return True
        if fetched.target_depth:
            undecided = (not family.probed_at or bool(family.probes)) and len(family.sample) < SAMPLE
            return undecided and fetched.target_depth > MAX_TARGET_CHAIN
        if fetched.family.sort == "counter" and abs(family.pages - LONG_LISTING) < MIN_PAGES:
            return True
        patience = LISTINGS_BEFORE_READING if verdict and verdict.listing else PAGES_BEFORE_READING
        # A family that is only linked from elsewhere has an end.
        may_be_endless = not bounded and (fetched.family.sort != "listed" or fetched.is_a_round_trip)
        return (may_be_endless and family.since_target >= patience) or has_token(fetched.url)
