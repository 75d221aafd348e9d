"""Asks a suspect family for two invented siblings, one after the other."""

from navspider.traps.evidence_rules.generator import passes_for, suspects
from navspider.traps.family import Family, Reading
from navspider.traps.siblings import invent_sibling
from navspider.traps.url_rules import hard_refusal

PROBES = 2
# A family that has grown this many times over may have run into something else.
GROWTH_BEFORE_RETRIAL = 8


class Trials:
    def __init__(self) -> None:
        self._waiting: list[str] = []
        self._out: dict[str, Family] = {}

    def consider(self, family: Family) -> None:
        if family.on_trial or family.pages < family.probed_at * GROWTH_BEFORE_RETRIAL:
            return
        if (pages := suspects(family)) and _feeds_itself(family, pages):
            family.probed_at, family.probes = family.pages, []
            self._ask(family)

    def appeal(self, family: Family, url: str) -> None:
        """Asks again for the sibling that convicted the family in an earlier crawl."""
        family.probed_at, family.on_trial = family.pages or 1, True
        self._out[url] = family
        self._waiting.append(url)

    def next_probe(self) -> str | None:
        return self._waiting.pop(0) if self._waiting else None

    def family_of(self, url: str) -> Family | None:
        return self._out.get(url)

    def answer(self, url: str, reading: Reading | None, may_ask_again: bool) -> None:
        family = self._out.pop(url)
        family.on_trial = False
        if reading is not None:
            family.probes.append(reading)
            if (
                may_ask_again
                and len(family.probes) < PROBES
                and passes_for(reading, list(family.sample)[-PROBES:], family)
            ):
                self._ask(family)

    def _ask(self, family: Family) -> None:
        model = next((page for page in reversed(family.sample) if page.new_links), family.sample[-1]).trace
        url = invent_sibling(model.url, (model.parent or model).url, family.pattern, len(family.probes))
        if url != model.url and url not in self._out and hard_refusal(url) is None:
            family.on_trial = True
            self._out[url] = family
            self._waiting.append(url)


def _feeds_itself(family: Family, pages: list[Reading]) -> bool:
    if family.pattern.sort == "listed":
        return all(page.trace.is_a_round_trip for page in pages)
    return any(page.offspring for page in pages)
