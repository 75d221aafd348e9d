"""One site's trap logic, as the crawl sees it."""

from navspider.kinds.identity.alias_rules import AliasRules
from navspider.kinds.identity.duplicates import Duplicates, name_of
from navspider.kinds.identity.irrelevant_parameters import Irrelevant, has_token
from navspider.kinds.identity.url_keys import TellingParameters
from navspider.kinds.target import Finding, Verdict
from navspider.page import Page
from navspider.page.boilerplate import Boilerplate
from navspider.store.outcome import Trap
from navspider.store.state import SiteState
from navspider.traps.currency import Currency
from navspider.traps.evidence_rules.generator import INVENTED_ITEMS, LONG_LISTING, MIN_PAGES
from navspider.traps.families import Families
from navspider.traps.family import SAMPLE, Trace, is_a_tree
from navspider.traps.redirects import RedirectChains
from navspider.traps.url_rules import hard_refusal

# Where a stop rule is at work, a family's pages are read only once this many in a row have led to no new target.
UNPAID_BEFORE_READING = 3
UNPAID_LISTINGS_BEFORE_READING = 12
# Targets that are found only on each other, this many deep, may be made up.
SUSPECT_CHAIN = 4
# Records that may repeat another under a new session id wait under this name.
_TWINS = "twins"


class Traps:
    def __init__(self, state: SiteState, exhaustive: bool, models: str | None = None) -> None:
        """`exhaustive`: no stop rule starves what is barren, so every page is read."""
        self._exhaustive = exhaustive
        self._telling = TellingParameters(state)
        self._irrelevant = Irrelevant(state, self._telling)
        self._aliases = AliasRules(state)
        self._currency = Currency(state)
        self._redirects = RedirectChains(state)
        self._frame = Boilerplate()
        self._originals = Duplicates(SiteState(), self._frame)  # a cache: forgetting costs a few requests
        self._families = Families(state, self._irrelevant.key, self._frame, models)

    def key(self, url: str) -> str:
        """Equal for URLs that show the same page. Not for fetching."""
        return self._irrelevant.key(url)

    def refusal(self, url: str) -> str | None:
        if reason := hard_refusal(url):
            return reason
        if self._currency.switches(url):
            return "currency-switch"
        if self._irrelevant.was_fetched(url) or self._aliases.is_known(url):
            return "alias"
        if self._redirects.is_spent_alias(url) and has_token(url):
            return "alias"
        if self._redirects.is_endless(url):
            return "trap:redirect-chain"
        kind = self._families.refusal(url)
        if kind is None or (kind == "duplicates" and self._aliases.names_something_new(url)):
            return None
        # The crawl overrules a "trap:" for links that lead to targets, and these do seem to.
        return kind if kind == INVENTED_ITEMS else f"trap:{kind}"

    def postpones(self, url: str) -> bool:
        """Whether the link can be judged better once all others have been fetched."""
        return self._exhaustive and self._families.postpones(url)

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
        families = self._families
        self._currency.learn(url, page)
        if self._exhaustive or not (verdict and verdict.shows):
            self._telling.learn(page)
        self._redirects.answered(url)
        trace = families.lineage.trace(url, referer, page.layout)
        family = families[trace.family]
        trace.family = family.pattern  # equal, and kept once
        family.pages += 1
        family.unpaid += 1
        content, copy = (verdict.shows, not verdict.new) if verdict else (None, False)
        if content and not copy:
            self._pay(trace)
            trace.target_depth = 1 + (trace.parent.target_depth if trace.parent else 0)
        reading = None
        if copy and self._irrelevant.was_fetched(url):
            return  # it was under way when its session id was learned
        if self._exhaustive or self._is_worth_reading(trace, verdict, bounded):
            self._frame.learn(page)
            if not content:
                content, new = self._originals.of(page)
                copy = not new
            reading = families.examine(page, trace, copy)
        elif verdict and verdict.listing and families.convictions:
            families.lineage.file_links(page, trace)
        families.convictions.spend(trace.family)
        # Two branches of an index may read the same, and lead to different things.
        if reading and (reading.notice or (reading.offspring and is_a_tree([reading]))):
            return
        if content:
            self._aliases.learn(url, content)
            is_news = reading is None or reading.fresh or reading.new_words > 0
            if self._irrelevant.learn(url, content, name_of(page) if has_token(url) or reading else "", is_news):
                self._acquit_sessions()
                self._release_twins()

    def redirected(self, url: str, to: str) -> None:
        self._redirects.redirected(url, to, is_made_up_alias=has_token(url) and self._irrelevant.knows(to))

    def probe(self) -> str | None:
        """An invented sibling to request now. Each must be reported to `probed`."""
        return self._families.trials.next_probe()

    def probed(self, url: str, status: int, page: Page | None) -> None:
        self._families.probed(url, status, page if status == 200 else None)
        self._acquit_sessions()

    def admit(self, findings: list[Finding]) -> list[Finding]:
        """Holds back those of suspect families, and returns all that are cleared by now."""
        admitted = [finding for finding in findings if self._families.admits(finding)]
        cleared = []
        for finding in self._families.holding.take_cleared() + admitted:
            if finding.url not in self._irrelevant.twins or not self._exhaustive:
                cleared.append(finding)
            elif not self._irrelevant.was_fetched(finding.url):
                self._irrelevant.twins.remove(finding.url)
                self._families.holding.hold(finding, _TWINS, barren=False)
        return cleared

    def finish(self) -> list[Finding]:
        """What was not convicted is innocent."""
        self._release_twins()
        self._families.holding.release_all()
        cleared = self.admit([])
        self._release_twins()
        return cleared + self._families.holding.take_cleared()

    def reports(self) -> list[Trap]:
        parts = (self._families.convictions, self._irrelevant, self._aliases, self._redirects)
        return [trap for part in parts for trap in part.reports()]

    def _acquit_sessions(self) -> None:
        self._families.convictions.acquit_explained(lambda example: self.key(example) != self._telling.key(example))

    def _release_twins(self) -> None:
        self._families.holding.release(_TWINS, unless=lambda url, barren: self._irrelevant.was_fetched(url))

    def _pay(self, trace: Trace) -> None:
        for paid in filter(None, (trace, trace.parent)):
            self._families[paid.family].unpaid = 0

    def _is_worth_reading(self, trace: Trace, verdict: Verdict | None, bounded: bool) -> bool:
        family = self._families[trace.family]
        if trace.family in self._families.convictions or not self._frame.pages:
            return True
        if trace.target_depth:
            undecided = (not family.probed_at or bool(family.probes)) and len(family.sample) < SAMPLE
            return undecided and trace.target_depth > SUSPECT_CHAIN
        if trace.family.sort == "counter" and abs(family.pages - LONG_LISTING) < MIN_PAGES:
            return True
        patience = UNPAID_LISTINGS_BEFORE_READING if verdict and verdict.listing else UNPAID_BEFORE_READING
        # A family that is only linked from elsewhere has an end.
        may_be_endless = not bounded and (trace.family.sort != "listed" or trace.is_a_round_trip)
        return (may_be_endless and family.unpaid >= patience) or has_token(trace.url)
