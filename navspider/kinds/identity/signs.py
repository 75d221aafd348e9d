"""What a page says about which thing it shows."""

import re
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple
from urllib.parse import parse_qsl

from navspider.kinds.identity.url_keys import address_key, slug_of
from navspider.page import Node, Page, per_page
from navspider.page.classifier.outline import headline, window, word_set
from navspider.page.urls import origin_of, site_of
from navspider.words import words

MAX_TRANSLATIONS = 300
# A card is at most this many levels above its form's fields.
CARD_LEVELS = 5

_HOME = re.compile(r"(/\w\w([-_]\w\w)?)?(/(index|default|home)(\.\w+)?)?")
_ENDING = re.compile(r"\.(html?|php|aspx?|jsp|cfm)\b")
_LONG_NUMBER = re.compile(r"\d{3}")
_POST_ID = re.compile(r"\b(?:postid|product-id|page-id)-(\d+)\b")
_PICTURE = re.compile(r"\.(jpe?g|png|webp|gif|avif)\b|image", re.IGNORECASE)
_NOT_LETTERS = re.compile(r"[^a-z]")
_CODE = re.compile(r"[\w.-]*[1-9][\w.-]*")


class Signs(NamedTuple):
    name: str
    language: str
    address: str  # its canonical's if that fits the page, else its own
    canonical: str | None  # a URL that fits the page
    unsure_canonical: str | None  # the address of a canonical that may as well be a template's mistake
    translations: dict[str, str]  # URLs by language tag, its own left out
    code: str  # the site's own id for the thing


def is_side_page(page: Page) -> bool:
    """Review lists and question forms often repeat the whole of a product's offer."""
    path, _, query = page.url[len(origin_of(page.url)) :].lower().partition("?")
    values = [value for key, value in parse_qsl(query) if key in words("route_parameters")] if query else []
    return any(map(_is_side_route, "/".join([path, *values]).split("/")))


@lru_cache(maxsize=256)
def _is_side_route(route: str) -> bool:
    return _NOT_LETTERS.sub(" ", route.removesuffix(".php")).strip() in words("side_page_routes")


@per_page
def signs_of(page: Page, name: str | None = None) -> Signs:
    """`name` is the thing's, where the caller knows it better than the headline tells it."""
    name, own, code = (name or headline(page).text or page.title).casefold(), address_key(page.url), _own_code(page)
    named = address_key(page.canonical) if page.canonical else own
    fits = named == own or _fits(named, own, name, code)
    unsure_canonical = named if not fits and _may_be_about(named, name) else None
    tags = islice(page.translations.items(), MAX_TRANSLATIONS)
    itself = {page.url, page.canonical if fits else None}
    translations = {tag: url for tag, url in tags if url not in itself and not _HOME.fullmatch(address_key(url))}
    canonical = page.canonical if fits else None
    return Signs(name, language_of(page), named if fits else own, canonical, unsure_canonical, translations, code)


def language_of(page: Page) -> str:
    """Its own `hreflang` entry comes first, since many templates have one `lang` for all languages."""
    own = [tag for tag, url in page.translations.items() if url in (page.url, page.canonical) and tag != "x-default"]
    return page.language if page.language in own or not own else own[0]


def _fits(canonical: str, own: str, name: str, code: str) -> bool:
    """A canonical fits when it names this very thing, and not its category, its script or some other page."""
    if _HOME.fullmatch(canonical) or own.startswith(f"{canonical}/"):
        return False
    slug, own_slug, name_words = slug_words(canonical), slug_words(own), word_set(name)
    if not slug or not slug <= own_slug | name_words | {code}:
        return False
    if slug == own_slug or 2 * len(slug & name_words) > len(name_words):
        return True
    # What is left once a query is dropped must still tell this page from the others.
    return code in slug or (own.startswith(f"{canonical}?") and slug_of(canonical).isdigit())


def _may_be_about(address: str, name: str) -> bool:
    return bool(_LONG_NUMBER.search(address)) or 2 * len(word_set(address) & word_set(name)) > len(word_set(name))


def slug_words(address: str) -> set[str]:
    return word_set(_ENDING.sub("", slug_of(address)))


def _own_code(page: Page) -> str:
    if found := _POST_ID.search(page.body.get("class", "")):
        return found[1]
    for field in page.tagged_in_body("input", "button"):
        if _names_an_id(field.get(b"name")) and _CODE.fullmatch(code := field.get("value", "")):
            first, _, end = window(page)
            if field in page.elements[first:end] and not _in_card(page, field):
                return code
    return ""


@lru_cache(maxsize=1_000)
def _names_an_id(field_name: str | None) -> bool:
    return _NOT_LETTERS.sub("", (field_name or "").lower()) in words("product_id_fields")


def _in_card(page: Page, field: Node) -> bool:
    """A related product's form lies beside a picture or heading that links to that product."""
    heading = headline(page).node
    around_heading = set() if heading is None else set(heading.iterancestors())
    boxes = list(islice(takewhile(lambda box: box not in around_heading, field.iterancestors()), CARD_LEVELS))
    for node in boxes[-1].iter("img", "h2", "h3", "h4") if boxes else ():
        link = next(chain(node.iterancestors("a"), node.iter("a")), None)
        url = page.resolve(link.get("href", "")) if link is not None else None
        if url and site_of(url) == site_of(page.url) and url != page.url and not _PICTURE.search(url):
            return True
    return False
