"""Tells a page from its copies and near-copies."""

import re
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import unquote_plus
from zlib import crc32

from navspider.page import Page, per_page
from navspider.page.content import content_of, content_text, heading_of
from navspider.state import SiteState, Table
from navspider.traps.address import address_of
from navspider.traps.wording import MAX_CHARACTERS, exact_text, pictures_of, without_echoes

# A near-copy has the same name, and differs by a counter, an advert or a tip of the day.
MAX_DIFFERING_SHARE = 0.15
MAX_DIFFERING_CHARACTERS = 400
# A name that more pages than this share is the site's, and tells nothing.
MAX_NAMESAKES = 4
_MAX_SENTENCES = 150
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])")
_DIGITS = re.compile(r"\d+")
_ID = re.compile(r"(?<!\d)\d{1,7}(?!\d)")
_URL_WORD = re.compile(r"[^\W_]+")


class Original(NamedTuple):
    url: str
    new: bool


class Originals:
    def __init__(self, state: SiteState) -> None:
        self._by_digest: Table[str] = state.table("originals.digests")
        self._by_name: Table[list[dict[str, Any]]] = state.table("originals.names")

    def of(self, page: Page) -> Original:
        """The first URL that showed this content."""
        digest = digest_of(page)
        if digest in self._by_digest:
            return Original(self._by_digest[digest], new=False)
        name = _digest(without_echoes(f"{heading_of(page)} {page.title}", page.url))
        namesakes = self._by_name.get(name, [])
        if len(namesakes) <= MAX_NAMESAKES:
            outline = _outline(page)
            if near := next((other for other in namesakes if _nearly_same(outline, other)), None):
                return Original(near["url"], new=False)
            self._by_name[name] = [*namesakes, outline]
        self._by_digest[digest] = page.url
        return Original(page.url, new=True)


@per_page
def digest_of(page: Page) -> str:
    return _digest(exact_text(page))


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


@per_page
def _outline(page: Page) -> dict[str, Any]:
    """The hash and length of each sentence, as one string to keep the state small."""
    text = without_echoes("\n".join([*content_of(page).pieces, *pictures_of(page)])[:MAX_CHARACTERS], page.url)
    sentences = {sentence for piece in text.split("\n") for sentence in _SENTENCE_END.split(_DIGITS.sub("0", piece))}
    marks = sorted((crc32(sentence.encode(errors="replace")) >> 8, len(sentence)) for sentence in sentences)
    shown = content_text(page).lower()
    return {
        "url": page.url,
        "sentences": " ".join(f"{mark:x}:{length}" for mark, length in marks[:_MAX_SENTENCES]),
        "echoes": sorted(word for word in _url_words(page.url) if word in shown),
    }


def _url_words(url: str) -> set[str]:
    address = address_of(url)
    return set(_URL_WORD.findall(unquote_plus(" ".join([address.path, *(pair[1] for pair in address.pairs)])).lower()))


def _nearly_same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    if _named_apart(one, other):
        return False
    mine, theirs = set(one["sentences"].split()), set(other["sentences"].split())
    differing = max(_characters(mine - theirs), _characters(theirs - mine))
    return differing <= min(MAX_DIFFERING_CHARACTERS, MAX_DIFFERING_SHARE * _characters(mine))


def _named_apart(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """The red shirt and the blue one, or lots 17 and 18: the URLs say that the small difference is the point."""
    if one["url"] != other["url"] and _ID.sub("0", one["url"]) == _ID.sub("0", other["url"]):
        return True
    return bool(set(one["echoes"]) - _url_words(other["url"]) and set(other["echoes"]) - _url_words(one["url"]))


def _characters(sentences: set[str]) -> int:
    return sum(int(sentence.partition(":")[2]) for sentence in sentences)
