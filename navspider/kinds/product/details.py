"""A product's brand, main picture and breadcrumbs."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from navspider.kinds.product.candidates import Candidate, ranked, weigh
from navspider.kinds.product.declared import main_product, text, values
from navspider.kinds.product.focus import ELSEWHERE, focus_of
from navspider.kinds.product.labelled import labelled_values
from navspider.kinds.product.name import product_name
from navspider.kinds.product.sections import caption_kind, sections_of
from navspider.kinds.product.similarity import overlap, tidy
from navspider.page import Node, Page, per_page, text_of
from navspider.page.structured import all_things, types_of

WEIGHTS = {
    "declared": 4.0,
    "in_meta": 2.0,
    "labelled": 1.5,
    "marked": 1.0,
    "near_title": 2.0,
    "unproven": -1.0,
    "named_like_product": 2.0,
    "in_gallery": 1.5,
    "small": -3.0,
    "logo": -4.0,
    "elsewhere": -5.0,
}
MAX_BRAND_LENGTH = 50
# A brand without a label stands right above or below the title.
BRAND_LINES = 4
# So many words in lower case make a sentence of it: "See all items by Acme".
MIN_SENTENCE_WORDS = 3
# A box with the title and more text than this is the page's, and not a trail that ends in the title.
MAX_TRAIL_LENGTH = 300
# Icons, swatches and thumbnails are smaller.
MIN_IMAGE_PIXELS = 120
# No picture reaches this without being named like the product.
CONVINCING_IMAGE = 2.8
MAX_CONSIDERED = 25
MAX_NAMED = 6
_NOT_A_BRAND = re.compile(r"://|\?\w+=|^/|^(?:n/?a|none|null|unknown|undefined|-+|\$[a-z_.]{5,}|%\w+%)$|[{}]", re.I)
_NOT_A_PHOTO = re.compile(r"logo|icon|button|\.svg|\.gif")
# A slash or a hyphen at a name's very edge separates only where a space sets it off: "-50 %" is a category.
_SEPARATORS = re.compile(r"^(?:[\s>/»›«‹|\\→⟩〉＞❯▸►•·]|::|[-–—]+(?=[\s>]))+|(?:[\s>/»›«‹|\\→⟩〉＞❯▸►•·]|::|\s[-–—])+$")
_BETWEEN_STEPS = re.compile(r" (?:[>»›→＞]|>>|::) ")
_ICON_NAME = re.compile(r"(?:chevron|arrow|navigate|keyboard)_\w+")
_IMAGE_SOURCES = ("data-zoom-image", "data-large_image", "data-src", "data-original", "data-lazy-src", "src")


@per_page
def brand_candidates(page: Page) -> list[Candidate[str]]:
    focus = focus_of(page)
    shown = focus.shown
    in_meta = page.meta.get("product:brand") or page.meta.get("og:brand")
    found = list(_stated(text(main_product(page), "brand", "manufacturer"), in_meta))
    for each in labelled_values(page):
        if each.kind == "brand" and each.alone and (each.punctuated or each.in_table):
            signs = weigh(
                WEIGHTS,
                labelled=True,
                unproven=True,
                near_title=focus.nearness(each.line),
                elsewhere=focus.is_elsewhere(each.node),
            )
            found.append(Candidate(each.value, "text", signs, each.node))
    for line in range(max(0, focus.line - BRAND_LINES), min(len(shown.lines), focus.line + BRAND_LINES)):
        node = shown.nodes[line]
        fits = len(shown.lines[line]) <= MAX_BRAND_LENGTH and ":" not in shown.lines[line]
        if fits and node is not focus.title and "brand" in focus.close_hints(node, levels=2):
            if sum(word.islower() for word in shown.lines[line].split()) >= MIN_SENTENCE_WORDS:
                continue
            signs = weigh(WEIGHTS, marked=True, elsewhere=focus.is_elsewhere(node))
            found.append(Candidate(shown.lines[line], "text", signs, node))
    return ranked(each for each in found if _may_be_a_brand(each.value))


def _may_be_a_brand(name: str) -> bool:
    """Not a URL, an unfilled template, or the shop's way to say that it does not know."""
    return len(name) <= MAX_BRAND_LENGTH and not _NOT_A_BRAND.search(name) and caption_kind(name) != "unknown"


@per_page
def image_candidates(page: Page) -> list[Candidate[str]]:
    stated = (text(main_product(page), "image"), page.meta.get("og:image") or page.meta.get("twitter:image"))
    found = []
    for each in _stated(*stated):
        if url := page.resolve(each.value):
            is_logo = "logo" in url.lower().rpartition("/")[2] and "logo" not in (product_name(page) or "").lower()
            found.append(Candidate(url, each.source, {**each.evidence, **weigh(WEIGHTS, logo=is_logo)}))
    return ranked(found if any(each.score > 0 for each in found) else [*found, *_shown_images(page)])


def _shown_images(page: Page) -> Iterator[Candidate[str]]:
    """Outwards from the title, and no further than the first box with a convincing picture."""
    room = MAX_CONSIDERED
    for ring in _images_around(page, focus_of(page).title):
        nodes = list(islice(ring, room))
        found = [candidate for node in nodes if (candidate := _shown_image(page, node))]
        yield from found
        room -= len(nodes)
        if not room or any(each.score >= CONVINCING_IMAGE for each in found):
            return


def _shown_image(page: Page, node: Node) -> Candidate[str] | None:
    focus = focus_of(page)
    source = next((value for value in map(node.get, _IMAGE_SOURCES) if value and not value.startswith("data:")), "")
    if not source or focus.in_card(node):
        return None
    away = ELSEWHERE & focus.hints(node)
    # A gallery is often named after the lightbox that it opens.
    opens_lightbox = away == {"popup"} and "gallery" in focus.close_hints(node)
    if (away and not opens_lightbox) or not (url := page.resolve(source)):
        return None
    sides = [
        int(side) for side in (node.get("width", ""), node.get("height", "")) if side.isdecimal() and len(side) < 6
    ]
    evidence = weigh(
        WEIGHTS,
        near_title=focus.nearness(abs(focus.shown.position(node) - focus.line) + focus.line) / 2,
        named_like_product=overlap(product_name(page) or "", node.get("alt") or node.get("title") or ""),
        in_gallery="gallery" in focus.hints(node),
        small=min(sides, default=MIN_IMAGE_PIXELS) < MIN_IMAGE_PIXELS,
        logo=bool(_NOT_A_PHOTO.search(source.lower())),
    )
    return Candidate(url, "img", evidence, node)


def _images_around(page: Page, title: Node | None) -> Iterator[Iterator[Node]]:
    """For each of the title's ancestors, the pictures that it adds."""
    inner = title
    for outer in [page.body] if title is None else title.iterancestors():
        parts = [part for part in outer if part is not inner and (len(part) or part.tag == "img")]
        yield (image for part in parts for image in part.iter("img"))
        inner = outer


@per_page
def breadcrumb_candidates(page: Page) -> list[Candidate[list[str]]]:
    for thing in all_things(page):
        if "breadcrumblist" in types_of(thing):
            steps = [step for step in values(thing, "itemListElement") if isinstance(step, dict)]
            steps.sort(key=lambda step: (text(step, "position") or "").zfill(4))
            if names := _steps(name for step in steps if (name := text(step, "name", "item")) and "://" not in name):
                return [Candidate(names, "markup", weigh(WEIGHTS, declared=True))]
    sections = sections_of(page)
    for node in (node for find in (sections.classed, sections.identified) for node in find("trail")[:MAX_NAMED]):
        if node not in focus_of(page).around_title or len(text_of(node)) < MAX_TRAIL_LENGTH:
            pieces = (part for piece in node.itertext(with_tail=True) for part in _BETWEEN_STEPS.split(tidy(piece)))
            names = [name for name in _steps(pieces) if not name.endswith(":")]
            if names and node is not page.body and next(node.iter("script", "style"), None) is None:
                return [Candidate(names, "text", weigh(WEIGHTS, marked=True), node)]
    return []


def _steps(pieces: Iterable[str]) -> list[str]:
    names = (_SEPARATORS.sub("", piece[:MAX_TRAIL_LENGTH]) for piece in pieces if any(map(str.isalnum, piece)))
    return [name for name in islice(names, MAX_CONSIDERED) if not _ICON_NAME.fullmatch(name)]


def _stated(declared: str | None, in_meta: str | None) -> Iterator[Candidate[str]]:
    if declared:
        yield Candidate(declared, "markup", weigh(WEIGHTS, declared=True))
    if in_meta and (value := tidy(in_meta)):
        yield Candidate(value, "meta", weigh(WEIGHTS, in_meta=True))
