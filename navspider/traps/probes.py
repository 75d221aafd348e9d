"""Asks a family that keeps linking to more of itself for two invented siblings, one after the other."""

from navspider.page.url_parts import Pattern
from navspider.traps.evidence_rules.generator import pages_to_probe, passes_for
from navspider.traps.family import Family, PageSummary
from navspider.traps.siblings import invent_sibling
from navspider.traps.url_rules import hard_refusal

PROBES = 2
# A family that has grown this many times over may have run into something else.
GROWTH_BETWEEN_PROBES = 8


class Probes:
    def __init__(self) -> None:
        self.repeating: set[Pattern] = set()  # traps from an earlier crawl, until their probe is answered again
        self._waiting: list[str] = []
        self._out: dict[str, Family] = {}

    def consider(self, family: Family) -> None:
        if family.is_probing or family.pages < family.probed_at * GROWTH_BETWEEN_PROBES:
            return
        if (pages := pages_to_probe(family)) and _feeds_itself(family, pages):
            family.probed_at, family.probes = family.pages, []
            self._ask(family)

    def repeat(self, family: Family, url: str) -> None:
        """Asks again for the sibling that gave the family away in an earlier crawl."""
        family.probed_at = family.pages or 1
        self.repeating.add(family.pattern)
        self._send(family, url)

    def next_probe(self) -> str | None:
        return self._waiting.pop(0) if self._waiting else None

    def family_of(self, url: str) -> Family | None:
        return self._out.get(url)

    def answer(self, url: str, summary: PageSummary | None) -> None:
        family = self._out.pop(url)
        family.is_probing = False
        if summary is not None:
            family.probes.append(summary)
            may_ask_again = family.pattern not in self.repeating and len(family.probes) < PROBES
            if may_ask_again and passes_for(summary, list(family.sample)[-PROBES:], family):
                self._ask(family)

    def _ask(self, family: Family) -> None:
        model = next((page for page in reversed(family.sample) if page.new_links), family.sample[-1]).fetched
        url = invent_sibling(model.url, (model.parent or model).url, family.pattern, len(family.probes))
        if url != model.url and url not in self._out and hard_refusal(url) is None:
            self._send(family, url)

    def _send(self, family: Family, url: str) -> None:
        family.is_probing = True
        self._out[url] = family
        self._waiting.append(url)


def _feeds_itself(family: Family, pages: list[PageSummary]) -> bool:
    if family.pattern.sort == "listed":
        return all(page.fetched.is_a_round_trip for page in pages)
    return any(page.onward_links for page in pages)
