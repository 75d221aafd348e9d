"""What a page's own text and pictures say of it, for the catalogue model. It needs no price and no cart."""

import re

from navspider.kinds.identity.own_text import own_text
from navspider.kinds.product.routes import MAX_SECTION_LABEL, Route, section_named, section_of_url
from navspider.page import Node, Page
from navspider.page.classifier.cues import LABELS, MEASURE, TAGS, scaled, text_cues
from navspider.page.classifier.inputs import REACH
from navspider.page.classifier.outline import headline, matrix, outline
from navspider.page.urls import origin_of

MAX_TEXT = 5_000
# Breadcrumbs lie within this many elements of the headline.
CRUMB_REACH = 15
# A listing's cards start within so many elements of its headline; related products come later.
NEAR_HEADLINE = 30

_CUES = (
    "specs",
    "sku",
    "enquire",
    "description",
    "brand",
    "choice",
    "code",
    "money",
    "date",
    "clock",
    "month",
    "byline",
)
PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def page_evidence(page: Page) -> dict[str, float]:
    own, shape, name = own_text(page), outline(page, *REACH), headline(page).text
    text, tags = own.whole[:MAX_TEXT], shape.tags[shape.start :]
    said = matrix(map(text_cues, ["", *own.steady]), LABELS.width).max(axis=0)
    near = shape.nodes[max(shape.start - CRUMB_REACH, 0) : shape.start + CRUMB_REACH]
    labels = (label for node in near if 0 < len(label := (node.text or "").strip()) <= MAX_SECTION_LABEL)
    crumbs, in_url = {section_named(label) for label in labels if label != name}, section_of_url(page.url)
    links = tags[:, TAGS.column["a"]]
    pictures = [(at - shape.start, _leads_to(page, node)) for at, node in enumerate(shape.nodes) if node.tag == "img"]
    cards = [(at, url) for at, url in pictures if url and at > 0]
    first_card = cards[0][0] if cards else len(tags)
    own_pictures = [at for at, url in pictures if not url and at < first_card]
    unlike = {url for _, url in cards if url_form(url) != url_form(page.url)}
    before_cards = shape.labels[shape.start :][:first_card].sum(axis=0)
    measures = len(MEASURE.findall(text))
    return {
        **{f"says.{cue}": float(said[LABELS.column[cue]]) for cue in _CUES},
        "text.length": scaled(len(text) / 100),
        "text.measures": scaled(measures),
        "text.has_measures": measures > 0,
        "text.years": scaled(len(_YEAR.findall(text))),
        "text.repeats_name": bool(name) and text.casefold().count(name.casefold()) > 1,
        "name.code": text_cues(name)[LABELS.column["code"]],
        "name.digits": any(map(str.isdigit, name)),
        "name.length": scaled(len(name) / 5),
        "name.section": len(name) <= MAX_SECTION_LABEL and bool(section_named(name)),
        "shape.links": scaled(links.sum()),
        "shape.first_links": scaled(links[:40].sum()),
        "shape.cards": scaled(len({url for _, url in cards})),
        "shape.unlike_cards": scaled(len(unlike)),
        "shape.cards_first": len(cards) > 1 and first_card < NEAR_HEADLINE,
        "shape.own_pictures": scaled(len(own_pictures)),
        "shape.has_picture": bool(own_pictures),
        "shape.own_labels": scaled(before_cards[LABELS.column["label"]]),
        "shape.own_sentences": scaled(before_cards[LABELS.column["sentence"]]),
        "shape.rows": scaled(tags[:, [TAGS.column["tr"], TAGS.column["term"]]].sum()),
        "crumbs.goods": Route.GOODS in crumbs,
        "crumbs.other": Route.OTHER in crumbs,
        "url.goods": in_url == Route.GOODS,
        "url.other": in_url == Route.OTHER,
    }


def _leads_to(page: Page, picture: Node) -> str | None:
    """The other page of the site that a picture links to, rather than to a larger copy of itself."""
    link = next(picture.iterancestors("a"), None)
    href = "" if link is None else link.get("href", "")
    url = page.resolve(href) if href and not PICTURE_FILE.search(href) else None
    return url if url and url != page.url and url.startswith(origin_of(page.url)) else None


def url_form(url: str) -> tuple[int, str]:
    """The depth of a URL, and its first folder or its script."""
    path, is_script, _ = url[len(origin_of(url)) :].partition("?")
    segments = path.strip("/").split("/")
    return len(segments), segments[0] if is_script or len(segments) > 1 else ""
