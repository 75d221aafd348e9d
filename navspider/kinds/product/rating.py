"""What customers think of the product: its stars, and how many have given them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from navspider.kinds.product.declared import main_product, text, values
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.name import product_name
from navspider.kinds.product.sections import sections_of
from navspider.page import Node, Page, per_page, text_of
from navspider.page.phrases import fold, phrases
from navspider.page.structured import Thing, all_things, types_of

BEST = 5
# The summary stands by the title. Stars further down are single reviews'.
LINES_BEFORE, LINES_AFTER = 8, 25
MAX_BOXES = 6
MAX_SUMMARY = 120
MAX_ELEMENTS = 30
_NUMBER = r"[0-9]{1,3}(?:[.,][0-9]{1,20})?"
# `4.5/5`, `4,5 von 5`, `4.5 stars out of 5`
_OUT_OF = re.compile(rf"(?<![\d.,/])({_NUMBER})(?: ?/ ?| (?:[^\W\d]{{1,8}} ){{1,3}})(5|10)(?:[.,]0)?(?![\d/]|[.,]\d)")
_SCORE = re.compile(r"(?<![\d.,])[0-5][.,][0-9]{1,2}(?![\d.,])")
_COUNT = re.compile(r"(?<![\d.,])[0-9]{1,3}(?:[,. ]?[0-9]{3}){0,2}(?![\d%]|[.,]\d|[kK]\b)")
_FILLED = re.compile(rf"(?<!-)width: ?({_NUMBER})%")
_SCORE_ATTRIBUTES = frozenset({"data-rating", "data-average-rating", "data-score", "data-rate", "data-average"})
_COUNT_ATTRIBUTES = frozenset({"data-number-of-reviews", "data-review-count", "data-reviews-count", "data-raters"})


class Rating(NamedTuple):
    stars: float | None = None  # out of BEST
    reviews: int | None = None


@per_page
def rating(page: Page) -> Rating:
    found = next(filter(any, map(_from_markup, _declared(page))), None) or _shown(page)
    return Rating(None, 0) if found.reviews == 0 else found


def read_stars(written: str, best: str | None = None) -> float | None:
    """`4,5`, `4.5 out of 5` or `9/10`. No stars at all is what shops show before the first review."""
    if scaled := _OUT_OF.search(written):
        written, best = scaled.groups()
    value, top = (re.search(_NUMBER, each) for each in (written, best or str(BEST)))
    stars, most = (float(each[0].replace(",", ".")) if each else 0 for each in (value, top))
    return round(BEST * stars / most, 2) if 0 < stars <= most else None


def read_count(written: str) -> int | None:
    found = _COUNT.search(written)
    return int(re.sub(r"\D", "", found[0])) if found else None


def _declared(page: Page) -> Iterator[Thing]:
    """A review plug-in may declare the rating apart from the product, and name that as its subject."""
    yield from (each for each in values(main_product(page), "aggregateRating") if isinstance(each, dict))
    for thing in all_things(page):
        is_rating = "itemReviewed" in thing and "aggregaterating" in types_of(thing)
        if is_rating and text(thing, "itemReviewed") == product_name(page):
            yield thing


def _from_markup(thing: Thing) -> Rating:
    stars = read_stars(text(thing, "ratingValue") or "", text(thing, "bestRating"))
    counts = [read_count(text(thing, name) or str(thing.get(name))) for name in ("reviewCount", "ratingCount")]
    return Rating(stars, counts[0] or counts[1] or counts[0])


def _shown(page: Page) -> Rating:
    focus, sections = focus_of(page), sections_of(page)
    stars = count = None
    read: set[Node] = set()
    for box in sections.classed("rating")[: 10 * MAX_BOXES]:
        if box in read or box in focus.around_title:
            continue
        parts = list(islice(box.iter(), MAX_ELEMENTS + 1))
        if len(parts) > MAX_ELEMENTS:
            break  # the list of reviews
        read.update(parts)
        is_near = -LINES_BEFORE <= focus.shown.position(box) - focus.line <= LINES_AFTER
        if is_near and "shop" not in sections.around(box) and not focus.is_elsewhere(box):
            found = _in_box(parts)
            stars, count = stars or found.stars, found.reviews if count is None else count
    return Rating(stars, count)


def _in_box(parts: list[Node]) -> Rating:
    said = text_of(parts[0])
    if len(said) > MAX_SUMMARY or any(part.tag in ("input", "select") for part in parts):
        return Rating()
    stated = [pair for part in parts for pair in part.items()]
    labels = [value for name, value in stated if name in ("title", "aria-label", "alt")]
    scores = [
        *(read_stars(value) for name, value in stated if name in _SCORE_ATTRIBUTES),
        *(read_stars(each) for each in (said, *labels) if _OUT_OF.search(each)),
        *map(read_stars, _SCORE.findall(said)),
        *(read_stars(bar[1], "100") for name, value in stated if name == "style" and (bar := _FILLED.search(value))),
    ]
    # Buttons to rate with have one score each.
    stars = next(filter(None, scores), None) if len({round(each) for each in scores if each}) == 1 else None
    rest = _SCORE.sub(" ", _OUT_OF.sub(" ", said))
    counts = [value for name, value in stated if name in _COUNT_ATTRIBUTES]
    is_counted = "(" in rest or "reviews" in phrases("product_captions").kinds(fold(rest)) or (stars and rest != said)
    if not counts and is_counted and len(set(numbers := _COUNT.findall(rest))) == 1:
        counts = numbers
    return Rating(stars, read_count(counts[0]) if counts else None)
