"""Finds the pages that are like a few examples."""

from math import inf

from navspider.errors import UserError
from navspider.kinds.examples.likeness import MAX_DISTANCE, SURELY_ALIKE, SURELY_NOT, Likeness
from navspider.kinds.examples.similar_links import lists_pages_like
from navspider.kinds.examples.traits import Traits, traits_of
from navspider.kinds.identity.distinct import DistinctTarget
from navspider.kinds.identity.fingerprint import Evidence, product_evidence
from navspider.kinds.identity.signs import signs_of
from navspider.kinds.identity.variant_urls import is_generic
from navspider.kinds.page.fields import page_record
from navspider.kinds.target import Fields, Verdict
from navspider.options.options import Seed
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.walls import notice_of, says_not_found
from navspider.store.state import SiteState, Table

# Examples further apart than this form separate groups.
MAX_EXAMPLE_DISTANCE = 1.3
# Pages learned from per layout, by whether they are alike. Few others, lest the commonest layout stand for all.
MAX_SAMPLES = {True: 50, False: 3}


class ExamplesTarget(DistinctTarget):
    name = "examples"

    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        super().__init__(site, seed, state, models)
        self._groups: Table[Likeness] = state.table("examples.kinds", Likeness)  # by the URL of the first example
        self._examples: Table[str] = state.table("examples.addresses")
        self._dead: Table[str] = state.table("examples.dead")
        self._samples: Table[int] = state.table("examples.lessons")

    def learn_examples(self, pages: list[Page]) -> None:
        if self._groups:
            return
        for page in pages:
            if trouble := notice_of(page):
                self._dead[page.url] = f"{page.url} shows only a {trouble}"
        alive = {_address(page): page for page in pages if page.url not in self._dead}
        if not alive:
            raise UserError(f"There is no example to learn from: {'; '.join(self._dead.values())}.")
        groups: dict[str, list[Traits]] = {}
        for address, page in alive.items():
            traits = traits_of(page, self.models)
            first = next((url for url, group in groups.items() if _belongs(traits, group)), page.url)
            groups.setdefault(first, []).append(traits)
            self._examples[address] = page.url
        for url, group in groups.items():
            self._groups[url] = Likeness.of(group)

    def judge(self, page: Page, layout: int) -> Verdict:
        self.note_language(page)
        if _address(page) in self._examples:
            return self.wanted(self._evidence(page))
        traits = traits_of(page, self.models)
        distances = {url: group.distance(traits) for url, group in self._groups.items()}
        for url, distance in distances.items():
            if not SURELY_ALIKE <= distance <= SURELY_NOT:
                self._learn(url, traits, layout, is_alike=distance < MAX_DISTANCE)
        nearest = min(distances.values(), default=inf)
        if nearest < MAX_DISTANCE and not says_not_found(page):
            return self.wanted(self._evidence(page))
        listing = lists_pages_like(page, self._examples.values())
        return self.reject(page, "its distance from the examples is %.2f", nearest, listing=listing)

    def fields_of(self, page: Page) -> Fields:
        return page_record(page, self.models)

    def notes(self) -> list[str]:
        notes = [f"The example {trouble}, and was left out." for trouble in sorted(self._dead.values())]
        if len(self._groups) > 1:
            kinds = ", ".join(sorted(self._groups))
            notes.append(f"The examples are unlike each other, so {len(self._groups)} kinds were sought, like {kinds}.")
        if len(self._examples) == 1:
            notes.append("The kind of page was learned from one example; two or three that differ make it surer.")
        return notes

    def _evidence(self, page: Page) -> Evidence:
        if page_type(page, self.models).kind == "product":
            return product_evidence(page)
        return Evidence(page, signs_of(page), is_product=False, sku="")

    def _learn(self, url: str, traits: Traits, layout: int, *, is_alike: bool) -> None:
        key = f"{url} {layout} {is_alike}"
        if (count := self._samples.get(key, 0)) < MAX_SAMPLES[is_alike]:
            self._samples[key] = count + 1
            self._groups[url].learn(traits, is_alike=is_alike)
            self._groups.touch(url)


def _address(page: Page) -> str:
    signs = signs_of(page)
    return page.url if is_generic(signs.address, signs.name) else signs.address


def _belongs(traits: Traits, group: list[Traits]) -> bool:
    return Likeness.of(group).distance(traits) < MAX_EXAMPLE_DISTANCE
