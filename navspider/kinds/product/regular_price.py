"""What the product cost before."""

import re
from collections.abc import Iterator
from decimal import Decimal

from navspider.kinds.product.candidates import Candidate, ranked, winner
from navspider.kinds.product.focus import focus_of, shown_amounts
from navspider.kinds.product.price import price_candidates
from navspider.kinds.product.price_context import PriceInContext, prices_in_context
from navspider.kinds.product.price_pairs import (
    MAX_REDUCTION,
    PAIR_LINES,
    between,
    is_with_tax,
    share_a_currency,
)
from navspider.kinds.product.ranker import Ranker
from navspider.kinds.product.stated_prices import stated_prices
from navspider.page import Page, per_page
from navspider.page.shown import nearness

_PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)?\s?%")
REGULAR_PRICE = Ranker(
    "regular_price",
    supports="beside_price stated struck called_former right_before_price fits_shown_saving",
    opposes="unproven",
    rules_out="is_price_with_tax without_tax",
)


@per_page
def regular_price_candidates(page: Page) -> list[Candidate[Decimal]]:
    paid = winner(price_candidates(page))
    if paid is None:
        return []
    stated = stated_prices(page).former.get(paid.value, ())
    candidates = [Candidate(amount, "markup", REGULAR_PRICE.weigh(page, stated=True)) for amount in stated]
    if max(shown_amounts(page), default=0) > paid.value:
        candidates += _shown_regular_prices(page, paid.value)
    return ranked(candidate for candidate in candidates if paid.value < candidate.value <= paid.value * MAX_REDUCTION)


def _shown_regular_prices(page: Page, paid: Decimal) -> Iterator[Candidate[Decimal]]:
    shown = focus_of(page).shown
    places = [seen for seen in prices_in_context(page) if seen.price.amount == paid and not seen.in_card]
    dearer = [seen for seen in prices_in_context(page) if seen.price.amount > paid]
    dearer = [seen for seen in dearer if not places or any(share_a_currency(seen, place) for place in places)]
    for seen in dearer:
        lines_away = min((abs(seen.price.line - place.price.line) for place in places), default=3 * PAIR_LINES)
        fits_saving = lines_away <= PAIR_LINES and not seen.in_card and _fits_shown_saving(page, seen, paid)
        if (seen.is_plain or (fits_saving and "hidden" not in seen.region)) and lines_away <= 2 * PAIR_LINES:
            evidence = REGULAR_PRICE.weigh(
                page,
                unproven=True,
                beside_price=nearness(lines_away, PAIR_LINES),
                struck="struck" in seen.region,
                called_former=seen.is_former or "regular" in seen.hints or "regular" in seen.labels,
                right_before_price=any(
                    between(shown, seen, place) == "" for place in places if place.price.start > seen.price.start
                ),
                fits_shown_saving=fits_saving,
                without_tax="net" in seen.labels and not any("net" in place.labels for place in places),
                is_price_with_tax=not seen.is_former and any(is_with_tax(seen, place) for place in places),
            )
            yield Candidate(seen.price.amount, "text", evidence, seen.price.node)


def _fits_shown_saving(page: Page, dearer: PriceInContext, paid: Decimal) -> bool:
    """Whether a percentage or an amount nearby is the difference between the two. That needs no words."""
    shown, line, saved = focus_of(page).shown, dearer.price.line, dearer.price.amount - paid
    percentages = _PERCENTAGE.findall(shown.text, shown.offset(line - PAIR_LINES), shown.offset(line + PAIR_LINES + 1))
    if any(abs(int(percentage) - 100 * saved / dearer.price.amount) < 1 for percentage in percentages):
        return "gross" not in dearer.labels
    others = (seen for seen in prices_in_context(page) if abs(seen.price.line - line) <= 2 * PAIR_LINES)
    return any(seen.price.amount == saved and not seen.labels.isdisjoint(("saving", "change")) for seen in others)
