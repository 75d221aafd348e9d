"""Features of the whole page, since a column of filters may fill the outline, or a headline stand below its list."""

from itertools import islice
from operator import attrgetter

from navspider.page import Node, Page
from navspider.page.classifier.address import at_home, home_evidence
from navspider.page.classifier.cues import (
    CURRENCY_SIGNS,
    LABELS,
    MAX_LABEL,
    NAMES,
    name_cues,
    scaled,
    text_cues,
    word_counts,
)
from navspider.page.classifier.outline import window

# So many elements either side of the headline are surveyed: all of most pages, and a bound on the cost of the rest.
REACH = 1000
MIN_CARDS = 3
MAX_SELECTS = 10
MAX_OPTIONS = 8

_LABEL_FEATURES = [f"label.page.{cue}" for cue in LABELS.worded]


def survey(page: Page) -> dict[str, float]:
    first, start, end = window(page)
    seen = slice(max(start - REACH, 0), start + REACH)
    classes = " ".join(filter(None, page.classes[seen])).lower()
    texts = map(str.strip, filter(None, map(attrgetter("text"), page.elements[seen])))
    labels = "\n".join([text for text in texts if 0 < len(text) <= MAX_LABEL]).lower()
    said = word_counts(labels).tolist()
    pictures = len(page.tagged_in_body("img"))
    signs = sum(labels.count(sign) for sign in CURRENCY_SIGNS if sign in labels)
    priced = classes.count("price")
    cards = min(max(signs, priced), pictures)
    sorts = said[LABELS.column["sort"]] > 0 or any(map(_sorts, page.tagged_in_body("select")[:MAX_SELECTS]))
    return {
        **dict(zip(_LABEL_FEATURES, map(scaled, said), strict=True)),
        **home_evidence(page, has_breadcrumbs="crumb" in classes),
        "name.page.price": scaled(priced),
        "shape.page.before": scaled(first) / 2,
        "shape.page.after": scaled(len(page.elements) - end) / 2,
        "shape.page.elements": scaled(end - start) / 2,
        "shape.page.pictures": scaled(pictures),
        "shape.page.facets": scaled(labels.count(")\n")),  # "Blue (12)"
        "shape.page.sorts": sorts,
        "price.page.signs": scaled(signs),
        "price.page.cards": scaled(cards),
        "price.page.inner_cards": 0 if at_home(page) else scaled(cards),
        "price.page.sorted_cards": sorts and cards >= MIN_CARDS,
    }


def _sorts(select: Node) -> bool:
    """By its name, or by offering the price in both directions."""
    if name_cues(f"{select.get('name')} {select.get('id')} {select.get('class')}")[NAMES.column["sort"]]:
        return True
    options = (text_cues((option.text or "").strip()) for option in islice(select.iter("option"), MAX_OPTIONS))
    return sum(cues[LABELS.column["price"]] for cues in options) >= 2
