"""Gives each thing one id, whichever of its URLs shows it, in this run and the next."""

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from navspider.kinds.identity.fingerprint import Evidence, Fingerprint, digest
from navspider.kinds.identity.page_match import KnownThing, PageMatch, main_language
from navspider.kinds.identity.url_keys import address_key, slug_of
from navspider.kinds.identity.variant_urls import IdParameters, is_generic
from navspider.page.url_parts import split_url
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# Stands in the place of an id for a code that different things share.
SHARED = "-"
# Whether this run is the first to meet a thing.
FIRST, AGAIN = 1, 2


class Addresses(NamedTuple):
    own: str
    claimed: str  # its canonical's if that fits the page, else its own


class Identities:
    """Each sign of a page proposes a known thing, and a comparison of the two pages decides."""

    def __init__(self, state: SiteState, id_of: Callable[[str], str]) -> None:
        """`id_of` makes a record's id from a sign."""
        self._ids: Table[str] = state.table("identity.keys", lasting=True)
        self._known: Table[str] = state.table("identity.things", lasting=True)
        self._fingerprints: Table[str] = state.table("identity.fingerprints", lasting=True)
        self._met: Table[int] = state.table("identity.met")
        self._parameters = IdParameters(state)
        self._id_of = id_of

    def identify(self, seen: Evidence) -> tuple[str, bool]:
        """The id of what the page shows, and whether this run meets it for the first time."""
        thing = self._known_id(seen) or self._new_id(seen)
        is_new = thing not in self._met
        if is_new:
            self._met[thing] = AGAIN if thing in self._known else FIRST
            self._remember(thing, seen)
        own, claimed = self._addresses(seen)
        is_contested = self._ids.get(_address_digest(claimed), thing) != thing
        self._point(_address_digest(own if is_contested else claimed), thing)
        if shared := (claimed if is_contested and claimed != own else seen.signs.unsure_canonical):
            self._point(digest("named", f"{shared} {seen.signs.name}"), thing)
        return thing, is_new

    def is_from_earlier_run(self, thing: str) -> bool:
        return self._met.get(thing) == AGAIN

    def expect(self, url: str, thing: str) -> None:
        """That URL is a translation of the thing, whether or not it says so itself."""
        self._point(_address_digest(self._parameters.address(url)), thing)

    def _addresses(self, seen: Evidence) -> Addresses:
        own, canonical = self._parameters.address(seen.page.url), seen.signs.canonical
        has_id = own != address_key(seen.page.url)
        return Addresses(own, self._parameters.address(canonical) if canonical and not has_id else own)

    def _known_id(self, seen: Evidence) -> str | None:
        for match, shared, is_same in self._matches(seen):
            url, other = seen.page.url, match.url or match.thing
            if is_same:
                if url != other:
                    logger.debug("Pages merged: %r into %r: they share %s", url, other, shared)
                return match.thing
            if logger.isEnabledFor(logging.DEBUG):
                differences = ", ".join(match.differences()) or "URL"
                logger.debug("Pages kept apart: %r and %r share %s, but differ in %s", url, other, shared, differences)
        return None

    def _matches(self, seen: Evidence) -> Iterator[tuple[PageMatch, str, bool]]:
        """Known things, what the page shares with each, and whether it shows that. Read up to the first that it does.

        The surest and cheapest signs come first; the later ones are only computed if those find nothing.
        """
        signs, sku = seen.signs, digest("sku", seen.sku)
        for address in dict.fromkeys(self._addresses(seen)):
            for match in self._found(seen, _address_digest(address)):
                # A broken cache may serve another known thing here, which must not overwrite this one.
                others = () if match.has_same_name else (digest("code", signs.code), sku, seen.content_keys[0])
                for other in self._found(seen, *others):
                    if other.thing != match.thing and other.agrees_in_name_and_codes():
                        yield other, "a name, and a code or text", True
                yield match, "an address or canonical URL", match.is_same_at_address()
                self._tell_apart(match, seen)
        yield from self._with_code(digest("code", signs.code), "the site's own id", seen)
        for url in signs.translations.values():
            for match in self._found(seen, _address_digest(self._parameters.address(url))):
                yield match, "an hreflang link", match.may_be_at(url)
        named = digest("named", f"{signs.unsure_canonical or signs.address} {signs.name}")
        for match in self._found(seen, named, digest("address", signs.unsure_canonical or "")):
            yield match, "a canonical URL", match.agrees_in_name_and_codes() and not match.is_other_offer()
        if not any(match.has_other_code for match in self._found(seen, sku)):
            yield from self._with_code(sku, "a sku", seen)
        if self._needs_content(seen):
            for match in self._found(seen, *seen.content_keys, seen.fingerprint.slug_key()):
                yield match, "a text or slug", match.agrees_in_name_and_codes() and not match.has_other_picture()
            for match in self._found(seen, seen.fingerprint.offer_key()):
                yield match, "a whole offer", match.agrees_in_name_and_codes() and match.has_other_url_form()
        elif len(self._known) > len(self._fingerprints):
            # Stores from before fingerprints hold no sku for a page that was found by example.
            for match in self._found(seen, seen.content_keys[1]):
                yield match, "a text", match.has_same_name and not match.url

    def _with_code(self, key: str, name: str, seen: Evidence) -> Iterator[tuple[PageMatch, str, bool]]:
        """A code that two things share is a placeholder, and is not looked up again."""
        for match in self._found(seen, key):
            yield match, name, match.is_same_by_code()
            self._ids[key] = SHARED
            for fingerprint_key in _keys_of(self._fingerprint(match.thing)):
                self._point(fingerprint_key, match.thing)

    def _found(self, seen: Evidence, *keys: str) -> Iterator[PageMatch]:
        for key in keys:
            if (thing := self._ids.get(key, SHARED)) != SHARED:
                yield PageMatch(seen, thing, self._recall(thing), self._fingerprint(thing), thing in self._met)

    def _recall(self, thing: str) -> KnownThing:
        return KnownThing(*self._known[thing].split(","))

    def _fingerprint(self, thing: str) -> Fingerprint | None:
        """Stores from before fingerprints have none until the thing is met again."""
        return Fingerprint.loaded(self._fingerprints[thing]) if thing in self._fingerprints else None

    def _tell_apart(self, match: PageMatch, seen: Evidence) -> None:
        """Two things claim one address, so each must be found by its own."""
        if match.url:
            self._parameters.learn(seen.page.url, match.url)
            if (address := self._parameters.address(match.url)) != self._parameters.address(seen.page.url):
                self._point(_address_digest(address), match.thing)

    def _new_id(self, seen: Evidence) -> str:
        """From the first sign that all its URLs are likely to share, so that the order of fetching does not matter."""
        signs = seen.signs
        # Without its query, a script's address is that of every other thing too.
        is_shared = "?" in seen.page.url and is_generic(signs.address, signs.name)
        group = [] if is_shared else [address_key(url) for url in signs.translations.values()]
        canonical = signs.address if signs.canonical else ""
        if signs.canonical and is_shared:
            canonical = address_key(signs.canonical, frozenset(split_url(signs.canonical).names))
        shared = [
            ("address", min(signs.address, *group) if group else ""),
            ("code", signs.code),
            ("address", "" if is_shared and canonical == signs.address else canonical),
            ("sku", seen.sku),
            ("slug", f"{slug_of(signs.address)} {signs.name}"),
            ("address", self._addresses(seen).claimed or "/"),
        ]
        ids = (self._id_of(f"{kind} {sign}") for kind, sign in shared if sign and not self._is_shared(kind, sign))
        unused = (thing for thing in ids if thing not in self._known)
        return next(unused, None) or self._id_of(f"number {len(self._known)} {signs.address}")

    def _needs_content(self, seen: Evidence) -> bool:
        """Pages that read the same have the same sku, so reading them is of use only where that tells nothing."""
        return not seen.sku or self._is_shared("sku", seen.sku)

    def _is_shared(self, kind: str, sign: str) -> bool:
        return self._ids.get(digest(kind, sign)) == SHARED

    def _remember(self, thing: str, seen: Evidence) -> None:
        signs, fingerprint, earlier = seen.signs, seen.fingerprint, self._fingerprint(thing)
        if fingerprint != earlier:
            self._forget(_keys_of(earlier), thing)
            self._fingerprints[thing] = fingerprint.saved()
        for key in _keys_of(fingerprint) if self._needs_content(seen) else ():
            self._point(key, thing)
        now = KnownThing(
            digest("name", signs.name),
            main_language(signs),
            _address_digest(self._addresses(seen).claimed),
            digest("code", signs.code),
            digest("sku", seen.sku),
            seen.content_keys[0] if self._needs_content(seen) else "",
        )
        before = self._recall(thing) if thing in self._known else None
        if before == now:
            return
        if before:
            # After a renaming, the old address may go to something else.
            outdated = {before.code, before.sku, before.content, before.address if before.name != now.name else ""}
            self._forget(outdated.difference(now), thing)
        self._known[thing] = ",".join(now)
        for key in (now.code, now.sku, now.content):
            self._point(key, thing)

    def _forget(self, keys: Iterable[str], thing: str) -> None:
        for key in keys:
            if self._ids.get(key) == thing:
                del self._ids[key]

    def _point(self, key: str, thing: str) -> None:
        if key and self._ids.get(key) not in (thing, SHARED):
            self._ids[key] = thing


def _keys_of(fingerprint: Fingerprint | None) -> list[str]:
    return [fingerprint.slug_key(), fingerprint.offer_key()] if fingerprint else []


def _address_digest(address: str) -> str:
    return digest("address", address or "/")
