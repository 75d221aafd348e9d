"""What a page's URL says of its type, and whether it is its site's home page."""

import re
from urllib.parse import unquote

from navspider.page import Page, per_page
from navspider.page.classifier.cues import scaled
from navspider.page.classifier.outline import MIN_AGREEMENT, TITLE_BREAK, headline, word_set
from navspider.page.tokens import run_together
from navspider.page.urls import origin_of, site_of
from navspider.words import words

MAX_TITLE = 300

_LONG_NUMBER = re.compile(r"\d{4}")
_DATED = re.compile(r"/(?:19|20)\d\d/")
# A root, perhaps behind a country or language.
_HOME = re.compile(r"(?:/(?:[a-z]{2}(?:[-_][a-z]{2})?|home|(?:index|default)\.\w+)){0,3}/?")
_HOME_ROUTES = ("route=common/home", "main_page=index")
_LISTING_FOLDER = re.compile(
    r"/(?:[\w-]{0,9}[ck]ategor\w*|collections?|c|cat|[ck]atalog\w*|browse|dept|departments?|shop)/.", re.IGNORECASE
)
_PRODUCT_FOLDER = re.compile(r"/(?:products?|p|dp|item)/.", re.IGNORECASE)
_LISTING_PARAMETERS = ("sort", "order", "page", "cat", "cpath", "filter", "q=", "p=", "query", "limit")


@per_page
def path_and_query(page: Page) -> tuple[str, str]:
    """A saved page may come with only its site's address, and know its own."""
    is_bare = page.url.rstrip("/") == origin_of(page.url)
    url = (page.canonical or page.meta.get("og:url") if is_bare else None) or page.url
    address, _, query = url.partition("#")[0].partition("?")
    idle = words("tracking_parameters")
    query = "&".join(part for part in query.split("&") if part.partition("=")[0].lower() not in idle)
    return address[len(origin_of(address)) :], query


@per_page
def at_home(page: Page) -> bool:
    path, query = (part.lower() for part in path_and_query(page))
    telling = [part for part in query.split("&") if part and part.partition("=")[0] not in words("view_parameters")]
    return bool(page.url and _HOME.fullmatch(path)) and all(part in _HOME_ROUTES for part in telling)


def url_evidence(page: Page) -> dict[str, float]:
    path, query = path_and_query(page)
    segments = [segment for segment in path.split("/") if segment]
    last = segments[-1] if segments else ""
    name = word_set(headline(page).text)
    return {
        "url.shape.known": 1,
        "url.shape.home": not query and len(segments) <= 1 and (len(last) in (0, 2) or last.startswith("index.")),
        "url.shape.depth": scaled(len(segments)),
        "url.shape.query": bool(query),
        "url.shape.slug": scaled(last.count("-") + last.count("_")),
        "url.shape.number": bool(_LONG_NUMBER.search(last + query)),
        "url.shape.dated": bool(_DATED.search(path)),
        "url.shape.headline": len(name & word_set(unquote(path))) / max(len(name), 1),
        "url.shape.p": not {"p", "dp", "ip", "pd", "itm"}.isdisjoint(segments),
        "url.shape.c": not {"c", "b", "shop"}.isdisjoint(segments),
        "url.shape.t": "t" in segments or "t=" in query,
        "url.shape.in_products": bool(segments[1:]) and segments[-2].startswith(("produ", "item")),
        "url.shape.listing_folder": bool(_LISTING_FOLDER.search(path)) and not _PRODUCT_FOLDER.search(path),
        "url.shape.listing_query": any(part.startswith(_LISTING_PARAMETERS) for part in query.lower().split("&")),
    }


def home_evidence(page: Page, has_breadcrumbs: bool) -> dict[str, float]:
    """A home page shows products as a category does, but it is named after the site and has no breadcrumbs."""
    head, home = headline(page), at_home(page)
    parts = TITLE_BREAK.split(page.title[:MAX_TITLE])
    site_first, site_last, site_heads = (
        _names_site(page, text) for text in (parts[0], parts[-1], head.text[:MAX_TITLE])
    )
    return {
        "home.url": home,
        "home.not": not home,
        "home.root": bool(page.url) and path_and_query(page)[0] in ("", "/"),
        "home.declared": home and bool(page.canonical or page.meta.get("og:url")),
        "home.no_trail": home and not has_breadcrumbs,
        "home.no_subject": home and (site_heads or head.agreement < MIN_AGREEMENT),
        "home.titled": home and site_first,
        "home.title.first": site_first,
        "home.title.last": site_last and len(parts) > 1,
        "home.title.words": scaled(len(page.title[:MAX_TITLE].split())),
        "home.headline": site_heads,
    }


def _names_site(page: Page, text: str) -> bool:
    said, host = run_together(text), site_of(page.url).replace("-", "")
    return min(len(said), len(host)) > 2 and (said in host or max(host.split("."), key=len) in said)
