"""Sorts fetched pages into families, and brings each family to its verdict."""

from collections.abc import Callable

from navspider.page import Page
from navspider.state import SiteState
from navspider.targets.target import Finding
from navspider.traps.convictions import Convictions
from navspider.traps.evidence_rules import charge_against
from navspider.traps.family import SAMPLE, Family, Reading, Trace, likeness
from navspider.traps.holding import Holding
from navspider.traps.lineage import MIN_LIKENESS_ANYWHERE, Lineage
from navspider.traps.patterns import ANYWHERE, Pattern, kin_of
from navspider.traps.reader import Reader
from navspider.traps.trials import Trials
from navspider.traps.url_rules import hard_refusal

# After this many barren pages in a row, a link to their family is no lead.
BARREN_RUN = 3
# Views that are tried in their turn, to see whether they are pages in their own right.
VIEWS_TRIED_AT_ONCE = 2
# Every rule has had its chance by then.
MAX_HELD = 2 * SAMPLE


class Families:
    def __init__(self, state: SiteState, key: Callable[[str], str]) -> None:
        self.convictions = Convictions(state)
        self.holding = Holding(state)
        self.trials = Trials()
        self.reader = Reader(key)
        self.lineage = Lineage(key, self._has_an_end)
        self._families: dict[Pattern, Family] = {}
        self._views_let_through: dict[Pattern, set[str]] = {}

    def __getitem__(self, pattern: Pattern) -> Family:
        if pattern not in self._families:
            self._families[pattern] = Family(pattern)
        return self._families[pattern]

    def refusal(self, url: str) -> str | None:
        if not self.convictions:
            return None
        source = self.lineage.source_of(url)
        return self.convictions.refusal(url, self.lineage.family_of_link(url, source), source)

    def postpones(self, url: str) -> bool:
        """A filter shows unseen items only until the plain listing has been read, so it is judged after that."""
        source = self.lineage.source_of(url)
        pattern = self.lineage.family_of_link(url, source)
        family = self[pattern]
        if pattern.sort == "views" and family.fresh_pages * 2 <= family.pages:
            tried = self._views_let_through.setdefault(pattern, set())
            if len(tried) < VIEWS_TRIED_AT_ONCE:
                tried.add(url)
            return url not in tried
        from_barren = source is not None and source.barren and source.family == pattern
        return (
            family.on_trial
            or (pattern in self.convictions and pattern != ANYWHERE)
            or (from_barren and family.barren_run >= BARREN_RUN and pattern.sort != "counter")
        )

    def examine(self, page: Page, trace: Trace, copy: bool) -> None:
        reading = self._read(page, trace, copy)
        generated = self.convictions.generates(trace.family, trace.layout) and reading.new_links > 0
        trace.barren = generated or reading.barren
        family = self[trace.family]
        if not family.sample:
            family.has_convicted_kin = self.convictions.has_kin_of(trace.url)
        family.sample.append(reading)
        family.fresh_pages += reading.fresh and not reading.empty and not reading.listing
        family.barren_run = family.barren_run + 1 if trace.barren else 0
        self.lineage.file_links(page, trace)
        self.convictions.note(trace)
        if trace.family not in self.convictions and not self._convict(family):
            self.trials.consider(family)

    def probed(self, url: str, page: Page | None) -> None:
        if (family := self.trials.family_of(url)) is None:
            return
        self.convictions.spend(family.pattern)
        reading = page and self._read(page, Trace(url, family.pattern, None, page.layout), copy=False, probe=True)
        self.trials.answer(url, reading)
        if not family.on_trial and family.pattern not in self.convictions:
            self._convict(family)

    def admits(self, finding: Finding) -> bool:
        """If not, the finding is held or dropped."""
        trace = self.lineage.trace_of(finding.url)
        if trace is None or not (family := self[trace.family]).sample or family.sample[-1].trace is not trace:
            return True
        if trace.family in self.convictions:
            return not trace.barren
        if not self._is_suspect(family, family.sample[-1]):
            if trace.family.sort == "counter":  # all before it led here
                self.holding.release(trace.family.text)
            return True
        if self.holding.count(trace.family.text) >= MAX_HELD:
            self.holding.release(trace.family.text)
        self.holding.hold(finding, trace.family.text, trace.barren or not family.sample[-1].fresh)
        return False

    def _is_suspect(self, family: Family, reading: Reading) -> bool:
        sort = family.pattern.sort
        if sort == "listed":
            return family.on_trial
        if sort == "counter" and reading.listing and reading.leads:
            return False
        if family.pages <= MAX_HELD:
            return True
        return family.on_trial or reading.barren or (sort == "views" and not reading.fresh)

    def _has_an_end(self, pattern: Pattern) -> bool:
        family = self[pattern]
        return bool(family.probed_at) and not family.on_trial and pattern not in self.convictions

    def _read(self, page: Page, trace: Trace, copy: bool, probe: bool = False) -> Reading:
        links = {url: self.lineage.family_of_link(url, trace) for url in self.lineage.new_links(page)}
        links = {url: family for url, family in links.items() if hard_refusal(url) != "action"}
        # The way into a generator is one of its pages too.
        for family in () if probe else links.values():
            if family != ANYWHERE and self.convictions.generates(family, trace.layout):
                trace.family = family
        offspring = [url for url, family in links.items() if self._continues(url, family, trace)]
        others = links.keys() - offspring
        leads = sum(self._is_promising(links[url]) and self._is_promising(kin_of(url)) for url in others)
        return self.reader.read(page, trace, copy=copy, offspring=offspring, leads=leads)

    def _continues(self, url: str, family: Pattern, trace: Trace) -> bool:
        """A link's layout is not known yet, but one that looks like the URLs of a thriving family is one of those."""
        if family != trace.family:
            return family.sort == trace.family.sort == "counter" or (
                trace.family.sort == "counter" and family.sort == "folder" and kin_of(url) == kin_of(trace.url)
            )
        listed = self._families.get(kin_of(url))
        is_item = family.sort == "folder" and kin_of(url) != kin_of(trace.url) and listed is not None
        return not (is_item and listed is not None and listed.pages > BARREN_RUN and not listed.barren_run)

    def _is_promising(self, pattern: Pattern) -> bool:
        family = self._families.get(pattern)
        if pattern == ANYWHERE or family is None:
            return True
        exhausted = family.barren_run >= BARREN_RUN and all(page.empty for page in family.latest(BARREN_RUN))
        return not (
            exhausted or pattern in self.convictions or (pattern.sort in ("views", "dated") and not family.fresh_pages)
        )

    def _convict(self, family: Family) -> bool:
        if (charge := charge_against(family)) is None:
            return False
        self.convictions.convict(family.pattern, charge)
        template = charge.pages[-1].trace.layout
        for reading in family.sample if charge.invents else charge.pages:
            if reading in charge.pages or likeness(reading.trace.layout, template) >= MIN_LIKENESS_ANYWHERE:
                reading.trace.barren = True
                self.convictions.note(reading.trace)
        self.holding.release(family.pattern.text, unless=lambda url, barren: self._was_worthless(url, barren, family))
        return True

    def _was_worthless(self, url: str, barren: bool, family: Family) -> bool:
        trace = self.lineage.trace_of(url)
        if trace is None:
            return barren
        return (
            trace.barren
            or self.convictions.generates(family.pattern, trace.layout)
            or (barren and family.pattern.sort != "folder")
        )
