"""The last resort, for kinds that nobody has listed: pages that say nothing new, and multiply."""

from navspider.traps.evidence_rules.trap_kinds import kind_of
from navspider.traps.family import SAMPLE, Detection, Family, PageSummary, is_a_tree, multiply

# Each page opens more than one other: a book or a pager only ever opens the next.
MIN_NEW_LINKS_PER_PAGE = 1.3
# For what may well be real, if dull: numbered lots, pages that differ in a name, a long list of known items.
LONG_RUN = 500


def nothing_new(family: Family) -> Detection | None:
    pages = family.barren_pages(SAMPLE)
    if not pages or any(page.for_sale for page in pages) or not multiply(pages, per_page=0.9):
        return None
    if family.barren_run < LONG_RUN and (_may_be_real(family, pages) or not _is_aimless(family, pages)):
        return None
    evidence = f"{family.barren_run} pages in a row had nothing new but links to more of their kind"
    return Detection(kind_of(family, pages, "nothing-new"), evidence, pages)


def _may_be_real(family: Family, pages: list[PageSummary]) -> bool:
    # The inner pages of a tree of categories list nothing but their branches, however their URLs are spelled.
    are_signposts = not family.leads_on_from_anywhere and all(page.listing and not page.items for page in pages)
    are_named = len({page.heading for page in pages if not page.listing}) == len(pages)
    return are_signposts or are_named or is_a_tree(pages) or sum(page.new_words for page in pages) > len(pages) / 4


def _is_aimless(family: Family, pages: list[PageSummary]) -> bool:
    # Signed links defeat the probe, but pages that are all the same give it away.
    all_alike = len({page.digest for page in pages}) <= len(pages) / 4 and family.pattern.sort != "counter"
    return all_alike or multiply(pages, MIN_NEW_LINKS_PER_PAGE)
