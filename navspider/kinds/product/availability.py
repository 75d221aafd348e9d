"""Whether the product can be bought. What the shopper sees outweighs what the markup says."""

from collections.abc import Iterator

from navspider.kinds.product.candidates import Candidate, ranked, weigh
from navspider.kinds.product.controls import buy_controls, is_disabled
from navspider.kinds.product.declared import declared_offers, stock_state
from navspider.kinds.product.focus import Focus, focus_of
from navspider.kinds.product.variants import chosen_variant, variants
from navspider.page import Node, Page, per_page
from navspider.page.phrases import Found, fold, phrases
from navspider.page.tree import lineage

# A stock note stands between the title and the description, which this many lines cover even with long size lists.
LINES_AFTER = 150
# "Sorry, this item is currently out of stock." fits; a paragraph on delivery terms does not.
MAX_NOTE_LENGTH = 90
# A plain note adds no more than a label or a count to its phrase.
MAX_EXTRA_LENGTH = 30
WEIGHTS = {
    "declared": 3.0,
    "declared_in_meta": 2.0,
    "seldom_a_default": 1.3,
    "product_class": 2.5,
    "called_availability": 3.0,
    "badge_beside_buy_control": -2.0,
    "all_variants": 3.0,
    "only_variant": 3.0,
    "of_chosen_variant": 6.0,
    "buy_control": 2.0,
    "stock_note": 1.0,
    "near_title": 2.0,
    "marked_as_stock": 1.0,
    "on_the_button": 1.5,
    "nothing_to_press": 1.5,
    "says_when": 2.6,
    "in_sentence": -1.3,
    "only_a_hint": -2.0,
    "buy_control_beside": -1.6,
    "contradicted_beside": -2.0,
    "a_variant_is_in_stock": -3.0,
    "on_one_choice": -5.0,
}
_STATES = {"in": "InStock", "out": "OutOfStock", "notify": "OutOfStock", "pre": "PreOrder", "back": "BackOrder"}
_META = ("product:availability", "og:availability", "availability")
_SOLD_OUT_CLASSES = frozenset({"outofstock", "out-of-stock", "sold-out", "soldout", "product--sold-out"})
_BEST_FIRST = ("InStock", "BackOrder", "PreOrder", "OutOfStock")


@per_page
def availability_candidates(page: Page) -> list[Candidate[str]]:
    """One candidate for each state, with the strongest evidence of each kind for it."""
    stated, notes, sold_out = list(_stated(page)), _note_lines(focus_of(page)), list(_sold_out_inputs(page))
    states = {*(each.value for each in stated), *(_STATES[note.kind] for note in notes.values())}
    if states <= {"InStock"} and not sold_out and (undisputed := stated or _enabled_buy_controls(page)):
        return undisputed[:1]
    by_state: dict[str, list[Candidate[str]]] = {}
    for candidate in (*stated, *ranked(_notes(page, notes)), *(_enabled_buy_controls(page) or sold_out)):
        others = by_state.setdefault(candidate.value, [])
        if candidate.score > 0 and all(other.source != candidate.source for other in others):
            others.append(candidate)
    return ranked(
        Candidate(
            state,
            found[0].source,
            {name: weight for each in found for name, weight in each.evidence.items()},
            found[0].node,
        )
        for state, found in by_state.items()
        if found
    )


def _stated(page: Page) -> Iterator[Candidate[str]]:
    if (variant := chosen_variant(page)) and variant.availability:
        yield Candidate(variant.availability, "variant", weigh(WEIGHTS, of_chosen_variant=True))
    for sign, states in _stated_states(page):
        if state := next(filter(states.__contains__, _BEST_FIRST), None):
            yield Candidate(state, "markup", weigh(WEIGHTS, **{sign: True}, seldom_a_default=state != "InStock"))
            break
    classes = " ".join([node.get(b"class", "") for node in focus_of(page).around_title]).lower().split()
    if not _SOLD_OUT_CLASSES.isdisjoint(classes):
        yield Candidate("OutOfStock", "class", weigh(WEIGHTS, product_class=True))


def _stated_states(page: Page) -> Iterator[tuple[str, set[str | None]]]:
    # Markup often describes the first variant only, so the shop's list of them all comes first.
    of_variants = {variant.availability for variant in variants(page)}
    if len(variants(page)) > 1:
        yield "all_variants", of_variants
    yield "declared", {read_stock(offer.availability) for offer in declared_offers(page)}
    yield "only_variant", of_variants
    yield "declared_in_meta", {read_stock(page.meta.get(name)) for name in _META}


def read_stock(written: str | None) -> str | None:
    if (state := stock_state(written)) or not written:
        return state
    notes = phrases("stock_notes").find(fold(written[:MAX_NOTE_LENGTH]))
    return next((_STATES[note.kind] for note in notes if note.kind in _STATES), None)


@per_page
def _enabled_buy_controls(page: Page) -> list[Candidate[str]]:
    controls = (control for control in buy_controls(page) if not is_disabled(control))
    return [Candidate("InStock", "control", weigh(WEIGHTS, buy_control=True), control) for control in controls]


def _sold_out_inputs(page: Page) -> Iterator[Candidate[str]]:
    """An input's label is no part of the page's text."""
    for node in page.root.iter("input"):
        is_disabled_button = node.get(b"type") in ("submit", "button") and is_disabled(node)
        if (
            is_disabled_button
            and read_stock(node.get("value")) == "OutOfStock"
            and not focus_of(page).is_elsewhere(node)
        ):
            evidence = weigh(WEIGHTS, stock_note=True, on_the_button=True, nothing_to_press=True)
            yield Candidate("OutOfStock", "control", evidence, node)


def _note_lines(focus: Focus) -> dict[int, Found]:
    """The first phrase about the stock in each line."""
    found: dict[int, Found] = {}
    for note in focus.find("stock_notes", LINES_AFTER):
        line = focus.shown.line_at(note.start)
        if note.kind == "bare" and _is_a_stock_line(focus, line, note):
            note = note._replace(kind="in")
        if note.kind in _STATES and len(focus.shown.lines[line]) <= MAX_NOTE_LENGTH:
            found.setdefault(line, note)
    return found


def _notes(page: Page, found: dict[int, Found]) -> Iterator[Candidate[str]]:
    focus = focus_of(page)
    shown = focus.shown
    notes = {
        line: note
        for line, note in found.items()
        if "hidden" not in focus.hints(shown.nodes[line]) and not focus.is_elsewhere(shown.nodes[line])
    }
    can_press = bool(_enabled_buy_controls(page))
    several = len(variants(page)) > 1 and any(variant.availability == "InStock" for variant in variants(page))
    for line, note in notes.items():
        node, state = shown.nodes[line], _STATES[note.kind]
        out, wordy = state == "OutOfStock", len(shown.lines[line]) > note.end - note.start + MAX_EXTRA_LENGTH
        evidence = weigh(
            WEIGHTS,
            stock_note=True,
            near_title=focus.nearness(line),
            marked_as_stock="stock" in focus.close_hints(node, levels=2),
            on_the_button=state != "InStock" and not can_press and _is_on_button(node),
            nothing_to_press=min(1, 2 * focus.nearness(line)) if out and not can_press else 0,
            called_availability="label"
            in phrases("stock_notes").kinds(shown.folded[max(shown.offset(line - 1), note.start - 25) : note.start]),
            badge_beside_buy_control=out and can_press and "badge" in focus.close_hints(node),
            says_when=state in ("PreOrder", "BackOrder")
            and not wordy
            and (focus.nearness(line) > 0.5 or not can_press),
            in_sentence=wordy,
            only_a_hint=note.kind == "notify",
            buy_control_beside=state != "InStock" and can_press,
            contradicted_beside=out and any(other.kind == "in" and abs(at - line) <= 10 for at, other in notes.items()),
            a_variant_is_in_stock=out and several,
            on_one_choice=state != "InStock" and _is_on_choice(page, node),
        )
        yield Candidate(state, "text", evidence, node)


def _is_a_stock_line(focus: Focus, line: int, note: Found) -> bool:
    """Whether the word is all that an element for the stock says."""
    alone = len(focus.shown.lines[line]) <= note.end - note.start + 1
    return alone and "stock" in focus.close_hints(focus.shown.nodes[line], levels=2)


def _is_on_button(node: Node) -> bool:
    return any(part.tag == "button" for part in lineage(node, 3))


def _is_on_choice(page: Page, node: Node) -> bool:
    focus = focus_of(page)
    labels = any(part.tag == "label" for part in lineage(node, 3))
    return labels or "choice" in focus.hints(node) or "variant" in focus.close_hints(node)
