"""Clusters a site's pages by template."""

from collections import Counter

from navspider.page.layout import Layout
from navspider.store.state import SiteState

# The share of their own, not site-wide, parts in which two pages of one template may differ.
MAX_DIFFERENCE = 0.35
# Until this many templates are known, the site-wide parts cannot be told from the rest, and hide differences.
ENOUGH_TO_COMPARE = 3
EARLY_MAX_DIFFERENCE = 0.12
SITE_WIDE_SHARE = 0.7
# Generated class names would otherwise make every page a template.
MAX_CLUSTERS = 60
REMEMBERED_LAYOUTS = 200


class Layouts:
    """Each cluster is stood for by its first page. Numbers stay the same from run to run."""

    def __init__(self, state: SiteState) -> None:
        self._saved = state.table("layouts", lasting=True)
        self._leaders = [frozenset(self._saved[str(number)]) for number in range(len(self._saved))]
        self._recent: dict[Layout, int] = {}
        self._separate_site_wide()

    def cluster_of(self, layout: Layout) -> int:
        if layout not in self._recent:
            if len(self._recent) >= REMEMBERED_LAYOUTS:
                self._recent.clear()
            self._recent[layout] = self._place(layout)
        return self._recent[layout]

    def _place(self, layout: Layout) -> int:
        own = layout - self._site_wide
        differences = [len(own ^ other) / (len(own | other) or 1) for other in self._own_parts]
        allowed = MAX_DIFFERENCE if len(self._leaders) >= ENOUGH_TO_COMPARE else EARLY_MAX_DIFFERENCE
        if differences and (min(differences) <= allowed or len(self._leaders) >= MAX_CLUSTERS):
            return differences.index(min(differences))
        self._saved[str(len(self._leaders))] = sorted(layout)
        self._leaders.append(layout)
        self._separate_site_wide()
        return len(self._leaders) - 1

    def _separate_site_wide(self) -> None:
        counts = Counter(part for leader in self._leaders for part in leader)
        needed = max(ENOUGH_TO_COMPARE, SITE_WIDE_SHARE * len(self._leaders))
        self._site_wide = frozenset(part for part, count in counts.items() if count >= needed)
        self._own_parts = [leader - self._site_wide for leader in self._leaders]
