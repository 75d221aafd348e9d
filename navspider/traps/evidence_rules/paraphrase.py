"""One text, told again and again in other words. It catches a generator that refuses invented addresses."""

from itertools import pairwise
from statistics import median

from navspider.page.boilerplate import plain_words
from navspider.traps.evidence_rules.trap_kinds import kind_of
from navspider.traps.family import Detection, Family, PageSummary, multiply

MIN_PAGES = 12
MIN_WORDS = 25
# The chapters of a book share about a fifth of their words.
MIN_SHARED_WORDS = 0.45
# Products that differ in a word, a size and a colour are not paraphrases of each other.
MIN_CHANGED_WORDS = 10


def paraphrases(family: Family) -> Detection | None:
    pages = family.latest(MIN_PAGES)
    if not multiply(pages, per_page=1) or any(
        page.exits or page.listing or page.prose.size < MIN_WORDS for page in pages
    ):
        return None
    if sum(page.new_words for page in pages) > len(pages) / 2 or any(page.for_sale for page in pages):
        return None
    # A reference says much the same of each thing, but names each. Numbers make no name.
    names = {tuple(plain_words(page.heading)) for page in pages}
    if len(names) > len(pages) / 2 and not family.leads_on_from_anywhere:
        return None
    shared, changed = zip(*(_compare(*pair) for pair in pairwise(pages)), strict=True)
    if median(shared) < MIN_SHARED_WORDS or median(changed) < MIN_CHANGED_WORDS:
        return None
    evidence = f"{len(pages)} pages in a row reworded one text, with hardly a new word"
    return Detection(kind_of(family, pages, "paraphrases"), evidence, pages, invents=True)


def _compare(one: PageSummary, other: PageSummary) -> tuple[float, int]:
    mine, theirs = set(one.prose.tolist()), set(other.prose.tolist())
    return len(mine & theirs) / len(mine | theirs), len(mine ^ theirs)
