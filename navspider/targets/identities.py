"""Gives each thing one id, whichever of its URLs shows it, in this run and the next."""

from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from navspider.page import Page
from navspider.state import SiteState, Table
from navspider.targets.signs import Signs, address_key, main_content, slug_of

# Stands in the place of an id for a code that different things share.
SHARED = "-"


class Known(NamedTuple):
    """A thing as its last recorded page showed it. All but the language are digests, empty for what it lacked."""

    name: str
    language: str
    address: str
    code: str
    sku: str
    content: str


@lru_cache(maxsize=16)  # each is needed several times for one page
def digest(kind: str, value: str) -> str:
    """Short, since a site may have 100,000 things: the chance that any two collide is then below one in a million."""
    if not value:
        return ""
    return urlsafe_b64encode(blake2b(f"{kind} {value}".encode(errors="replace"), digest_size=9).digest()).decode()


def _is_translation(known: Known, signs: Signs) -> bool:
    return known.language != _language(signs)


def _language(signs: Signs) -> str:
    return signs.language.partition("-")[0].replace(",", "")


class Identities:
    """`id_of` makes a record's id from a sign, and `sku_of` reads the code that a page shows to shoppers."""

    def __init__(self, state: SiteState, id_of: Callable[[str], str], sku_of: Callable[[Page], str | None]) -> None:
        self._ids: Table[str] = state.table("identity.keys", lasting=True)
        self._known: Table[str] = state.table("identity.things", lasting=True)
        self._met: Table[int] = state.table("identity.met")
        self._id_of, self._sku_of = id_of, sku_of

    def identify(self, page: Page, signs: Signs) -> tuple[str, bool]:
        """The id of what the page shows, and whether this run meets it for the first time."""
        thing = next(self._matches(page, signs), None) or self._new_id(page, signs)
        is_new = thing not in self._met
        if is_new:
            self._met[thing] = 1
            self._remember(thing, page, signs)
        self._point(digest("address", signs.address), thing)
        if signs.doubtful:
            self._point(digest("named", f"{signs.doubtful} {signs.name}"), thing)
        return thing, is_new

    def expect(self, url: str, thing: str) -> None:
        """That URL is a translation of the thing, whether or not it says so itself."""
        self._point(digest("address", address_key(url)), thing)

    def _matches(self, page: Page, signs: Signs) -> Iterator[str]:
        """The surest and cheapest signs come first; the later ones are only computed if those find nothing."""
        name, code = digest("name", signs.name), digest("code", signs.code)

        def has_other_code(known: Known) -> bool:
            return bool(code and known.code and code != known.code)

        for thing, known in self._found(digest("address", signs.address)):
            if name == known.name or not has_other_code(known) or _is_translation(known, signs):
                yield thing
        yield from self._with_code(code, signs)
        for url in signs.translations.values():
            yield from (thing for thing, _ in self._found(digest("address", address_key(url))))
        named = digest("named", f"{signs.doubtful or signs.address} {signs.name}")
        sku = digest("sku", self._sku_of(page) or "")
        for thing, known in self._found(named, digest("address", signs.doubtful or "")):
            if name == known.name and not has_other_code(known) and sku == known.sku:
                yield thing
        if not any(has_other_code(known) for _, known in self._found(sku)):
            yield from self._with_code(sku, signs)
        for thing, known in self._found(self._content_key(page)):
            if name == known.name and not has_other_code(known) and sku == known.sku:
                yield thing

    def _with_code(self, key: str, signs: Signs) -> Iterator[str]:
        """Names change between runs and between languages. Otherwise, a code with two names is a placeholder."""
        for thing, known in self._found(key):
            if known.name == digest("name", signs.name) or _is_translation(known, signs) or thing not in self._met:
                yield thing
            else:
                self._ids[key] = SHARED

    def _found(self, *keys: str) -> Iterator[tuple[str, Known]]:
        for key in keys:
            if (thing := self._ids.get(key, SHARED)) != SHARED:
                yield thing, self._recall(thing)

    def _recall(self, thing: str) -> Known:
        return Known(*self._known[thing].split(","))

    def _new_id(self, page: Page, signs: Signs) -> str:
        """From the first sign that all its URLs are likely to share, so that the order of fetching does not matter."""
        group = [address_key(url) for url in signs.translations.values()]
        shared = [
            ("address", min(signs.address, *group) if group else ""),
            ("code", signs.code),
            ("address", signs.address if signs.canonical else ""),
            ("sku", self._sku_of(page) or ""),
            ("slug", f"{slug_of(signs.address)} {signs.name}"),
            ("address", signs.address or "/"),
        ]
        ids = (self._id_of(f"{kind} {sign}") for kind, sign in shared if sign and not self._is_shared(kind, sign))
        unused = (thing for thing in ids if thing not in self._known)
        return next(unused, None) or self._id_of(f"number {len(self._known)} {signs.address}")

    def _content_key(self, page: Page) -> str:
        """Pages that read the same have the same sku, so reading them is of use only where that tells nothing."""
        sku = self._sku_of(page)
        return "" if sku and not self._is_shared("sku", sku) else digest("content", main_content(page))

    def _is_shared(self, kind: str, sign: str) -> bool:
        return self._ids.get(digest(kind, sign)) == SHARED

    def _remember(self, thing: str, page: Page, signs: Signs) -> None:
        now = Known(
            digest("name", signs.name),
            _language(signs),
            digest("address", signs.address),
            digest("code", signs.code),
            digest("sku", self._sku_of(page) or ""),
            self._content_key(page),
        )
        before = self._recall(thing) if thing in self._known else None
        if before == now:
            return
        if before:
            # After a renaming, the old address may go to something else.
            outdated = {before.code, before.sku, before.content, before.address if before.name != now.name else ""}
            for key in outdated.difference(now):
                if self._ids.get(key) == thing:
                    del self._ids[key]
        self._known[thing] = ",".join(now)
        for key in (now.code, now.sku, now.content):
            self._point(key, thing)

    def _point(self, key: str, thing: str) -> None:
        if key and self._ids.get(key) not in (thing, SHARED):
            self._ids[key] = thing
