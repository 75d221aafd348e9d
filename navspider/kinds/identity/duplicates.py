"""Tells a page from its copies and near-copies."""

import logging
import re
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import unquote_plus
from zlib import crc32

from navspider.kinds.identity.url_keys import plain_key
from navspider.page import Page, per_page
from navspider.page.boilerplate import MAX_TEXT, Boilerplate, without_echoes
from navspider.page.content import content_of, content_text, heading_of
from navspider.page.pagination.page_urls import paging_of
from navspider.page.pagination.pager import pager
from navspider.page.structured import things, types_of
from navspider.page.url_parts import split_url
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# A near-copy has the same name, and differs by a counter, an advert or a tip of the day.
MAX_DIFFERING_SHARE = 0.15
MAX_DIFFERING_CHARACTERS = 400
# A name that more pages than this share is a section's, and tells nothing.
MAX_NAMESAKES = 4
_MAX_SENTENCES = 150
# In a shorter piece of text, such as "Lot 17", the number is the point.
_MIN_SENTENCE = 16
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) |(?<=[。！？])")
_DIGITS = re.compile(r"\d+")
_ID = re.compile(r"(?<!\d)\d{1,7}(?!\d)")
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cgi|cfm)$")
_URL_WORD = re.compile(r"[^\W_]+")

Outline = dict[str, Any]


class Original(NamedTuple):
    url: str
    new: bool


class Duplicates:
    def __init__(self, state: SiteState, boilerplate: Boilerplate) -> None:
        self._boilerplate = boilerplate
        self._by_digest: Table[str] = state.table("originals.digests")
        self._by_name: Table[list[Outline]] = state.table("originals.names")
        # What a page has in common with the site's first one is the boilerplate, however the markup hides it.
        self._first: Table[str] = state.table("originals.first")
        self._common = set(self._first.get("sentences", "").split())

    def of(self, page: Page) -> Original:
        """The first URL that showed this content."""
        # Both, because an earlier page may have been filed before the boxes were known.
        noise = self._boilerplate.noise_in(page)
        digests = [_digest_of(page, left_out) for left_out in ([set(), noise] if noise else [set()])]
        if known := next((self._by_digest[digest] for digest in digests if digest in self._by_digest), None):
            return _copy(page, known, "their content")
        name = name_of(page)
        if not self._first:
            self._common = _sentences_of(page, set())
            self._first["name"], self._first["sentences"] = name, " ".join(self._common)
        if claim := _claim_of(page, name) if name != self._first["name"] else None:
            if claim in self._by_digest:
                return _copy(page, self._by_digest[claim], "a name and a sku or canonical URL")
            self._by_digest[claim] = page.url
        namesakes = self._by_name.get(name, [])
        if len(namesakes) <= MAX_NAMESAKES:
            outline = self._outline(page, noise)
            # Some sites give all their pages one title.
            tolerance = 0 if name == self._first["name"] else MAX_DIFFERING_SHARE
            if near := next((other for other in namesakes if _nearly_same(outline, other, tolerance)), None):
                return _copy(page, near["url"], "a name and nearly all their text")
            self._by_name[name] = [*namesakes, outline]
        for digest in digests:
            self._by_digest[digest] = page.url
        return Original(page.url, new=True)

    def _outline(self, page: Page, noise: set[str]) -> Outline:
        shown = content_text(page).lower()
        return {
            "url": page.url,
            "canonical": credible_canonical(page),
            "flips": bool(page.canonical and pager(page)),
            "sentences": " ".join(sorted(_sentences_of(page, noise) - self._common)[:_MAX_SENTENCES]),
            "echoes": sorted(word for word in _url_words(page.url) if word in shown),
        }


def _copy(page: Page, original: str, shared: str) -> Original:
    logger.debug("Duplicate page: %r repeats %r: they share %s", page.url, original, shared)
    return Original(original, new=False)


@per_page
def name_of(page: Page) -> str:
    """A digest of its heading and title."""
    return _digest(without_echoes(f"{heading_of(page)} {page.title}", page.url))


def _digest_of(page: Page, noise: set[str]) -> str:
    content = content_of(page)
    parts = (part for part in (*(content.pieces or [page.text]), *content.images) if part not in noise)
    text = " ".join([heading_of(page) or page.title, *parts])
    return _digest(" ".join(without_echoes(text, page.url).split()))


def _claim_of(page: Page, name: str) -> str | None:
    """Equal for pages with one name and one article number or canonical URL, but not for two pages of a list."""
    if number := _article_number(page):
        return _digest(f"{name} {number}")
    canonical = credible_canonical(page)
    if canonical is None or not heading_of(page):
        return None
    return _digest(f"{name} {plain_key(canonical)} {paging_of(page.url).value or 1} {pager(page).current or 1}")


def _article_number(page: Page) -> str:
    products = [thing for thing in things(page) if "product" in types_of(thing)] if "sku" in page.html else []
    return str(products[0].get("sku") or "") if len(products) == 1 and not pager(page) else ""


def credible_canonical(page: Page) -> str | None:
    """Some sites name their home page, or a script without its query, as canonical for everything."""
    own, canonical = split_url(page.url), split_url(page.canonical or page.url)
    is_bare = not canonical.query and (not canonical.segments or (own.query and _SCRIPT.search(canonical.path)))
    return None if is_bare else page.canonical


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _sentences_of(page: Page, noise: set[str]) -> set[str]:
    """Each as `HASH:LENGTH`."""
    content = content_of(page)
    text = without_echoes("\n".join(piece for piece in content.pieces if piece not in noise)[:MAX_TEXT], page.url)
    found = {_DIGITS.sub("0", part) if len(part) >= _MIN_SENTENCE else part for part in _SENTENCE_END.split(text)}
    return {f"{crc32(part.encode(errors='replace')):08x}:{len(part)}" for part in found.union(content.images) - noise}


def _url_words(url: str) -> set[str]:
    address = split_url(url)
    return set(_URL_WORD.findall(unquote_plus(" ".join([address.path, *(pair[1] for pair in address.query)])).lower()))


def _nearly_same(one: Outline, other: Outline, tolerance: float) -> bool:
    mine, theirs = set(one["sentences"].split()), set(other["sentences"].split())
    less, more = sorted((_characters(mine - theirs), _characters(theirs - mine)))
    allowed = tolerance * _characters(mine & theirs)
    # What only one of them has may be a whole box: "recently viewed", say.
    is_near = less <= min(allowed, MAX_DIFFERING_CHARACTERS) and more <= 2 * allowed
    if is_near and _named_apart(one, other):
        logger.debug("Pages kept apart: %r and %r read alike, but their URLs name them", one["url"], other["url"])
        return False
    return is_near


def _named_apart(one: Outline, other: Outline) -> bool:
    """The red shirt and the blue one, or lots 17 and 18: the URLs say that the small difference is the point."""
    if one["canonical"] and one["canonical"] == other["canonical"] and not one["flips"]:
        return False
    mine, theirs = one["url"], other["url"]
    if _ID.sub("0", mine) == _ID.sub("0", theirs) or (paging_of(mine).value or 1) != (paging_of(theirs).value or 1):
        return True
    return bool(set(one["echoes"]) - _url_words(theirs) and set(other["echoes"]) - _url_words(mine))


def _characters(sentences: set[str]) -> int:
    return sum(int(sentence.partition(":")[2]) for sentence in sentences)
