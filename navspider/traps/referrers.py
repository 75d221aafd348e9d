"""Which page each link was found on, and so which family it belongs to."""

import re
from collections.abc import Callable

from navspider.page import Page
from navspider.page.layout import Layout, likeness
from navspider.page.url_parts import (
    ANYWHERE,
    NUMBER,
    Pattern,
    SplitUrl,
    dated_shape,
    is_pager,
    masked,
    path_shape,
    routes_of,
    shape_of,
    split_url,
    without_numbers,
)
from navspider.page.urls import site_of
from navspider.traps.family import Families, FetchedPage
from navspider.traps.known_traps import KnownTraps

# A path continues its page's family only with its layout: a listing's products are another family.
MIN_LIKENESS_IN_A_FOLDER = 0.7
MIN_LIKENESS_ANYWHERE = 0.9
_MAX_LAYOUTS = 2_000
_NUMBER_OR_MASK = re.compile(f"{NUMBER.pattern}|#")


class Referrers:
    """Not checkpointed: a link of unknown origin is treated like one from a real page."""

    def __init__(self, key: Callable[[str], str], families: Families, known: KnownTraps) -> None:
        self._key, self._families, self._known = key, families, known
        self._fetched: dict[str, FetchedPage] = {}
        self._sources: dict[str, FetchedPage] = {}  # by a link's URL, and by its key
        self._layouts: dict[Layout, Layout] = {}

    def fetched(self, url: str | None) -> FetchedPage | None:
        return self._fetched.get(url) if url else None

    def source_of(self, url: str) -> FetchedPage | None:
        return self._sources.get(url)

    def family_of_link(self, url: str, source: FetchedPage | None) -> Pattern:
        if source is None:
            return shape_of(url)
        # In a real folder, a trap further down must be a family of its own.
        goes_on = not source.fresh or url.startswith(source.url)
        passes_on = source.family.sort != "folder" or goes_on or not self._has_an_end(source.family)
        return link_family(url, source.url, source.family if passes_on else None)

    def add(self, url: str, referer: str | None, layout: Layout) -> FetchedPage:
        parent = self.fetched(referer) or self.source_of(url)
        family = self.family_of_link(url, parent)
        if parent and family.sort == "folder":
            needed = MIN_LIKENESS_ANYWHERE if family == ANYWHERE else MIN_LIKENESS_IN_A_FOLDER
            if likeness(layout, parent.layout) < needed:
                family = shape_of(url)
        if len(self._layouts) >= _MAX_LAYOUTS:
            self._layouts.clear()
        self._fetched[url] = FetchedPage(url, family, parent, self._layouts.setdefault(layout, layout))
        return self._fetched[url]

    def new_links(self, page: Page) -> list[str]:
        """Those within the site that no page has shown, under any spelling."""
        site, own = site_of(page.url), self._key(page.url)
        unseen = [url for url in dict.fromkeys(link.url for link in page.links) if url not in self._sources]
        keys = {url: self._key(url) for url in unseen if site_of(url) == site}
        return [
            url for url, key in keys.items() if key != own and key not in self._sources and key not in self._fetched
        ]

    def note_links(self, page: Page, fetched: FetchedPage) -> None:
        """A link that a real page shows too is no longer a barren page's."""
        sources = self._sources
        for url, _ in page.links:
            source = sources.get(url)
            if source is None:
                sources[url] = fetched
                sources.setdefault(self._key(url), fetched)
            elif source.barren and not fetched.barren:
                sources[url] = fetched

    def _has_an_end(self, pattern: Pattern) -> bool:
        family = self._families[pattern]
        return bool(family.probed_at) and not family.is_probing and pattern not in self._known


def link_family(url: str, parent_url: str, parent: Pattern | None) -> Pattern:
    """The family of a link, if it leads to more of what its own page is. `parent` is that page's, if it may pass on."""
    child, source = split_url(url), split_url(parent_url)
    if dated := dated_shape(child):
        return dated
    same_script = child.path == source.path and routes_of(child) == routes_of(source)
    in_views = parent is not None and parent.sort == "views"
    filters = sum(not is_pager(name) for name in child.names) > len(routes_of(child))
    if not (in_views and filters and len(child.query) > 1) and (counter := _counter(child, source, parent)):
        return counter
    if same_script and child.query and (in_views or set(child.names) >= set(source.names)):
        return Pattern(f"{path_shape(child)}?{'&'.join([*routes_of(child), '*'])}", "views")
    if child.path == source.path:
        return shape_of(url)
    folder = _common_folder(child, source)
    wider = parent and parent.sort == "folder" and parent != ANYWHERE and folder.startswith(parent.text[:-2])
    return parent if parent and wider else Pattern(f"{folder}**", "folder")


def _counter(child: SplitUrl, source: SplitUrl, parent: Pattern | None) -> Pattern | None:
    """Only the numbers that run, or have run, are masked: two books on one shelf are two families."""
    mine, theirs = (address.path + (f"?{address.query_string}" if address.query else "") for address in (child, source))
    if mine != theirs and without_numbers(mine) == without_numbers(theirs):
        if parent and parent.sort == "counter" and without_numbers(parent.text) == without_numbers(mine):
            theirs = parent.text
        others = _NUMBER_OR_MASK.finditer(theirs)
        return Pattern(NUMBER.sub(lambda own: own[0] if next(others)[0] == own[0] else own[1] or "#", mine), "counter")
    added = set(child.query) - set(source.query)
    if child.path == source.path and len(added) == 1 and is_pager((pair := added.pop())[0]) and pair[1].isdigit():
        return Pattern(mine.replace("=".join(pair), f"{pair[0]}=#"), "counter")
    return None


def _common_folder(child: SplitUrl, source: SplitUrl) -> str:
    shared = []
    for mine, theirs in zip(child.segments[:-1], source.segments, strict=False):
        if masked(mine) != masked(theirs):
            break
        shared.append(masked(mine))
    return "/".join(["", *shared, ""])
