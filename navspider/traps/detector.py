"""Adds each page that is read to its family, has the family probed, and runs the evidence rules on it."""

from dataclasses import dataclass
from functools import partial

from navspider.kinds.identity.irrelevant_parameters import has_token
from navspider.page import Page
from navspider.page.url_parts import ANYWHERE, Pattern, shape_of
from navspider.traps.evidence_rules import detect_trap
from navspider.traps.family import Families, Family, FetchedPage, PageSummary
from navspider.traps.held_records import MAX_HELD, HeldRecords
from navspider.traps.known_traps import KnownTraps
from navspider.traps.new_links import sort_links
from navspider.traps.probes import Probes
from navspider.traps.referrers import Referrers
from navspider.traps.summarizer import Summarizer
from navspider.traps.url_rules import hard_refusal


@dataclass
class Detector:
    families: Families
    known: KnownTraps
    referrers: Referrers
    probes: Probes
    held: HeldRecords
    summarizer: Summarizer

    def examine(self, page: Page, fetched: FetchedPage, copy: bool) -> PageSummary:
        self._join_trap(fetched, links := self._new_links(page, fetched), copy)
        summary = self._summarize(page, fetched, links, copy)
        family, is_trap = self.families[fetched.family], fetched.family in self.known
        fetched.fresh = summary.fresh
        fetched.content_type = "offer" if summary.for_sale else "listing" if summary.listing else "text"
        fetched.barren = self.known.includes(summary) if is_trap else summary.barren
        if not family.sample:
            family.resembles_a_trap = self.known.has_shape_of(fetched.url)
        family.add(summary)
        self.referrers.note_links(page, fetched)
        self.known.note(fetched)
        if probe := self.known.take_probe_to_repeat(fetched.family):
            self.probes.repeat(family, probe)
        elif not is_trap and not self._detect(family):
            self.probes.consider(family)
        return summary

    def probed(self, url: str, status: int, page: Page | None) -> None:
        if (family := self.probes.family_of(url)) is None:
            return
        pattern, summary = family.pattern, None
        self.known.count_request(pattern)
        if page is not None:
            fetched = FetchedPage(url, pattern, None, page.layout)
            summary = self._summarize(page, fetched, self._new_links(page, fetched), copy=False)
        self.probes.answer(url, summary)
        if pattern in self.probes.repeating:
            self.probes.repeating.remove(pattern)
            still_a_trap = not status or (summary is not None and summary.new_links > 0)
            self.held.release(pattern.text, unless=lambda url, barren: still_a_trap and barren)
            if not still_a_trap and pattern in self.known:
                self.known.release(pattern.text, "the invented address no longer leads on")
        elif not family.is_probing and pattern not in self.known:
            self._detect(family)

    def _new_links(self, page: Page, fetched: FetchedPage) -> dict[str, Pattern]:
        urls = (url for url in self.referrers.new_links(page) if hard_refusal(url) != "action")
        return {url: self.referrers.family_of_link(url, fetched) for url in urls}

    def _summarize(self, page: Page, fetched: FetchedPage, links: dict[str, Pattern], copy: bool) -> PageSummary:
        return self.summarizer.summarize(
            page, fetched, sort_links(links, fetched, copy, self.families, self.known), copy
        )

    def _join_trap(self, fetched: FetchedPage, links: dict[str, Pattern], copy: bool) -> None:
        """The way into a trap is one of its pages too."""
        for url, pattern in links.items():
            same_shape = shape_of(url) == shape_of(fetched.url)
            one_more_copy = copy and same_shape and pattern in self.known and has_token(fetched.url)
            if one_more_copy or (pattern != ANYWHERE and self.known.generates(pattern, fetched)):
                fetched.family = pattern
            elif same_shape and max(self.families[pattern].pages, self.families[fetched.family].pages) <= MAX_HELD:
                fetched.entrance_to = pattern

    def _detect(self, family: Family) -> bool:
        if (detection := detect_trap(family)) is None:
            return False
        self.known.add(family.pattern, detection)
        for summary in family.sample:
            if summary in detection.pages or self.known.generates(family.pattern, summary.fetched):
                summary.fetched.barren = True
                self.known.note(summary.fetched)
        if detection.of_copies:  # copies give no records, so those that wait are of other pages
            self.held.release(family.pattern.text)
        else:
            self.held.release(family.pattern.text, unless=partial(self._was_worthless, family.pattern))
            self.held.release_grid(family.pattern)
        return True

    def _was_worthless(self, trap: Pattern, url: str, barren: bool) -> bool:
        if (fetched := self.referrers.fetched(url)) is None:
            return barren
        # A filter that did list new items keeps its links: its second page may list more.
        fetched.barren |= self.known.generates(trap, fetched) or (barren and trap.sort != "views")
        return fetched.barren or barren
