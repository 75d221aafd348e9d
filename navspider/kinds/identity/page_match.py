"""Whether a page shows a known thing, once they are found to share an address, a code or a text."""

from typing import NamedTuple

from navspider.kinds.identity.fingerprint import Evidence, Fingerprint, digest
from navspider.kinds.identity.signs import Signs
from navspider.kinds.identity.url_keys import address_key, plain_key, slug_of
from navspider.kinds.identity.variant_urls import are_variants, differ_in_language_only, is_generic, shared_address
from navspider.page.lazy import lazy
from navspider.page.url_parts import split_url
from navspider.page.urls import origin_of

# One difference may be a sale that has begun, another cut of the picture, or a text that names the route.
MIN_DIFFERENCES = 2
_OFFER = frozenset({"price", "picture", "description"})


class KnownThing(NamedTuple):
    """A thing as its last recorded page showed it. All but the language are digests, empty for what it lacked."""

    name: str
    language: str
    address: str
    code: str
    sku: str
    content: str


def main_language(signs: Signs) -> str:
    return signs.language.partition("-")[0].replace(",", "")


class PageMatch:
    """A page beside a known thing. Unless that was `seen_this_run`, what differs may have changed since the last."""

    def __init__(
        self, seen: Evidence, thing: str, known: KnownThing, before: Fingerprint | None, seen_this_run: bool
    ) -> None:
        self._seen, self.thing, self._known, self._before = seen, thing, known, before
        self._code, self._sku = digest("code", seen.signs.code), digest("sku", seen.sku)
        self.seen_this_run = seen_this_run
        self.url = origin_of(seen.page.url) + before.url if before else ""
        self.has_same_name = known.name == digest("name", seen.signs.name)
        self.is_translation = known.language != main_language(seen.signs)
        self.has_other_code = bool(self._code and known.code and self._code != known.code)
        self._has_other_sku = bool(self._sku and known.sku and self._sku != known.sku)
        self._has_same_code = bool(self._code) and self._code == known.code
        self._has_same_sku = bool(self._sku) and self._sku == known.sku

    def differences(self) -> list[str]:
        flags = {"name": not self.has_same_name, "code": self.has_other_code, "sku": self._has_other_sku}
        return sorted(self._differences.union(part for part, differs in flags.items() if differs))

    def agrees_in_name_and_codes(self) -> bool:
        return self.has_same_name and not self.has_other_code and self._sku == self._known.sku

    def has_other_picture(self) -> bool:
        return self.seen_this_run and "picture" in self._differences

    def has_other_url_form(self) -> bool:
        """`/view/id/7` may be a second route to `/tools/plane`. `/tools/plane-2` is more likely a sibling."""
        if self._before is None or self._seen.fingerprint.has_other_id(self._before):
            return False
        mine, theirs = (split_url(plain_key(url)) for url in (self._seen.page.url, self.url))
        return (len(mine.segments), mine.names) != (len(theirs.segments), theirs.names)

    def is_other_offer(self) -> bool:
        """Shops give one name and code to a whole range. A variant has its own price and picture, but not its text."""
        if not self.seen_this_run:
            return self._differences >= _OFFER
        if self._has_same_path and not self._is_generic and "description" not in self._differences:
            return False
        return len(self._differences) >= MIN_DIFFERENCES

    def is_same_by_code(self) -> bool:
        """Names change between runs and between languages, but not otherwise."""
        return self.is_translation or (not self.is_other_offer() if self.has_same_name else not self.seen_this_run)

    def is_same_at_address(self) -> bool:
        """They have one address once parameters that look like views are dropped, or by a canonical that fits."""
        url = self._seen.page.url
        if not self.has_same_name and self.has_other_code and not self.is_translation:
            return False
        if url == self.url:
            return True
        if not self.seen_this_run and not (self._before and self._is_generic):
            is_elsewhere = bool(self._before) or (self._is_generic and bool(split_url(url).query))
            return self.has_same_name or self.is_translation or not (self._has_other_sku and is_elsewhere)
        if self._before is None:
            return True
        is_view = self._has_same_path and (self._has_canonical or address_key(url) == address_key(self.url))
        return self._is_view(self._before) if is_view else self._is_copy()

    def may_be_at(self, url: str) -> bool:
        """Whether a translation's URL, whose address is the known thing's, is so by more than a shared script."""
        if (
            not self.url
            or address_key(url) != address_key(self.url)
            or not is_generic(shared_address(url, self.url), "")
        ):
            return True
        return plain_key(url) == plain_key(self.url) or differ_in_language_only(url, self.url)

    def _is_view(self, before: Fingerprint) -> bool:
        url, has_other_codes = self._seen.page.url, self._has_other_sku or self.has_other_code
        if differ_in_language_only(url, self.url) and not self._has_other_sku and not self._is_generic:
            return True
        if self.is_translation:
            return not self._is_generic or differ_in_language_only(url, self.url)
        if self.has_same_name and not has_other_codes and not self.is_other_offer():
            is_tracked = plain_key(url) == plain_key(self.url) and not (self.seen_this_run and self._differences)
            return not self._is_generic or is_tracked or self._has_same_sku or self._has_same_code
        if self._has_same_code and "description" not in self._differences and not self._is_generic:
            return True
        return are_variants(url, self._seen.fingerprint, self.url, before)

    def _is_copy(self) -> bool:
        """Members of a family name one canonical too, each from a slug of its own."""
        if self.is_translation or (self._has_same_code and "description" not in self._differences):
            return True
        if self._has_other_sku or (self.has_other_picture() and not (self._has_canonical or self._has_same_sku)):
            return False
        has_same_slug = slug_of(address_key(self._seen.page.url)) == slug_of(address_key(self.url))
        return (self.has_same_name or has_same_slug) and not self.is_other_offer()

    @lazy
    def _differences(self) -> set[str]:
        return self._seen.fingerprint.differences(self._before) if self._before else set()

    @lazy
    def _has_same_path(self) -> bool:
        own, other = (address_key(url).partition("?")[0] for url in (self._seen.page.url, self.url))
        return own == other

    @property
    def _has_canonical(self) -> bool:
        return bool(self._seen.signs.canonical or (self._before and self._before.canonical))

    @lazy
    def _is_generic(self) -> bool:
        url = self._seen.page.url
        return is_generic(shared_address(url, self.url) if self.url else address_key(url), self._seen.signs.name)
