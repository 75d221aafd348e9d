"""Which links wait for the end of the crawl.

Filters, comparisons and aliases bring unseen items only until the plain listings have been read.
"""

from navspider.page.url_parts import ANYWHERE, shape_of
from navspider.traps.evidence_rules.generator import MIN_PAGES
from navspider.traps.family import Families, Family, FetchedPage, multiply

# Views that are fetched in their turn, to see whether they are pages in their own right.
VIEWS_TRIED_AT_ONCE = 2
_FEW = 3


def should_wait(url: str, family: Family, source: FetchedPage | None, families: Families) -> bool:
    pattern = family.pattern
    if pattern.sort == "views" and family.pages < VIEWS_TRIED_AT_ONCE:
        if len(family.first_links) < VIEWS_TRIED_AT_ONCE:
            family.first_links.add(url)
        return url not in family.first_links
    alike = families[shape_of(url)]
    # Where every real page has its own entrance to a young family, the family is looked at before more of them.
    beyond = [page.fetched.entrance_to for page in alike.latest(MIN_PAGES)]
    if beyond and all(young and young != pattern and families[young].pages < MIN_PAGES for young in beyond):
        return True
    return family.is_probing or (source is not None and _brings_little(family, alike, source))


def _brings_little(family: Family, alike: Family, source: FetchedPage) -> bool:
    if source.content_type != "listing" and any(kind.copies > max(_FEW, kind.pages / 3) for kind in (family, alike)):
        return True
    if family.pattern.sort == "views":
        return family.fresh_pages * 2 <= family.pages
    pages = family.latest(_FEW)
    multiplies = multiply(pages, per_page=2) and not any(page.fresh or page.for_sale for page in pages)
    runs_dry = family.barren_run >= _FEW and source.barren and family.pattern.sort != "counter"
    return family.pattern != ANYWHERE and (multiplies or runs_dry)
