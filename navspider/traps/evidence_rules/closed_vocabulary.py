"""Fresh sentences from a fixed stock of words. Real text never stops bringing a rare word or a name."""

from navspider.traps.evidence_rules.nothing_new import LONG_RUN
from navspider.traps.evidence_rules.trap_kinds import kind_of
from navspider.traps.family import SAMPLE, Detection, Family, multiply


def closed_vocabulary(family: Family) -> Detection | None:
    pages = family.latest(SAMPLE) if family.stale_run >= LONG_RUN else []
    if not multiply(pages, per_page=0.9):
        return None
    evidence = f"{family.stale_run} pages in a row had not one new word"
    return Detection(kind_of(family, pages, "tarpit"), evidence, pages, invents=True)
