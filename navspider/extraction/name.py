"""The product's name, and the element that shows it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from lxml import etree

from navspider.extraction.declared import main_product, text
from navspider.extraction.evidence import Candidate, chosen, ranked, weigh, winner
from navspider.extraction.hints import InheritedHints, hints_of
from navspider.extraction.phrases import fold, phrases
from navspider.extraction.prices import shown_prices
from navspider.extraction.shown import nearness, shown_text
from navspider.extraction.wording import overlap, share_in, tidy, word_set
from navspider.page.page import Page, per_page
from navspider.page.tree import Node, text_of
from navspider.page.urls import site_of

MAX_NAME_LENGTH = 300
# The product's heading is among the first few of its rank; the rest head sections and teasers.
MAX_PER_KIND = 12
HALF_NEAR_PRICE = 12
# An `h1` with this score agrees with the titles, and no other element need be looked at.
CONVINCING = 4.8
WEIGHTS = {
    "h1": 3.0,
    "h2": 1.0,
    "lower_heading": 0.5,
    "marked_as_name": 1.2,
    "like_declared_name": 2.0,
    "is_declared_name": 1.0,
    "like_page_title": 3.5,
    "like_url": 1.0,
    "price_follows": 1.5,
    "unproven": -2.0,
    "shop_name": -5.0,
    "logo": -3.0,
    "link": -2.0,
    "breadcrumb": -2.5,
    "hidden": -1.5,
    "elsewhere": -1.5,
    "declared": 3.0,
    "page_title": 1.0,
}
_TITLE_BREAK = re.compile(r"\s+(?:[|–—•·»:-]|::)\s+|\s*[|｜]\s*|:\s+")
_NAMED_ELEMENTS = etree.XPath(
    "descendant::*/@*[name() = 'class' or name() = 'id'][contains(., 'ame') or contains(., 'itle')]/.."
)
_COUNTRY_OR_SHOP = re.compile(r" (?:[A-Z]{2}|USA|(?:Official |Online )?(?:Store|Shop|Site))$")
_INLINE = frozenset({"span", "b", "strong", "i", "em", "a", "font", "small", "sup", "sub", "bdi", "u"})


def product_name(page: Page) -> str | None:
    return chosen(name_candidates(page))


@per_page
def title_node(page: Page) -> Node | None:
    best = winner(_headings(page))
    return best.node if best else None


@per_page
def name_candidates(page: Page) -> list[Candidate[str]]:
    stated = [
        Candidate(name, source, weigh(WEIGHTS, **{sign: True}))
        for name, source, sign in (
            (_declared_name(page), "markup", "declared"),
            *((title, "title", "page_title") for title in _titles(page)),
        )
        if name
    ]
    return ranked([*_headings(page), *stated])


@per_page
def _headings(page: Page) -> list[Candidate[str]]:
    shown, declared, titles = shown_text(page), _declared_name(page), _titles(page)
    slug = unquote(page.url.partition("://")[2].partition("/")[2])
    inherited = InheritedHints()

    def candidate(node: Node, name: str) -> Candidate[str]:
        own, around, line = inherited.own(node), inherited(node), shown.position(node)
        price = next(shown_prices(shown, line - 2, line + 4 * HALF_NEAR_PRICE), None)
        link = next(node.iter("a"), None)
        link = next(node.iterancestors("a"), None) if link is None else link
        evidence = weigh(
            WEIGHTS,
            unproven=True,
            h1=node.tag == "h1" or node.get("aria-level") == "1",
            h2=node.tag == "h2",
            lower_heading=node.tag in ("h3", "h4"),
            marked_as_name=_is_marked_as_name(node),
            is_declared_name=word_set(name) == word_set(declared or ""),
            like_declared_name=overlap(name, declared) if declared else 0,
            like_page_title=max((_resemblance(name, title) for title in titles), default=0),
            like_url=share_in(name, slug) * min(1, len(word_set(name)) / 3),
            price_follows=nearness(price.line - line, HALF_NEAR_PRICE) if price else 0,
            shop_name=_is_shop_name(page, name)
            or (_is_masthead(page, node) and not share_in(name, f"{slug} {declared}")),
            logo="logo" in own,
            link=link is not None
            and len(text_of(link)) * 2 > len(name)
            and page.resolve(link.get("href", "")) not in (page.url, page.canonical),
            breadcrumb="breadcrumb" in around and node.tag != "h1",
            hidden="hidden" in around,
            elsewhere=not around.isdisjoint(("related", "basket", "popup", "sticky", "review")),
        )
        return Candidate(name, str(node.tag), evidence, node)

    def rank(nodes: Iterable[Node]) -> list[Candidate[str]]:
        named = ((node, _own_text(page, node)) for node in dict.fromkeys(nodes))
        return ranked(candidate(node, name) for node, name in named if 1 < len(name) <= MAX_NAME_LENGTH)

    top = rank(islice(page.root.iter("h1"), MAX_PER_KIND))
    if top and top[0].score >= CONVINCING:
        return top
    found = ranked([*top, *rank(node for node in _lesser_headings(page) if node.tag != "h1")])
    if found and found[0].score > WEIGHTS["page_title"]:
        return found
    return ranked([*found, *rank(islice(filter(_is_marked_as_name, _NAMED_ELEMENTS(page.root)), MAX_PER_KIND))])


def _lesser_headings(page: Page) -> Iterator[Node]:
    yield from islice(page.root.iter("h2"), MAX_PER_KIND)
    shown = shown_text(page)
    stated = "\n".join([_declared_name(page) or "", *_titles(page)]).lower()
    # A third of a title is enough to be its name; less is a word that the title happens to have too.
    shortest = max(3, min(map(len, stated.split("\n")[1:]), default=0) // 3)
    echoes = (
        node
        for line, node in zip(shown.lines, shown.nodes, strict=True)
        if len(line) >= shortest and line.lower() in stated
    )
    for node in islice(echoes, MAX_PER_KIND):
        heading = next(node.iterancestors("h1", "h2", "h3", "h4"), node)
        if heading.tag != "option":
            yield heading


def _own_text(page: Page, node: Node) -> str:
    """A heading may also hold a badge, a price, a code or a slogan."""
    declared = _declared_name(page)
    pieces = list(_pieces(node, levels=6))
    parts = list(filter(None, map(tidy, pieces[:MAX_NAME_LENGTH])))
    whole = tidy("".join(pieces)[: 10 * MAX_NAME_LENGTH]) or text_of(node)
    if len(parts) > 1 and parts[1].startswith(parts[0] + " "):
        whole = whole.removeprefix(parts[0]).strip()
    if len(parts) > 1 and _is_shop_name(page, parts[-1]):
        whole = whole.removesuffix(parts[-1]).strip(" |-–")
    if not declared or whole == declared or declared not in whole:
        return whole
    before, _, after = whole.partition(declared)
    if "verb" in phrases("buy_labels").kinds(fold(f"{before} {after}")) and len(word_set(f"{before} {after}")) == 1:
        return declared
    set_apart = any(tidy(piece) == declared for piece in pieces)
    return before + declared if set_apart and share_in(after, " ".join(_titles(page))) < 0.5 else whole


def _is_masthead(page: Page, node: Node) -> bool:
    """Whether the heading is in the site's own header, outside the main content."""
    in_header = next(node.iterancestors("header"), None) is not None
    outside = next(node.iterancestors("main", "article", "section"), None) is None
    return in_header and outside and next(page.root.iter("main"), None) is not None


def _is_marked_as_name(node: Node) -> bool:
    return node.get("itemprop") == "name" or "name" in hints_of(node)


def _pieces(node: Node, levels: int) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        aside = not hints_of(child).isdisjoint(("hidden", "unseen", "price", "sku", "badge", "review"))
        if (
            (not aside or _is_marked_as_name(child))
            and levels
            and child.tag not in ("script", "style", "button", "svg")
        ):
            gap = "" if child.tag in _INLINE - {"span", "a", "small"} else " "
            yield from (gap, *_pieces(child, levels - 1), gap)
        yield child.tail or ""


def _resemblance(name: str, title: str) -> float:
    """Titles add slogans to the name, so lying wholly within one counts for as much as matching it."""
    return (overlap(name, title) + share_in(name, title) * min(1, len(word_set(name)) / 2)) / 2


@per_page
def _declared_name(page: Page) -> str | None:
    name = text(main_product(page), "name")
    return _without_shop(page, name) if name else None


@per_page
def _titles(page: Page) -> list[str]:
    titles = (page.meta.get("og:title"), page.title)
    return [name for title in titles if title and (name := _without_shop(page, tidy(title[: 2 * MAX_NAME_LENGTH])))]


def _without_shop(page: Page, title: str) -> str:
    breaks = list(_TITLE_BREAK.finditer(title))
    if breaks and _is_shop_name(page, title[breaks[-1].end() :]):
        return title[: breaks[-1].start()]
    if breaks and _is_shop_name(page, title[: breaks[0].start()]):
        return title[breaks[0].end() :]
    return "" if _is_shop_name(page, title) else title


def _is_shop_name(page: Page, name: str) -> bool:
    return not _shop_names(page.meta.get("og:site_name", ""), site_of(page.url)).isdisjoint(_spellings(name))


@lru_cache(maxsize=256)
def _spellings(name: str) -> list[str]:
    return [_letters(spelling).removeprefix("www") for spelling in {name, _COUNTRY_OR_SHOP.sub("", name)}]


@lru_cache(maxsize=256)
def _shop_names(declared: str, site: str) -> frozenset[str]:
    labels = site.partition(":")[0].split(".")
    hosts = ("".join(labels[start:end]) for start in (0, 1) for end in (start + 1, None) if start < len(labels) - 1)
    return frozenset(map(_letters, (declared, *hosts))) - {""}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
