"""Draws a lesson on products from a sample of one template's pages. `lesson.py` says what is in it."""

from collections.abc import Container, Iterator
from decimal import Decimal
from typing import Any

from navspider.kinds.product.availability import availability_candidates
from navspider.kinds.product.candidates import Candidate, chosen, winner
from navspider.kinds.product.controls import buy_controls, is_disabled
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.lesson import (
    CODES,
    DEFAULTED,
    MAX_LAYERS,
    NUMBER,
    digest_of,
    is_bare,
    is_stated,
    is_sure,
    name_at,
    name_place,
    sources_of,
    take_name,
    title_nodes,
    without_default,
    wording_of,
)
from navspider.kinds.product.name import name_candidates, product_name
from navspider.kinds.product.price import price_candidates
from navspider.kinds.product.price_pairs import PAIR_LINES
from navspider.kinds.product.regular_price import regular_price_candidates
from navspider.kinds.product.similarity import overlap, share_in
from navspider.kinds.product.stock_notes import read_stock
from navspider.kinds.product.titles import declared_name, slug
from navspider.kinds.teacher import Lesson
from navspider.page import Node, Page
from navspider.page.frame import (
    MIN_PAGES,
    Place,
    Saying,
    nodes_saying,
    own_words,
    place_of,
    repeated,
    saying_of,
    varies,
    varying_places,
    without,
)
from navspider.page.shown import shown_text

# Shares of a template's pages.
MOST, NEARLY_ALL = 2 / 3, 3 / 4
# The keys of a legend stand within so many lines of each other.
LEGEND_LINES = 2
# So many products in a row are hardly all sold out beside a working button.
MIN_LEGEND_PAGES = 8
# A key is a few words. "Tell me when it is back in stock" is none.
MAX_LEGEND_KEY = 24
# A start page has no more banners than this; the rest of its numbers are its products'.
MAX_START_LINES = 200
# A description is on the page if its start is.
DESCRIPTION_START = 30


def said_on_start_page(page: Page) -> list[int]:
    """Digests of what a page that is no product declares, and of its lines with numbers."""
    shown = shown_text(page)
    numbered = [node for line, node in zip(shown.lines, shown.nodes, strict=True) if NUMBER.search(line)]
    metas = [value for name, value in page.meta.items() if "description" in name or "image" in name]
    values = [*(" ".join(value.split()) for value in metas), *filter(None, map(page.resolve, metas))]
    return sorted({digest_of(said) for said in (*values, *map(saying_of, numbered[:MAX_START_LINES]))})


def learn(pages: list[Page], start_page: Container[int]) -> Lesson:
    """Each page shows another product. `start_page` is from `said_on_start_page`."""
    frame, found_at = _false_names(pages)

    def edited(page: Page) -> Page:
        page = without(page, frame)
        return take_name(page, name_at(page, found_at)) if found_at else page

    originals, pages = pages, list(map(edited, pages))
    if more := [*_false_prices(pages, start_page), *_legends(pages)]:
        frame += more
        pages = list(map(edited, originals))
    lesson: Lesson = {"frame": frame} if frame else {}
    if defaults := {name: found for name in DEFAULTED if (found := _defaults(pages, name, start_page))}:
        lesson["defaults"] = defaults
    if places := repeated(map(name_place, pages), MOST * len(pages)):
        lesson["name"] = places[0]
        lesson["is_name_sure"] = not frame and all(name_place(page) == places[0] for page in pages)
    if (prices := _price_places(pages)) is not None:
        lesson["price"] = prices
        lesson["other_amounts"] = _other_amounts(pages, prices)
    if anchors := [*places[:1], *(prices or ())]:
        lesson["anchors"] = anchors
    return lesson


def _false_names(pages: list[Page]) -> tuple[list[Saying], Place | None]:
    """One name for all is frame if something else varies. With it, the name's place if no heading shows it."""
    frame: list[Saying] = []
    for _ in range(MAX_LAYERS + 1):
        read = [without(page, frame) for page in pages]
        names = [product_name(page) for page in read]
        if not (constant := repeated(names, NEARLY_ALL * len(pages))):
            if not frame or varies(names):
                return frame, None
            break
        page = read[names.index(constant[0])]
        best = name_candidates(page)[0]
        # A family of products: the URLs or the markup call each of them so.
        if best.source != "title" and (share_in(best.value, slug(page)) == 1 or best.value == declared_name(page)):
            return [], None
        sayings = map(saying_of, [*sources_of(page, best), *title_nodes(page)])
        frame += [one for one in dict.fromkeys(sayings) if _is_on(read, one, NEARLY_ALL) and one not in frame]
    place = next((place for place in varying_places(pages) if _may_be_names(pages, place)), None)
    return (frame, place) if place else ([], None)


def _may_be_names(pages: list[Page], place: Place) -> bool:
    """Whether most pages repeat its text in their URL or as a picture's description, and it is not their code."""
    names = ((page, name.value) for page in pages if (name := name_at(page, place)))
    echoed = [
        name
        for page, name in names
        if share_in(name, slug(page)) == 1 or any(name == picture.get("alt") for picture in page.tagged("img"))
    ]
    return len(echoed) >= MOST * len(pages) and any(" " in name or not NUMBER.search(name) for name in echoed)


def _false_prices(pages: list[Page], start_page: Container[int]) -> list[Saying]:
    """A shop may have one price for all. It takes a price that varies, or the start page's banner, to say otherwise."""
    frame: list[Saying] = []
    for _ in range(MAX_LAYERS):
        read = [without(page, frame) for page in pages]
        paid = [(page, best) for page in read if (best := winner(price_candidates(page))) and best.node is not None]
        sayings = [None if is_stated(page, best) else _amount_saying(_node(best)) for page, best in paid]
        if not (constant := repeated(sayings, len(pages) / 2)) or not _is_on(read, constant[0], NEARLY_ALL):
            break
        page, best = paid[sayings.index(constant[0])]
        is_on_start_page, is_a_price = digest_of(constant[0]) in start_page, is_sure(page, best)
        is_above_title = focus_of(page).shown.position(_node(best)) < focus_of(page).line
        is_no_sentence = is_bare(_node(best)) or "called_price" in best.evidence
        if is_a_price and not is_on_start_page and not is_above_title and is_no_sentence:
            break
        rivals = [_rival_price(one, without(one, [*frame, constant[0]])) for one in read]
        if not varies(rivals) and (is_a_price or not is_on_start_page):
            break
        frame += constant[:1]
    return frame


def _amount_saying(node: Node) -> Saying | None:
    """An element that holds only a price's currency sign says the same whatever the price is."""
    return saying_of(node) if NUMBER.search(own_words(node)) else None


def _rival_price(page: Page, edited: Page) -> Decimal | None:
    best = winner(price_candidates(edited))
    is_rival = best and is_sure(edited, best) and best.value != chosen(regular_price_candidates(page))
    return best.value if best and is_rival else None


def _legends(pages: list[Page]) -> Iterator[Saying]:
    """A note that most pages have is a legend if something else tells their states, or if a twin says otherwise."""
    read = (winner(availability_candidates(page)) for page in pages)
    notes = {saying_of(_node(best)): best.value for best in read if best and best.source == "text"}
    for saying, state in notes.items():
        having = [page for page in pages if nodes_saying(page, saying)]
        if len(having) < max(MIN_PAGES, len(pages) / 2):
            continue
        twins = [twin for twin in _other_notes(having[0], saying, state) if _stands_with(pages, twin, having)]
        if twins or _is_overruled(having, saying, state, is_everywhere=len(having) == len(pages)):
            yield from (saying, *twins)


def _other_notes(page: Page, saying: Saying, state: str) -> Iterator[Saying]:
    shown, note = shown_text(page), nodes_saying(page, saying)[0]
    line = shown.position(note)
    for near in shown.nodes[max(0, line - LEGEND_LINES) : line + LEGEND_LINES + 1]:
        other = read_stock(own_words(near)) if len(own_words(near)) <= MAX_LEGEND_KEY else None
        is_opposite = near.tag == note.tag and "InStock" in (state, other)
        if other not in (None, state) and (is_opposite or place_of(near) == place_of(note)):
            yield saying_of(near)


def _stands_with(pages: list[Page], saying: Saying, having: list[Page]) -> bool:
    return [page for page in pages if nodes_saying(page, saying)] == having


def _is_overruled(having: list[Page], saying: Saying, state: str, is_everywhere: bool) -> bool:
    # "In stock" is nearly always true, and worth a second reading only where something disputes it.
    if state == "InStock" and all(len(availability_candidates(page)) < 2 for page in having):
        return False
    edited = [without(page, [saying]) for page in having]
    others = [winner(availability_candidates(page)) for page in edited]
    if is_everywhere and len({best.value for best in others if best and best.source != "control"}) > 1:
        return True
    if state != "OutOfStock":
        return False
    # Markup says "in stock" by default on many shops, so only what the shopper sees counts.
    # Many shops leave the button on, so it does not outweigh the element for the stock, or a few pages.
    is_marked = "stock" in focus_of(having[0]).close_hints(nodes_saying(having[0], saying)[0], levels=2)
    button_counts = not is_everywhere or (len(having) >= MIN_LEGEND_PAGES and not is_marked)
    for_sale = sum(
        best.value == "InStock"
        and (best.source == "text" or (button_counts and not all(map(is_disabled, buy_controls(page)))))
        for page, best in zip(edited, others, strict=True)
        if best
    )
    return 2 * for_sale > len(having) if is_everywhere else min(for_sale, len(having) - for_sale) >= 2


def _defaults(pages: list[Page], name: str, start_page: Container[int]) -> list[int]:
    """A code cannot be that of many products. A text or picture can, unless it is the start page's or has a rival."""
    digests: list[int] = []
    for _ in range(MAX_LAYERS):
        read = [without_default(page, name, digests) for page in pages]
        # Also where a page rejects it: a slogan passes for the text of those products whose names share a word with it.
        values = [next((each.value for each in DEFAULTED[name](page)), None) for page in read]
        for value in repeated(values):
            having = [page for page, its in zip(read, values, strict=True) if its == value]
            is_constant = len(having) >= NEARLY_ALL * len(pages) and not _are_one_family(having)
            if digest_of(value) in start_page or (
                is_constant and _is_default(having, name, [*digests, digest_of(value)])
            ):
                digests.append(digest_of(value))
                break
        else:
            break
    return digests


def _is_default(having: list[Page], name: str, digests: list[int]) -> bool:
    best = DEFAULTED[name](having[0])[0]
    is_unshown = name == "description" and best.value[:DESCRIPTION_START] not in having[0].text
    if name in CODES or is_unshown:
        return True
    return varies([chosen(DEFAULTED[name](without_default(page, name, digests))) for page in having])


def _are_one_family(pages: list[Page]) -> bool:
    """One product's colours or sizes, which rightly share a text, a picture or a code."""
    first, *others = (product_name(page) or "" for page in pages)
    return all(overlap(first, other) >= MOST for other in others)


def _price_places(pages: list[Page]) -> dict[str, list[str]] | None:
    """None if the pages have prices, but not in one way."""
    paid = [(page, best) for page in pages if (best := winner(price_candidates(page)))]
    sure = [(_node(best), best.value) for page, best in paid if best.node is not None and is_sure(page, best)]
    places: dict[str, list[str]] = {place: [] for place in repeated(place_of(node) for node, _ in sure)}
    at_home = [(node, amount) for node, amount in sure if place_of(node) in places]
    if len(at_home) < MOST * len(paid) or not places:
        return {} if len(paid) <= (1 - NEARLY_ALL) * len(pages) else None
    for node, _ in at_home:
        if wording_of(node) not in (wordings := places[place_of(node)]):
            wordings.append(wording_of(node))
    return places


def _other_amounts(pages: list[Page], price_places: Container[Place]) -> list[Place]:
    """Where pages that have their price show another amount too: the same one on each, or one well apart from it."""
    places: list[Place] = []
    sayings: list[Saying | None] = []
    for page in pages:
        best, focus = winner(price_candidates(page)), focus_of(page)
        if best and best.node is not None and place_of(best.node) in price_places:
            own = best.value, chosen(regular_price_candidates(page))
            # A teaser's reduced price may be marked up just as the product's own would be.
            others = [price for price in focus.prices if price.amount not in own and not focus.is_elsewhere(price.node)]
            line = focus.shown.position(best.node)
            places += {place_of(price.node) for price in others if abs(price.line - line) > PAIR_LINES}
            sayings += {_amount_saying(price.node) for price in others}
    constant = (saying.partition("\n")[0] for saying in repeated(sayings, len(pages) / 2))
    return sorted(place for place in {*repeated(places, len(pages) / 2), *constant} if place not in price_places)


def _is_on(pages: list[Page], saying: Saying, share: float) -> bool:
    return sum(bool(nodes_saying(page, saying)) for page in pages) >= share * len(pages)


def _node(shown: Candidate[Any]) -> Node:
    assert shown.node is not None
    return shown.node
