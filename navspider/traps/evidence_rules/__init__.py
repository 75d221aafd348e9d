"""Rules that find a family of URLs to be a trap, by what its pages turned out to be. The first that fits decides."""

from collections.abc import Callable

from navspider.traps.evidence_rules.calendar import empty_calendar
from navspider.traps.evidence_rules.closed_vocabulary import closed_vocabulary
from navspider.traps.evidence_rules.combinations import filter_combinations
from navspider.traps.evidence_rules.generator import answers_invented_siblings
from navspider.traps.evidence_rules.nothing_new import nothing_new
from navspider.traps.evidence_rules.only_copies import only_copies
from navspider.traps.evidence_rules.paraphrase import paraphrases
from navspider.traps.evidence_rules.word_salad import word_salad
from navspider.traps.family import Detection, Family

RULES: list[Callable[[Family], Detection | None]] = [
    only_copies,
    empty_calendar,
    filter_combinations,
    answers_invented_siblings,
    paraphrases,
    word_salad,
    nothing_new,
    closed_vocabulary,
]


def detect_trap(family: Family) -> Detection | None:
    return next((detection for rule in RULES if (detection := rule(family))), None)
