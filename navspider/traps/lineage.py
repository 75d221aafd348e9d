"""Which page each link was found on, and so which family it belongs to."""

from collections.abc import Callable

from navspider.page import Page
from navspider.page.layout import Layout, likeness
from navspider.page.url_parts import ANYWHERE, Pattern, shape_of
from navspider.page.urls import site_of
from navspider.traps.family import Trace
from navspider.traps.patterns import descent

# A path continues its page's family only with its layout: a listing's products are another family.
MIN_LIKENESS_IN_A_FOLDER = 0.7
MIN_LIKENESS_ANYWHERE = 0.9
_MAX_LAYOUTS = 2_000


class Lineage:
    """Not checkpointed: a link of unknown origin is treated like one from a real page."""

    def __init__(self, key: Callable[[str], str], has_an_end: Callable[[Pattern], bool]) -> None:
        self._key = key
        self._has_an_end = has_an_end
        self._traces: dict[str, Trace] = {}
        self._sources: dict[str, Trace] = {}  # by a link's URL, and by its key
        self._layouts: dict[Layout, Layout] = {}

    def trace_of(self, url: str | None) -> Trace | None:
        return self._traces.get(url) if url else None

    def source_of(self, url: str) -> Trace | None:
        return self._sources.get(url)

    def family_of_link(self, url: str, source: Trace | None) -> Pattern:
        if source is None:
            return shape_of(url)
        # In a real folder, a trap further down must be a family of its own.
        goes_on = not source.fresh or url.startswith(source.url)
        passes_on = source.family.sort != "folder" or goes_on or not self._has_an_end(source.family)
        return descent(url, source.url, source.family if passes_on else None)

    def trace(self, url: str, referer: str | None, layout: Layout) -> Trace:
        parent = self.trace_of(referer) or self.source_of(url)
        family = self.family_of_link(url, parent)
        if parent and family.sort == "folder":
            needed = MIN_LIKENESS_ANYWHERE if family == ANYWHERE else MIN_LIKENESS_IN_A_FOLDER
            if likeness(layout, parent.layout) < needed:
                family = shape_of(url)
        if len(self._layouts) >= _MAX_LAYOUTS:
            self._layouts.clear()
        self._traces[url] = Trace(url, family, parent, self._layouts.setdefault(layout, layout))
        return self._traces[url]

    def new_links(self, page: Page) -> list[str]:
        """Those within the site that no page has shown, under any spelling."""
        site, own = site_of(page.url), self._key(page.url)
        unseen = [url for url in dict.fromkeys(link.url for link in page.links) if url not in self._sources]
        keys = {url: self._key(url) for url in unseen if site_of(url) == site}
        return [url for url, key in keys.items() if key != own and key not in self._sources and key not in self._traces]

    def file_links(self, page: Page, trace: Trace) -> None:
        """A link that a real page shows too is no longer a barren page's."""
        sources = self._sources
        for url, _ in page.links:
            source = sources.get(url)
            if source is None:
                sources[url] = trace
                sources.setdefault(self._key(url), trace)
            elif source.barren and not trace.barren:
                sources[url] = trace
