"""What targets of one page each have in common: one record for each thing, in the start page's language."""

from abc import abstractmethod
from dataclasses import dataclass

from navspider.kinds.identity.fingerprint import Evidence
from navspider.kinds.identity.identities import Identities
from navspider.kinds.identity.signs import Signs, language_of, slug_words
from navspider.kinds.identity.url_keys import address_key
from navspider.kinds.target import Fields, Finding, Target, Verdict
from navspider.options.options import Seed
from navspider.page import Page
from navspider.page.classifier.outline import word_set
from navspider.page.url_parts import split_url
from navspider.page.urls import site_of
from navspider.store.state import SiteState, Table

# A record in another language waits for the start language's page. Past this many, it is handed in as it is.
MAX_WAITING = 2_000
# The crawl remembers every alias, and some shops list a hundred regions.
MAX_ALIASES = 8


@dataclass(slots=True)
class Waiting:
    url: str
    fields: Fields


class DistinctTarget(Target):
    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        super().__init__(site, seed, state, models)
        self._identities = Identities(state, self.record_id)
        self._start: Table[str] = state.table("target.start")
        self._waiting: Table[Waiting] = state.table("target.waiting", Waiting)
        self._needed: Table[str] = state.table("target.needed")  # the id that waits for each URL

    @abstractmethod
    def fields_of(self, page: Page) -> Fields: ...

    def note_language(self, page: Page) -> None:
        """The first page's language is the site's."""
        if "language" not in self._start:
            self._start["language"] = language_of(page)

    def wanted(self, seen: Evidence) -> Verdict:
        """The verdict on a page that shows a wanted thing."""
        page, signs = seen.page, seen.signs
        thing, is_new = self._identities.identify(seen)
        original = self._original(page, signs)
        is_foreign = original is not None or self._is_foreign(signs.language)
        if not is_foreign and "found" not in self._start:
            self._start["found"] = page.url
        # Some sites have nothing but their start page in its language.
        if is_new and is_foreign and (original or "found" in self._start) and len(self._waiting) < MAX_WAITING:
            return self._wait(thing, page, original)
        was_needed = page.url in self._needed and self._needed.take(page.url) == thing
        is_awaited = thing in self._waiting and (was_needed or not is_foreign)
        if is_awaited:
            del self._waiting[thing]
        finding = Finding(thing, self.kind.record_type, page.url, self.site, lambda: self.fields_of(page), page)
        aliases = [] if thing in self._waiting else _aliases(page, signs)
        return Verdict(thing, new=is_new, findings=[finding] if is_new or is_awaited else [], aliases=aliases)

    def missed(self, url: str) -> list[Finding]:
        thing = self._needed.take(url) if url in self._needed else ""
        return [self._released(thing)] if thing in self._waiting else []

    def finish(self) -> list[Finding]:
        return [self._released(thing) for thing in sorted(self._waiting)]

    def _wait(self, thing: str, page: Page, original: str | None) -> Verdict:
        self._waiting[thing] = Waiting(page.url, self.with_selectors(self.fields_of(page), page))
        if original:
            self._needed[original] = thing
            self._identities.expect(original, thing)
        return Verdict(thing, new=True, needs=[original] if original else [])

    def _released(self, thing: str) -> Finding:
        waiting = self._waiting.take(thing)
        return Finding(thing, self.kind.record_type, waiting.url, self.site, lambda: waiting.fields)

    def _is_foreign(self, language: str) -> bool:
        start = self._start.get("language", "")
        return bool(start and language) and language.partition("-")[0] != start.partition("-")[0]

    def _original(self, page: Page, signs: Signs) -> str | None:
        """The URL of the same thing in the start language, if this page is not that."""
        start = self._start.get("language", "")
        if not start or signs.language == start:
            return None
        near = {tag: url for tag, url in signs.translations.items() if site_of(url) == site_of(page.url)}
        same_language = (url for tag, url in near.items() if tag != "x-default" and not self._is_foreign(tag))
        return near.get(start) or (next(same_language, None) if self._is_foreign(signs.language) else None)


def _aliases(page: Page, signs: Signs) -> list[str]:
    urls = dict.fromkeys([signs.canonical if _names_only_this(page, signs) else None, *signs.translations.values()])
    return [url for url in urls if url and url != page.url and site_of(url) == site_of(page.url)][:MAX_ALIASES]


def _names_only_this(page: Page, signs: Signs) -> bool:
    """A family's canonical is a product of its own: `/lamp` for `/lamp-xl`, `/item?style_id=1` for `?style_id=2`."""
    own = address_key(page.url)
    if own.lower() == signs.address.lower():
        return own == signs.address and set(split_url(signs.canonical or "").query) <= set(split_url(page.url).query)
    return slug_words(own.partition("?")[0]) & word_set(signs.name) <= word_set(signs.address)
