"""The last resort, for kinds that nobody has listed: pages that say nothing new, and multiply."""

from navspider.traps.evidence_rules.naming import kind_of
from navspider.traps.family import SAMPLE, Charge, Family, Reading, breeds

# Each page opens more than one other: a book or a pager only ever opens the next.
MIN_NEW_LINKS_PER_PAGE = 1.3


def nothing_new(family: Family) -> Charge | None:
    pages = family.barren_pages(SAMPLE)
    if not pages or any(page.for_sale for page in pages) or sum(page.new_words for page in pages) > len(pages) / 4:
        return None
    # Signed links defeat the probe, but pages that are all the same give it away. Numbered ones may be real lots.
    all_alike = len({page.gist for page in pages}) <= len(pages) / 4 and family.pattern.sort != "counter"
    multiplies = breeds(pages, MIN_NEW_LINKS_PER_PAGE) and not _is_a_tree(pages)
    if not (multiplies or (all_alike and breeds(pages, per_page=1))):
        return None
    evidence = f"{len(pages)} pages in a row had nothing new but links to more of their kind"
    return Charge(kind_of(family, pages, "nothing-new"), evidence, pages)


def _is_a_tree(pages: list[Reading]) -> bool:
    """An index that only leads deeper has its content at the bottom."""
    return all(
        link.startswith(page.trace.url.rpartition(".htm")[0] or page.trace.url)
        for page in pages
        for link in page.offspring
    )
