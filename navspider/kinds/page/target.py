"""Every distinct content page: an index of the site."""

import re
from functools import partial

from navspider.kinds.identity.duplicates import Duplicates, credible_canonical
from navspider.kinds.identity.fingerprint import product_evidence
from navspider.kinds.identity.identities import Identities
from navspider.kinds.identity.signs import is_side_page
from navspider.kinds.identity.url_keys import plain_key
from navspider.kinds.page.fields import page_record
from navspider.kinds.target import Finding, Target, Verdict
from navspider.options.options import Seed
from navspider.page import Page
from navspider.page.boilerplate import Boilerplate
from navspider.page.classifier.page_type import page_type
from navspider.page.content import content_of, content_text
from navspider.page.pagination.page_urls import paging_of
from navspider.page.pagination.pager import pager
from navspider.page.url_parts import split_url
from navspider.page.walls import says_not_found, wall_of
from navspider.store.state import SiteState, Table

_NOINDEX = re.compile(r"\b(?:noindex|none)\b")
# In the header, "googlebot: noindex" speaks to another crawler. These are followed by a colon too.
_ADDRESSEE = re.compile(r"(?!max-|unavailable_after)([\w-]+)\s*:")
_OUR_NAMES = ("robots", "navspider")


class PageTarget(Target):
    name = "page"
    exhaustive = True

    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        super().__init__(site, seed, state, models)
        self._boilerplate = Boilerplate()
        self._duplicates = Duplicates(state, self._boilerplate)
        self._left_out: Table[int] = state.table("page.left_out")
        self._identities = Identities(state, self.record_id)
        self._products: Table[str] = state.table("page.products")
        self._ids: Table[bool] = state.table("page.ids")
        self._second_ids: Table[str] = state.table("page.second_ids", lasting=True)
        self._shown: Table[str] = state.table("page.shown")  # each URL's product

    def judge(self, page: Page, layout: int) -> Verdict:
        if reason := _reason_to_leave_out(page):
            self._count(reason)
            return self.reject(page, "%s", reason)
        self._boilerplate.learn(page)
        original, product = self._duplicates.of(page), self._product_of(page)
        # Two products may read nearly the same, and a product's pages differ by the route to them.
        is_other_product = product and self._shown.get(original.url, product) != product
        if product:
            self._shown[page.url] = product
        if not original.new and not is_other_product:
            return self._duplicate_of(original.url)
        if product and (first := self._first_to_show(product, page)) != page.url:
            return self._duplicate_of(first)
        record_id = self._id_of(page)
        finding = Finding(record_id, "page", page.url, self.site, partial(page_record, page, self.models), page)
        return Verdict(shows=page.url, new=True, findings=[finding])

    def notes(self) -> list[str]:
        counts = ", ".join(f"{reason} ({count})" for reason, count in sorted(self._left_out.items()))
        return [f"Pages that gave no record: {counts}."] if counts else []

    def _product_of(self, page: Page) -> str:
        if page_type(page, self.models).kind != "product" or is_side_page(page):
            return ""
        return self._identities.identify(product_evidence(page))[0]

    def _first_to_show(self, product: str, page: Page) -> str:
        """A product's translations and the later pages of its reviews are pages of their own."""
        signs = product_evidence(page).signs
        key = f"{product} {signs.language} {signs.name} {(pager(page) and pager(page).current) or 1}"
        if key not in self._products:
            self._products[key] = page.url
        return self._products[key]

    def _duplicate_of(self, url: str) -> Verdict:
        self._count("a copy of another")
        return Verdict(shows=url)

    def _id_of(self, page: Page) -> str:
        """Two distinct pages may claim one address. The later is not lost for it, and keeps its id in any order."""
        first, *others = map(self.record_id, (*addresses_of(page), f"{page.url} {len(self._ids)}"))
        ids = (self._second_ids.get(page.url, first), *others)
        record_id = next(record_id for record_id in ids if record_id not in self._ids)
        if record_id != first and page.url not in self._second_ids:
            self._second_ids[page.url] = record_id
        self._ids[record_id] = True
        return record_id

    def _count(self, reason: str) -> None:
        self._left_out[reason] = self._left_out.get(reason, 0) + 1


def addresses_of(page: Page) -> list[str]:
    """A record's id follows the address, so that it outlives a change of the text, and of the route to it."""
    canonical = credible_canonical(page)
    names_it = (
        canonical is not None
        and split_url(canonical).segments[-1:] == split_url(page.url).segments[-1:]
        and paging_of(canonical).value == paging_of(page.url).value
    )
    urls = [canonical, page.url] if canonical and names_it else [page.url]
    return [plain_key(url).partition("://")[2].removeprefix("www.") for url in urls]


def _reason_to_leave_out(page: Page) -> str | None:
    if _forbids_indexing(page):
        return "noindex"
    if says_not_found(page):
        return '"not found" with status 200'
    return wall_of(page) or (None if content_text(page) or content_of(page).images else "empty")


def _forbids_indexing(page: Page) -> bool:
    directives = [
        part
        for node in page.tagged("meta")
        if node.get("name", "").lower() in _OUR_NAMES
        for part in node.get("content", "").lower().split(",")
    ]
    addressee = _OUR_NAMES[0]
    for part in page.headers.get("x-robots-tag", "").lower().split(","):
        if named := _ADDRESSEE.match(part.strip()):
            addressee = named[1]
        if addressee in _OUR_NAMES:
            directives.append(part)
    return any(_NOINDEX.search(part) and "max-" not in part for part in directives)
