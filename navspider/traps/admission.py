"""Which records wait for a verdict, and which links for the end of the crawl."""

from navspider.page.url_parts import ANYWHERE, Pattern
from navspider.traps.family import SAMPLE, Family, Reading, Trace, breeds

# Every rule has had its chance by then.
MAX_HELD = 2 * SAMPLE
# No paraphrase keeps bringing so many.
_NEW_WORDS_OF_REAL_TEXT = 8
_FEW = 3


def awaited_verdict(family: Family, reading: Reading) -> Pattern | None:
    """The family that must be cleared before the page's record may go out."""
    pattern, entrance_to = family.pattern, reading.trace.entrance_to
    if family.on_trial or (reading.trace.is_a_round_trip and pattern.sort == "listed" and not family.probed_at):
        return pattern
    if pattern.sort == "listed" or (pattern == ANYWHERE and entrance_to):
        return entrance_to
    if reading.barren or is_mere_view(family, reading):
        return pattern
    is_real_chain = family.refused_probe and len(reading.offspring) < 2 and reading.new_words >= _NEW_WORDS_OF_REAL_TEXT
    return None if is_real_chain or family.pages > MAX_HELD else pattern


def is_mere_view(family: Family, reading: Reading) -> bool:
    """It may have led to something, but is nothing in itself."""
    return not (reading.fresh or reading.for_sale) and (family.pattern.sort == "views" or len(reading.offspring) > 1)


def is_best_judged_last(family: Family, look: Family, source: Trace | None) -> bool:
    """Whether a link of this family and look should wait.

    Filters, comparisons and aliases bring unseen items only until the plain listings have been read.
    """
    if family.on_trial:
        return True
    if source is None:
        return False
    if source.nature != "listing" and any(kind.copies > max(_FEW, kind.pages / 3) for kind in (family, look)):
        return True
    if family.pattern.sort == "views":
        return family.fresh_pages * 2 <= family.pages
    pages = family.latest(_FEW)
    multiplies = breeds(pages, per_page=2) and not any(page.fresh or page.for_sale for page in pages)
    runs_dry = family.barren_run >= _FEW and source.barren and family.pattern.sort != "counter"
    return family.pattern != ANYWHERE and (multiplies or runs_dry)
