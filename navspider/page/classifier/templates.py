"""Skips the classifier for pages of a template whose pages have all been of one type."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from navspider.page import Page
from navspider.page.classifier.page_type import PageType, page_type
from navspider.page.layout import Layout, LayoutRange

logger = logging.getLogger(__name__)

# So many pages of a template must each have been sure of the same type, and none of another.
PROOF = 8
SURE = 0.9
# After that, one page in so many is still classified; after four such audits, one in four times as many.
AUDIT_EVERY = 16


@dataclass(slots=True)
class _TemplateType:
    kind: str | None  # None once its pages have disagreed
    sure: LayoutRange = field(default_factory=LayoutRange)
    skipped: int = 0
    sums: Counter[str] = field(default_factory=Counter)

    def learn(self, layout: Layout, judged: PageType) -> None:
        if judged.kind != self.kind:
            self.kind = None
        elif judged.probabilities[judged.kind] >= SURE:
            self.sure.add(layout)
            self.sums.update(judged.probabilities)

    def skips(self, layout: Layout) -> bool:
        if self.sure.pages < PROOF or layout not in self.sure:
            return False
        self.skipped += 1
        return self.skipped % (AUDIT_EVERY if self.skipped <= 4 * AUDIT_EVERY else 4 * AUDIT_EVERY) > 0


class Templates:
    """One site's. It is not checkpointed: after a resume, a few pages are classified again."""

    def __init__(self, models: str | None, confirms: Callable[[Page, str], bool]) -> None:
        """`confirms` is a check, cheaper than the classifier, that a page is of its template's type."""
        self._models, self._confirms = models, confirms
        self._templates: dict[int, _TemplateType] = {}

    def page_type(self, page: Page, cluster: int) -> PageType:
        """A page that is skipped gets the mean probabilities of its template."""
        template = self._templates.get(cluster)
        if template and template.kind and template.skips(page.layout) and self._confirms(page, template.kind):
            means = {kind: total / template.sure.pages for kind, total in template.sums.items()}
            logger.debug("Page type of %r is %s, like all pages of its template", page.url, template.kind)
            return PageType(template.kind, means)
        judged = page_type(page, self._models)
        template = self._templates.setdefault(cluster, _TemplateType(judged.kind))
        template.learn(page.layout, judged)
        return judged

    def has_proven(self, kind: str) -> bool:
        return any(template.kind == kind and template.sure.pages >= PROOF for template in self._templates.values())
