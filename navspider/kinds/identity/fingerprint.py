"""What is kept of a thing's page, to compare it with another page that seems to show the same."""

import re
from base64 import urlsafe_b64encode
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from navspider.kinds.identity.own_text import is_counter, own_text
from navspider.kinds.identity.signs import Signs, signs_of
from navspider.kinds.identity.url_keys import address_key, plain_key, slug_of
from navspider.kinds.product.candidates import chosen, winner
from navspider.kinds.product.currency import currency_candidates
from navspider.kinds.product.description import declared_description, description_candidates
from navspider.kinds.product.details import image_candidates
from navspider.kinds.product.identifiers import sku
from navspider.kinds.product.name import product_name
from navspider.kinds.product.price import price_candidates
from navspider.page import Page
from navspider.page.classifier.outline import headline, word_set
from navspider.page.lazy import lazy
from navspider.page.phrases import fold, phrases
from navspider.page.url_parts import split_url
from navspider.page.urls import origin_of

# With less text than this, pages that read the same have little but a name and a price in common.
MIN_CONTENT = 80
# "Shoe size: 42 (EU)" fits. A longer line that speaks of a size, and gives none, may be a customer's praise.
MAX_SPECIFICATION = 40
# A description is on the page if its start is. The markup's may be cut short.
DESCRIPTION_START = 30

_LISTING_WORDS = frozenset({"c", "cat", "category", "categories", "collection", "collections", "dept", "path", "cpath"})
_NUMBER_FOLLOWS = re.compile(r"[ :]*\d+")
_DIGITS = re.compile(r"\d+")
_URL_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"\.(?:html?|php|aspx?|jsp|cfm)$")
_ID = re.compile(r"(?!(?:19|20)\d\d$)\w*\d{3}\w*")  # a year is none
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])")
_MEASURE = re.compile(r"\d ?(?:[cm]m|[km]?g|[cm]l|oz|lbs?|[gt]b|kw|mah|см|мм|кг|мл|[lvw]$)\b", re.IGNORECASE)


@lru_cache(maxsize=32)  # each is needed several times for one page
def digest(kind: str, value: str) -> str:
    """Short, since a site may have 100,000 things: the chance that any two collide is then below one in a million."""
    if not value:
        return ""
    return urlsafe_b64encode(blake2b(f"{kind} {value}".encode(errors="replace"), digest_size=9).digest()).decode()


class Fingerprint(NamedTuple):
    """A part that the page lacks is empty."""

    url: str  # the path and query
    canonical: str  # the digest of the address that it names as its own
    price: str
    currency: str
    picture: str  # a digest, as are the next two
    description: str
    specifications: str
    name: str  # last, as it may hold the separator

    @classmethod
    def loaded(cls, saved: str) -> "Fingerprint":
        return cls(*saved.split("\n", len(cls._fields) - 1))

    def saved(self) -> str:
        return "\n".join(self)

    def differences(self, other: "Fingerprint") -> set[str]:
        """The parts that both have, and do not agree on. Prices in two currencies say nothing."""
        parts = ["canonical", "picture", "description", *(["price"] if self.currency == other.currency else [])]
        values = ((part, getattr(self, part), getattr(other, part)) for part in parts)
        found = {part for part, mine, theirs in values if mine and theirs and mine != theirs}
        return found | {"canonical"} if self.has_other_id(other) else found

    def has_other_id(self, other: "Fingerprint") -> bool:
        """Whether the URLs are alike but for an id: `/boot-1001` and `/boot-1002`."""
        (mine, is_id), (theirs, is_id_too) = _tag(self.url, self.name), _tag(other.url, other.name)
        return is_id and is_id_too and mine != theirs and _DIGITS.sub("", mine) == _DIGITS.sub("", theirs)

    def slug_key(self) -> str:
        """Equal for one slug or id in two folders, with one name, price and picture, whatever else each view says.

        No list knows every language's counters, so the text counts only where the URL has no id.
        """
        tag, is_id = _tag(self.url, self.name)
        return self._key("id", tag) if is_id else self._key("slug", tag, self.description, self.specifications)

    def offer_key(self) -> str:
        """Equal for pages with one name, price, picture and description."""
        return self._key("offer", self.description, self.specifications) if self.picture and self.description else ""

    def _key(self, kind: str, *parts: str) -> str:
        return digest(kind, "\n".join([self.name, self.price, self.picture, *parts]))


class Evidence:
    """All that one page tells of which thing it shows. Each part is read when it is first needed."""

    def __init__(self, page: Page, signs: Signs, is_product: bool, sku: str) -> None:
        self.page, self.signs, self.sku = page, signs, sku
        self._is_product = is_product

    @lazy
    def fingerprint(self) -> Fingerprint:
        page, signs = self.page, self.signs
        return Fingerprint(
            page.url[len(origin_of(page.url)) :],
            digest("address", signs.address) if signs.canonical else "",
            self._price,
            (chosen(currency_candidates(page, None)) or "") if self._price else "",
            digest("picture", self._picture),
            digest("description", self._description),
            digest("specifications", _specifications(self._lines)),
            signs.name,
        )

    @lazy
    def content_keys(self) -> tuple[str, str]:
        """Equal for pages that read the same and have one picture: apart from their counters, and to the letter."""
        text = own_text(self.page)
        picture = text.picture.partition("?")[0].rpartition("/")[2]

        def key(said: str) -> str:
            is_thin = len(said) - len(headline(self.page).text) < MIN_CONTENT
            return digest("content", f"{said} {picture} {slug_of(address_key(self.page.url)) if is_thin else ''}")

        return key(" ".join(text.steady)), key(text.whole)

    @lazy
    def _lines(self) -> list[str]:
        """Those after the headline. Beside a sku, they are not worth the time."""
        return [] if self.sku else own_text(self.page).steady[1:]

    @lazy
    def _price(self) -> str:
        price = chosen(price_candidates(self.page)) if self._is_product else None
        return "" if price is None else str(price.normalize())

    @lazy
    def _picture(self) -> str:
        page = self.page
        url = chosen(image_candidates(page)) if self._is_product else page.resolve(own_text(page).picture or "#")
        return split_url(url).path if url and url != page.url else ""

    @lazy
    def _description(self) -> str:
        if not self._is_product:
            return " ".join(self._lines)
        said = declared_description(self.page)
        best = None if said else winner(description_candidates(self.page))
        # A META tag often has the shop's slogan, or the route to the page.
        if best and (best.source != "meta" or best.value[:DESCRIPTION_START] in self.page.html):
            said = best.value
        if not said:
            return next((line for line in self._lines if len(line) >= MIN_CONTENT), "")
        return " ".join(sentence for sentence in _SENTENCE_END.split(said) if not is_counter(sentence))


def product_evidence(page: Page) -> Evidence:
    signs, code = signs_of(page, product_name(page)), sku(page) or ""
    return Evidence(page, signs, is_product=True, sku=code if any(digit in code for digit in "123456789") else "")


def _tag(url: str, name: str) -> tuple[str, bool]:
    """What a URL says beside the name and the category, and whether that holds an id."""
    address = split_url(plain_key(f"http://site{url}"))
    values = [unquote(value) for key, value in address.query if not _names_a_listing(key)]
    *folders, slug = unquote(address.path).rstrip("/").split("/")
    name_words = word_set(name)
    own = [word for word in _URL_WORD.findall(_ENDING.sub("", slug)) if not word_set(word) <= name_words]
    if any(map(_ID.fullmatch, own)) or any(map(str.isdigit, values)):
        return " ".join([*own, *values]), True
    numbered = [
        folder for before, folder in pairwise(folders) if _DIGITS.search(folder) and not _names_a_listing(before)
    ]
    return " ".join([*own, *values, *numbered]), False


def _names_a_listing(word: str) -> bool:
    return word.lower().removesuffix("id").rstrip("_") in _LISTING_WORDS


def _specifications(lines: list[str]) -> str:
    """Sizes, colours and measures. In a table, the value is the line after its label."""
    found = []
    for line, following in pairwise([*lines, ""]):
        is_short = len(line) <= MAX_SPECIFICATION
        if not is_short and not _DIGITS.search(line):
            continue
        options = [each for each in phrases("option_names").find(fold(line)) if each.kind not in ("prompt", "other")]
        if not is_short:
            found += [number[0] for each in options if (number := _NUMBER_FOLLOWS.match(line, each.end))]
        elif options and (len(line.split()) == 1 or line.endswith(":")):
            found.append(f"{line} {following}")
        elif options or _MEASURE.search(line):
            found.append(line)
    return " ".join(found)
