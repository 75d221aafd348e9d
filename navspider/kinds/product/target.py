"""Finds a shop's products."""

from dataclasses import replace
from functools import partial

from navspider.kinds.identity.distinct import DistinctTarget
from navspider.kinds.identity.fingerprint import product_evidence
from navspider.kinds.identity.signs import signs_of
from navspider.kinds.product.fields import product_fields
from navspider.kinds.product.group_signs import group_signs
from navspider.kinds.product.groups import Member, VariantGroups
from navspider.kinds.product.learning import learn, said_on_start_page
from navspider.kinds.product.lesson import skip_search, taught
from navspider.kinds.product.name import product_name
from navspider.kinds.product.own_url import own_url
from navspider.kinds.product.ranker import use_models
from navspider.kinds.product.recognition import Recogniser
from navspider.kinds.product.variants import own_options
from navspider.kinds.target import Fields, Finding, Verdict
from navspider.kinds.teacher import Lesson, Pupil, Teacher
from navspider.options.options import Seed
from navspider.page import Page
from navspider.store.state import SiteState, Table


class ProductTarget(DistinctTarget):
    name = "product"

    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        super().__init__(site, seed, state, models)
        self._recogniser = Recogniser(state, models)
        self._teacher = Teacher(state, "product", self._learn)
        self._start_page: Table[list[int]] = state.table("product.start_page")
        self._groups = VariantGroups(state)

    def judge(self, page: Page, layout: int) -> Verdict:
        self.note_language(use_models(page, self.models))
        skip_search(page, self._teacher.lesson_for(page))
        if not (recognised := self._recogniser.recognise(page, layout)):
            return self.reject(page, "it is a side page of a product, or says 'not found'")
        probability, listing, again = recognised
        page.memo[ProductTarget] = probability
        if probability < 0.5:
            if not self._start_page:
                self._start_page["said"] = said_on_start_page(page)
            verdict = self.reject(page, "it is a product with probability %.2f", probability, listing=listing)
        else:
            verdict = self.wanted(product_evidence(page))
        needs = self._other_variants(page, verdict.findings[0].id) if verdict.findings else []
        return replace(verdict, needs=needs or verdict.needs, again=again) if needs or again else verdict

    def fields_of(self, page: Page) -> Fields:
        return self._read(page, self._teacher.lesson_for(page), page.memo[ProductTarget])

    def review(self, findings: list[Finding], is_last: bool) -> list[Finding]:
        """A template's first records wait for its lesson, and a variant's page for the other variants'."""
        ready: list[Finding] = []
        for finding in findings:
            if page := finding.page:
                # The trap rules may have held it, and let go of all but its HTML and its fields.
                probability = page.memo.get(ProductTarget) or finding.read()["probability"]
                ready += map(self._finding, self._teacher.admit(Pupil(finding.id, page, probability)))
            else:
                ready.append(finding)
        ready += map(self._finding, self._teacher.finish() if is_last else ())
        ready = [finding for finding in ready if not self._is_held_as_variant(finding)]
        for group, url, fields in self._groups.take(is_last):
            finding = Finding(group, self.kind.record_type, url, self.site, (fields or {}).copy)
            ready.append(finding if fields else replace(finding, kind="gone"))
        # After a damaged journal, a record that waited may be one that seems gone, under another id.
        return sorted(ready, key=lambda finding: finding.kind == "gone")

    def joined(self) -> int:
        return self._groups.joined

    def notes(self) -> list[str]:
        joined = self.joined()
        return [f"Pages that were joined to another variant of their product: {joined:,}."] if joined else []

    def _other_variants(self, page: Page, thing: str) -> list[str]:
        """The URLs of their pages. A page that has a record of its own from an earlier run keeps that."""
        is_grouped = thing in self._groups
        signs = group_signs(page) if is_grouped or not self._identities.is_from_earlier_run(thing) else None
        if signs and not is_grouped:
            self._groups.join(thing, signs, product_name(page) or "")
        elif not is_grouped:
            return []
        return list(dict.fromkeys([*self._groups.open(thing, page.url), *(signs.siblings if signs else ())]))

    def _is_held_as_variant(self, finding: Finding) -> bool:
        if finding.id not in self._groups:
            return False
        if finding.kind == "gone":
            self._groups.remove(finding.id, finding.url)
            return True
        if not (page := finding.page):
            return False
        signs, fields = group_signs(page), self.with_selectors(finding.read(), page)
        name, code = (signs.name, signs.code) if signs else (None, None)
        self._groups.add(finding.id, Member(finding.url, fields, own_options(page), name, code))
        return True

    def _finding(self, pupil: Pupil) -> Finding:
        read = partial(self._read, pupil.page, self._teacher.lesson_for(pupil.page), pupil.note)
        return Finding(pupil.id, self.kind.record_type, pupil.page.url, self.site, read, pupil.page)

    def _read(self, page: Page, lesson: Lesson, probability: float) -> Fields:
        page = use_models(page, self.models)  # one that was held may have been parsed anew
        fields = product_fields(taught(page, lesson), self.seed.settings.locale)
        # Only the record has the shorter URL: the next run asks for the one that has worked.
        url = own_url(page.url, signs_of(page, product_name(page)))
        fields = dict.fromkeys(self.kind.declared) | fields | {"probability": round(probability, 3)}
        return fields if url == page.url else fields | {"url": url}

    def _learn(self, pages: list[Page]) -> Lesson:
        return learn([use_models(page, self.models) for page in pages], set(self._start_page.get("said", ())))
