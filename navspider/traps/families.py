"""Sorts fetched pages into families, and brings each family to its verdict."""

from collections.abc import Callable
from functools import partial

from navspider.kinds.identity.irrelevant_parameters import has_token
from navspider.kinds.target import Finding
from navspider.page import Page
from navspider.page.boilerplate import Boilerplate
from navspider.page.url_parts import ANYWHERE, Pattern, shape_of, without_numbers
from navspider.store.state import SiteState
from navspider.traps.admission import MAX_HELD, awaited_verdict, is_best_judged_last, is_mere_view
from navspider.traps.convictions import Convictions
from navspider.traps.evidence_rules import charge_against
from navspider.traps.evidence_rules.generator import MIN_PAGES
from navspider.traps.family import Charge, Family, Reading, Trace
from navspider.traps.holding import Holding
from navspider.traps.lineage import Lineage
from navspider.traps.reader import Reader
from navspider.traps.trials import Trials
from navspider.traps.url_rules import hard_refusal

# After this many empty pages in a row, a link to their family is no lead.
EMPTY_RUN = 3
# Views that are fetched in their turn, to see whether they are pages in their own right.
VIEWS_TRIED_AT_ONCE = 2


class Families:
    def __init__(self, state: SiteState, key: Callable[[str], str], frame: Boilerplate, models: str | None) -> None:
        self.convictions = Convictions(state)
        self.holding = Holding(state)
        self.trials = Trials()
        self.lineage = Lineage(key, self._has_an_end)
        self._reader = Reader(key, frame, models)
        self._families: dict[Pattern, Family] = {}
        self._appeals: set[Pattern] = set()
        self._first_views: dict[Pattern, set[str]] = {}

    def __getitem__(self, pattern: Pattern) -> Family:
        if pattern not in self._families:
            self._families[pattern] = Family(pattern)
        return self._families[pattern]

    def refusal(self, url: str) -> str | None:
        if not self.convictions:
            return None
        source = self.lineage.source_of(url)
        pattern = self.lineage.family_of_link(url, source)
        return None if pattern in self._appeals else self.convictions.refusal(url, pattern, source)

    def postpones(self, url: str) -> bool:
        source = self.lineage.source_of(url)
        pattern = self.lineage.family_of_link(url, source)
        if pattern in self.convictions and pattern != ANYWHERE:
            return True
        if pattern.sort == "views" and self[pattern].pages < VIEWS_TRIED_AT_ONCE:
            first = self._first_views.setdefault(pattern, set())
            if len(first) < VIEWS_TRIED_AT_ONCE:
                first.add(url)
            return url not in first
        # Where every real page has its own entrance to a young family, the family is looked at before more of them.
        beyond = [page.trace.entrance_to for page in self[shape_of(url)].latest(MIN_PAGES)]
        if beyond and all(young and young != pattern and self[young].pages < MIN_PAGES for young in beyond):
            return True
        return is_best_judged_last(self[pattern], self[shape_of(url)], source)

    def examine(self, page: Page, trace: Trace, copy: bool) -> Reading:
        self._join_trap(trace, links := self._new_links(page, trace), copy)
        reading = self._read(page, trace, links, copy)
        trace.fresh = reading.fresh
        trace.nature = "offer" if reading.for_sale else "listing" if reading.listing else "text"
        trace.barren = self.convictions.condemns(reading) if trace.family in self.convictions else reading.barren
        family = self[trace.family]
        if not family.sample:
            family.has_convicted_kin = self.convictions.has_kin_of(trace.url)
        family.add(reading)
        self.lineage.file_links(page, trace)
        self.convictions.note(trace)
        if probe := self.convictions.take_appeal(trace.family):
            self._appeals.add(trace.family)
            self.trials.appeal(family, probe)
        elif trace.family not in self.convictions and not self._convict(family):
            self.trials.consider(family)
        return reading

    def probed(self, url: str, status: int, page: Page | None) -> None:
        if (family := self.trials.family_of(url)) is None:
            return
        self.convictions.spend(family.pattern)
        reading = None
        if page is not None:
            trace = Trace(url, family.pattern, None, page.layout)
            reading = self._read(page, trace, self._new_links(page, trace), copy=False)
        self.trials.answer(url, reading, may_ask_again=family.pattern not in self._appeals)
        if family.pattern in self._appeals:
            self._end_appeal(family, upheld=not status or (reading is not None and reading.new_links > 0))
        elif not family.on_trial and family.pattern not in self.convictions:
            self._convict(family)

    def admits(self, finding: Finding) -> bool:
        """If not, the finding is held or dropped."""
        trace = self.lineage.trace_of(finding.url)
        if trace is None or not (family := self[trace.family]).sample or family.sample[-1].trace is not trace:
            return True
        if trace.family in self.convictions and trace.family not in self._appeals:
            return not trace.barren
        reading = family.sample[-1]
        awaited = awaited_verdict(family, reading)
        if awaited is None or self.holding.count(awaited.text) >= MAX_HELD:
            self.holding.release((awaited or trace.family).text)
        if awaited is not None:
            self.holding.hold(finding, awaited.text, barren=trace.barren or is_mere_view(family, reading))
        return awaited is None

    def _has_an_end(self, pattern: Pattern) -> bool:
        family = self[pattern]
        return bool(family.probed_at) and not family.on_trial and pattern not in self.convictions

    def _new_links(self, page: Page, trace: Trace) -> dict[str, Pattern]:
        urls = (url for url in self.lineage.new_links(page) if hard_refusal(url) != "action")
        return {url: self.lineage.family_of_link(url, trace) for url in urls}

    def _join_trap(self, trace: Trace, links: dict[str, Pattern], copy: bool) -> None:
        """The way into a trap is one of its pages too."""
        for url, pattern in links.items():
            looks_alike = shape_of(url) == shape_of(trace.url)
            one_more_copy = copy and looks_alike and pattern in self.convictions and has_token(trace.url)
            if one_more_copy or (pattern != ANYWHERE and self.convictions.generates(pattern, trace)):
                trace.family = pattern
            elif looks_alike and max(self[pattern].pages, self[trace.family].pages) <= MAX_HELD:
                trace.entrance_to = pattern

    def _read(self, page: Page, trace: Trace, links: dict[str, Pattern], copy: bool) -> Reading:
        offspring = [url for url, pattern in links.items() if self._continues(url, pattern, trace, copy)]
        others = links.keys() - offspring
        leads = [url for url in others if self._is_promising(links[url]) and self._is_promising(shape_of(url))]
        return self._reader.read(page, trace, copy=copy, new_links=len(links), offspring=offspring, leads=leads)

    def _continues(self, url: str, pattern: Pattern, trace: Trace, copy: bool) -> bool:
        """Whether the link leads to more of what the page is. Its layout is not known yet, only its look."""
        looks_alike = shape_of(url) == shape_of(trace.url)
        if looks_alike and (copy or (trace.family.sort == "listed" and has_token(url) and self[trace.family].copies)):
            return True
        if pattern != trace.family:
            return trace.family.sort == "counter" and (pattern.sort == "counter" or looks_alike)
        listed = self._families.get(shape_of(url))
        thrives_elsewhere = listed is not None and listed.pages > EMPTY_RUN and not listed.barren_run
        return looks_alike or pattern.sort != "folder" or not thrives_elsewhere

    def _is_promising(self, pattern: Pattern) -> bool:
        family = self._families.get(pattern)
        if pattern == ANYWHERE or family is None:
            return True
        if pattern in self.convictions or (
            pattern.sort in ("views", "dated") and family.pages and not family.fresh_pages
        ):
            return False
        pages = family.barren_pages(EMPTY_RUN)
        return not pages or not all(page.empty for page in pages)

    def _end_appeal(self, family: Family, upheld: bool) -> None:
        self._appeals.remove(family.pattern)
        self.holding.release(family.pattern.text, unless=lambda url, barren: upheld and barren)
        if not upheld and family.pattern in self.convictions:
            self.convictions.acquit(family.pattern)

    def _convict(self, family: Family) -> bool:
        if (charge := charge_against(family)) is None:
            return False
        self.convictions.convict(family.pattern, charge)
        for reading in family.sample:
            if reading in charge.pages or self.convictions.generates(family.pattern, reading.trace):
                reading.trace.barren = True
                self.convictions.note(reading.trace)
        self.holding.release(family.pattern.text, unless=partial(self._was_worthless, family, charge))
        # The rows and columns of a grid were families of their own until they crossed.
        for held in self.holding.families():
            if not charge.of_copies and without_numbers(held) == without_numbers(family.pattern.text):
                self.holding.release(held, unless=lambda url, barren: barren)
        return True

    def _was_worthless(self, family: Family, charge: Charge, url: str, barren: bool) -> bool:
        trace = self.lineage.trace_of(url)
        if trace is None or charge.of_copies:
            return barren and not charge.of_copies
        trace.barren |= self.convictions.generates(family.pattern, trace)
        worthless = trace.barren or barren
        # A filter that did list new items keeps its links: its second page may list more.
        trace.barren |= worthless and family.pattern.sort != "views"
        return worthless
