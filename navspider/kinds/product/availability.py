"""Whether the product can be bought. What the shopper sees outweighs what the markup says."""

from collections.abc import Iterator

from navspider.kinds.product.candidates import Candidate, ranked, weigh
from navspider.kinds.product.controls import buy_controls, can_buy, is_disabled
from navspider.kinds.product.declared import declared_offers
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.stock_notes import (
    MAX_EXTRA_LENGTH,
    SOLD_OUT_CLASSES,
    STATES,
    Note,
    read_stock,
    stock_notes,
)
from navspider.kinds.product.variants import chosen_variant, variants
from navspider.page import Node, Page, per_page
from navspider.page.phrases import fold, phrases
from navspider.page.tree import lineage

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
_META = ("product:availability", "og:availability", "availability")
_BEST_FIRST = ("InStock", "BackOrder", "PreOrder", "OutOfStock")


@per_page
def availability_candidates(page: Page) -> list[Candidate[str]]:
    """One candidate for each state, with the strongest evidence of each kind for it."""
    stated, notes, sold_out = list(_stated(page)), stock_notes(page), list(_sold_out_controls(page))
    states = {*(each.value for each in stated), *(STATES[note.kind] for note in notes.values())}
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
    if not SOLD_OUT_CLASSES.isdisjoint(classes):
        yield Candidate("OutOfStock", "class", weigh(WEIGHTS, product_class=True))


def _stated_states(page: Page) -> Iterator[tuple[str, set[str | None]]]:
    # Markup often describes the first variant only, so the shop's list of them all comes first.
    of_variants = {variant.availability for variant in variants(page)}
    if len(variants(page)) > 1:
        yield "all_variants", of_variants
    yield "declared", {read_stock(offer.availability) for offer in declared_offers(page)}
    yield "only_variant", of_variants
    yield "declared_in_meta", {read_stock(page.meta.get(name)) for name in _META}


@per_page
def _enabled_buy_controls(page: Page) -> list[Candidate[str]]:
    controls = (control for control in buy_controls(page) if not is_disabled(control))
    return [Candidate("InStock", "control", weigh(WEIGHTS, buy_control=True), control) for control in controls]


def _sold_out_controls(page: Page) -> Iterator[Candidate[str]]:
    """A disabled input or a picture in the button's place. Their labels are no part of the page's text."""
    focus = focus_of(page)
    for node in page.tagged("input", "img"):
        if node.tag == "img":
            label = node.get("alt", "")
            says_so = 0 < len(label) <= MAX_EXTRA_LENGTH and _is_just_sold_out(label)
        else:
            is_button = node.get(b"type") in ("submit", "button")
            says_so = is_button and is_disabled(node) and read_stock(node.get("value")) == "OutOfStock"
        if says_so and not focus.is_elsewhere(node) and "hidden" not in focus.hints(node):
            evidence = weigh(WEIGHTS, stock_note=True, on_the_button=True, nothing_to_press=True)
            yield Candidate("OutOfStock", "control", evidence, node)


def _is_just_sold_out(label: str) -> bool:
    """A listed phrase and no more, since a picture of a product bears its name, which may mention anything."""
    return ("out", 0, len(label)) in phrases("stock_notes").find(fold(label))


def _notes(page: Page, found: dict[int, Note]) -> Iterator[Candidate[str]]:
    focus = focus_of(page)
    shown = focus.shown
    notes = {
        line: note
        for line, note in found.items()
        if "hidden" not in focus.hints(shown.nodes[line]) and not focus.is_elsewhere(shown.nodes[line])
    }
    can_press = can_buy(page)
    several = len(variants(page)) > 1 and any(variant.availability == "InStock" for variant in variants(page))
    for line, note in notes.items():
        node, state = shown.nodes[line], STATES[note.kind]
        out, wordy = state == "OutOfStock", note.extra > MAX_EXTRA_LENGTH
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


def _is_on_button(node: Node) -> bool:
    return any(part.tag == "button" for part in lineage(node, 3))


def _is_on_choice(page: Page, node: Node) -> bool:
    focus = focus_of(page)
    labels = any(part.tag == "label" for part in lineage(node, 3))
    return labels or "choice" in focus.hints(node) or "variant" in focus.close_hints(node)
