"""Ever-new URLs for the same page, or for the same "not found"."""

from navspider.page.url_parts import shape_of
from navspider.page.walls import NOT_FOUND
from navspider.traps.evidence_rules.trap_kinds import kind_of
from navspider.traps.family import SAMPLE, Detection, Family, PageSummary, is_a_tree, multiply

# Copies that link to further copies. A real list may repeat its first page once, under `page=1`.
MIN_MULTIPLYING_COPIES = 5
MIN_COPIES_LIKE_A_TRAP = 2


def only_copies(family: Family) -> Detection | None:
    pages = family.barren_pages(MIN_MULTIPLYING_COPIES)
    if not (multiply(pages, per_page=0.5) and all(page.empty for page in pages)) or _may_lead_on(family, pages):
        pages = _like_a_known_trap(family) or _listed_copies(family)
    if not pages:
        return None
    what = f"a {pages[-1].notice}" if pages[-1].notice else "a copy of an earlier page"
    return Detection(kind_of(family, pages, "duplicates"), f"each of {len(pages)} pages in a row was {what}", pages)


def _may_lead_on(family: Family, pages: list[PageSummary]) -> bool:
    """One listing may mirror another for some pages, and then go its own way."""
    return is_a_tree(pages) or (family.pattern.sort == "counter" and len({page.digest for page in pages}) > 2)


def _like_a_known_trap(family: Family) -> list[PageSummary]:
    """The same pager runs on past the end of one more listing."""
    pages = family.barren_pages(MIN_COPIES_LIKE_A_TRAP) if family.resembles_a_trap else []
    return pages if multiply(pages, per_page=1) and len({page.digest for page in pages}) == 1 else []


def _listed_copies(family: Family) -> list[PageSummary]:
    """Links from real pages get far more patience, and walls all of it: the next article may be free."""
    pages = family.barren_pages(SAMPLE) if family.barren_run * 3 >= family.pages else []
    if any(page.onward_links for page in pages) or len({shape_of(page.fetched.url) for page in pages}) > 1:
        return []
    return pages if all(page.notice == NOT_FOUND or (page.copy and not page.notice) for page in pages) else []
