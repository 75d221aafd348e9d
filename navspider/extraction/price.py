"""What a guest pays for one now, and what it cost before."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from navspider.extraction.controls import own_buy_controls
from navspider.extraction.evidence import Candidate, ranked, weigh, winner
from navspider.extraction.focus import ELSEWHERE, Focus, focus_of
from navspider.extraction.hints import Hints
from navspider.extraction.phrases import phrases
from navspider.extraction.prices import ShownPrice, shown_prices
from navspider.extraction.shown import ShownText, nearness
from navspider.extraction.stated_prices import embedded_price, stated_prices
from navspider.page.page import Page, per_page

# Beyond the prices closest to the title there are only other products'.
MAX_CONSIDERED = 30
# A label is a few words. More text around an amount makes it part of a sentence.
MAX_LABEL_LENGTH = 40
# An old and a new price stand within this many lines of each other.
PAIR_LINES = 5
# Reductions beyond 90 % are rarer than two unrelated amounts side by side.
MAX_REDUCTION = 10
HALF_NEAR_BUY = 10
WEIGHTS = {
    "unproven": -1.5,
    "near_title": 4.0,
    "near_buy_control": 1.5,
    "marked_as_price": 1.2,
    "marked_as_current": 0.8,
    "called_price": 0.8,
    "first_after_title": 1.2,
    "stated": 3.0,
    "of_chosen_variant": 6.0,
    "follows_former_price": 0.7,
    "with_tax": 0.7,
    "no_currency": -1.0,
    "struck": -6.0,
    "called_former": -2.5,
    "cheaper_beside": -1.5,
    "not_the_price": -4.5,
    "marked_as_other": -2.0,
    "without_tax": -1.0,
    "taxed_beside": -4.5,
    "in_sentence": -2.5,
    "hidden": -2.0,
    "in_choice": -2.5,
    "elsewhere": -3.5,
    "in_card": -4.0,
    "only_stated": 3.3,
    "only_embedded": 1.5,
}
_NOT_THE_PRICE = frozenset({"saving", "shipping", "instalment", "unit", "conditional", "total"})
_SIGNED = re.compile(r"[-+−]\s?\Z")


@dataclass(frozen=True, slots=True)
class _Sighting:
    price: ShownPrice
    labels: Hints  # kinds of the words around it
    hints: Hints  # of its closest elements
    region: Hints

    @property
    def is_struck(self) -> bool:
        return "struck" in self.hints

    @property
    def is_former(self) -> bool:
        return self.is_struck or "former" in self.labels or "former" in self.hints

    @property
    def is_plain(self) -> bool:
        """Nothing says that it is anything but a product's price."""
        return (
            self.labels.isdisjoint(_NOT_THE_PRICE | {"sentence"})
            and self.hints.isdisjoint({"other_amount"})
            and self.region.isdisjoint(ELSEWHERE | {"hidden", "choice"})
        )


@per_page
def price_candidates(page: Page) -> list[Candidate[Decimal]]:
    stated = stated_prices(page)
    candidates = list(_shown_candidates(page))
    seen = {candidate.value for candidate in candidates if "struck" in candidate.evidence}
    candidates += [
        Candidate(
            amount,
            source,
            weigh(WEIGHTS, only_stated=True, of_chosen_variant=source == "variant", struck=amount in seen and 0.2),
        )
        for amount, source in stated.leading.items()
    ]
    if not winner(ranked(candidates)) and (amount := embedded_price(page)):
        candidates.append(Candidate(amount, "script", weigh(WEIGHTS, only_embedded=True)))
    return ranked(candidates)


@per_page
def regular_price_candidates(page: Page) -> list[Candidate[Decimal]]:
    paid = winner(price_candidates(page))
    if paid is None:
        return []
    sightings, focus = _sightings(page), focus_of(page)
    places = [
        seen.price.line
        for seen in sightings
        if seen.price.amount == paid.value and not focus.is_elsewhere(seen.price.node)
    ]
    candidates = [
        Candidate(amount, "markup", {"stated": 1.5}) for amount in stated_prices(page).former.get(paid.value, ())
    ]
    for seen in sightings:
        lines_away = min((abs(seen.price.line - line) for line in places), default=PAIR_LINES * 3)
        if seen.is_plain and lines_away <= 2 * PAIR_LINES and (seen.is_former or "regular" in seen.hints):
            evidence = {"marked_as_former": 1.0 + seen.is_struck, "beside_price": nearness(lines_away, PAIR_LINES)}
            candidates.append(Candidate(seen.price.amount, "text", evidence, seen.price.node))
    return ranked(candidate for candidate in candidates if paid.value < candidate.value <= paid.value * MAX_REDUCTION)


def _shown_candidates(page: Page) -> Iterator[Candidate[Decimal]]:
    focus, stated, sightings = focus_of(page), stated_prices(page), _sightings(page)
    plain = [seen for seen in sightings if seen.is_plain and not focus.in_card(seen.price.node)]
    payable = [seen for seen in plain if not seen.is_former]
    first = next((seen for seen in payable if seen.price.line >= focus.line), None)
    buy_line = next(map(focus.shown.position, own_buy_controls(page)), None)
    for seen in sightings:
        price, labels = seen.price, seen.labels
        beside = [other for other in plain if other is not seen and abs(other.price.line - price.line) <= PAIR_LINES]
        dearer = [other for other in beside if price.amount < other.price.amount <= price.amount * MAX_REDUCTION]
        cheaper = [other for other in beside if other.price.amount < price.amount <= other.price.amount * MAX_REDUCTION]
        evidence = weigh(
            WEIGHTS,
            unproven=True,
            near_title=focus.nearness(price.line),
            near_buy_control=0 if buy_line is None else nearness(price.line - buy_line, HALF_NEAR_BUY),
            marked_as_price="price" in seen.hints,
            marked_as_current="current" in seen.hints,
            called_price="price" in labels,
            first_after_title=first is not None and first.price.amount == price.amount,
            stated=1 if price.amount in stated.leading else 0.7 if price.amount in stated.all else 0,
            of_chosen_variant=stated.leading.get(price.amount) == "variant",
            follows_former_price=not seen.is_former and any(other.is_former for other in dearer),
            with_tax="gross" in labels,
            no_currency=not price.symbol,
            struck=seen.is_struck,
            called_former=seen.is_former and not seen.is_struck,
            cheaper_beside="gross" not in labels
            and any(not other.is_former and "net" not in other.labels for other in cheaper),
            not_the_price=not labels.isdisjoint(_NOT_THE_PRICE),
            marked_as_other="other_amount" in seen.hints,
            without_tax="net" in labels,
            taxed_beside=any(_is_with_tax(other, seen) for other in payable),
            in_sentence="sentence" in labels,
            hidden="hidden" in seen.region,
            in_choice="choice" in seen.region,
            elsewhere=not seen.region.isdisjoint(ELSEWHERE),
            in_card=focus.in_card(price.node),
        )
        yield Candidate(price.amount, "text", evidence, price.node)


def _is_with_tax(gross: _Sighting, net: _Sighting) -> bool:
    """Sales taxes run from 2.5 to 27 %."""
    labelled = (
        "gross" not in net.labels and "net" not in gross.labels and ("net" in net.labels or "gross" in gross.labels)
    )
    return (
        labelled
        and abs(gross.price.line - net.price.line) <= 2 * PAIR_LINES
        and 1.02 < gross.price.amount / net.price.amount < 1.28
    )


@per_page
def _sightings(page: Page) -> list[_Sighting]:
    focus, prices = focus_of(page), shown_prices(page)
    at_title = bisect_left(prices, focus.line, key=lambda price: price.line)
    first = max(0, at_title - MAX_CONSIDERED // 3)
    return [
        _sighting(focus, prices, index)
        for index in range(first, min(len(prices), first + MAX_CONSIDERED))
        if prices[index].amount
    ]


def _sighting(focus: Focus, prices: list[ShownPrice], index: int) -> _Sighting:
    price = prices[index]
    previous_end = prices[index - 1].end if index else 0
    next_start = prices[index + 1].start if index + 1 < len(prices) else len(focus.shown.text)
    hints = focus.close_hints(price.node)
    labels = _labels(focus.shown, price, previous_end, next_start) | (hints & {"net", "gross"})
    return _Sighting(price, labels, hints, focus.hints(price.node))


def _labels(shown: ShownText, price: ShownPrice, previous_end: int, next_start: int) -> Hints:
    """What the words right before and after the amount make of it."""
    last_line = shown.line_at(price.end - 1)
    line_start, line_end = shown.offset(price.line), shown.offset(last_line + 1) - 1
    before = shown.folded[max(line_start, previous_end) : price.start]
    after = shown.folded[price.end : min(line_end, next_start)]
    labels = {"sentence"} if len(before) + len(after) > 1.5 * MAX_LABEL_LENGTH else set()
    if (
        _SIGNED.search(shown.text, max(line_start, price.start - 2), price.start)
        and len(before) <= 3
        and previous_end < line_start - 1
    ):
        labels.add("saving")
    if len(before.strip(" :(")) == 0 and price.line and _adjoins(shown, price.line - 1, price.line):
        before = shown.folded[max(shown.offset(price.line - 1), previous_end) : price.start]
        before = before if len(before) <= MAX_LABEL_LENGTH else ""
    if len(after.strip(" *)")) == 0 and _adjoins(shown, last_line, last_line + 1):
        after = shown.folded[price.end : min(shown.offset(last_line + 2), next_start)]
        # A label that ends in a colon belongs to the next amount.
        after = "" if after.rstrip().endswith(":") else after
    leading = [found.kind for found in phrases("price_labels_before").find(before[-MAX_LABEL_LENGTH:])]
    after = after.lstrip(" \n*(,")[:MAX_LABEL_LENGTH].replace("/ ", "/")
    trailing = [found.kind for found in phrases("price_labels_after").find(after) if found.start <= 2]
    return frozenset((*labels, *leading, *trailing))


def _adjoins(shown: ShownText, one: int, other: int) -> bool:
    """Whether two lines are close in the tree as well."""
    if other >= len(shown.nodes):
        return False
    ones, others = ([node, *list(node.iterancestors())[:3]] for node in (shown.nodes[one], shown.nodes[other]))
    return not set(ones).isdisjoint(others)
