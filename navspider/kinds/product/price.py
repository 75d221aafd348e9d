"""What a guest pays for one now."""

import re
from collections.abc import Iterator
from decimal import Decimal

from navspider.kinds.product.candidates import Candidate, ranked, winner
from navspider.kinds.product.controls import buy_controls
from navspider.kinds.product.focus import focus_of, shown_amounts
from navspider.kinds.product.price_context import MAX_LABEL_LENGTH, NOT_THE_PRICE, PriceInContext, prices_in_context
from navspider.kinds.product.price_pairs import (
    MAX_REDUCTION,
    PAIR_LINES,
    adds_tax,
    between,
    is_share_of,
    is_with_tax,
    share_a_currency,
)
from navspider.kinds.product.ranker import Ranker
from navspider.kinds.product.stated_prices import embedded_price, stated_prices
from navspider.page import Page, per_page
from navspider.page.currency_signs import currencies_of
from navspider.page.shown import nearness
from navspider.page.urls import site_of

# Between the two there is at most a dash, a "now" or a percentage.
MAX_PAIR_GAP = 14
MAX_STALENESS = 3
HALF_NEAR_BUY = 10
_LIKE_A_CODE = re.compile(r"[A-Za-z]\d{1,4}|[A-Za-z]{1,2} ?\d(?:[.,]\d)?")
PRICE = Ranker(
    "price",
    settles="undisputed of_chosen_variant",
    supports="""near_title near_buy_control first_after_title marked_as_price marked_as_current called_price stated
        follows_former_price with_tax only_stated only_embedded above_members_price""",
    opposes="""unproven no_currency called_former cheaper_beside unlike_stated shown_as_other marked_as_other
        without_tax in_sentence hidden in_choice in_frame in_popup stated_one_is_shown estimated converted
        after_two_others share_of_a_dearer""",
    rules_out="""struck not_the_price of_other_variant taxed_beside among_related in_card in_lone_teaser like_a_code
        on_request""",
)


@per_page
def price_candidates(page: Page) -> list[Candidate[Decimal]]:
    stated = stated_prices(page)
    # Where the page shows no other amount than the one that it states, there is nothing to weigh.
    if len(stated.leading) == 1 and shown_amounts(page) <= {0, *stated.leading} and (own := focus_of(page).own_price):
        return [Candidate(own.amount, "text", PRICE.weigh(page, undisputed=True), own.node)]
    candidates = list(_shown_candidates(page))
    not_payable = {each.value for each in candidates if "struck" in each.evidence or "taxed_beside" in each.evidence}
    is_withheld = not winner(ranked(candidates)) and _is_on_request(page)
    candidates += [
        Candidate(
            amount,
            source,
            PRICE.weigh(
                page,
                only_stated=True,
                on_request=is_withheld,
                of_chosen_variant=source == "variant",
                shown_as_other=amount in not_payable,
            ),
        )
        for amount, source in stated.leading.items()
    ]
    if not winner(ranked(candidates)) and (amount := embedded_price(page)):
        candidates.append(Candidate(amount, "script", PRICE.weigh(page, only_embedded=True, on_request=is_withheld)))
    return ranked(candidates)


def _shown_candidates(page: Page) -> Iterator[Candidate[Decimal]]:
    focus, stated = focus_of(page), stated_prices(page)
    plain = [seen for seen in prices_in_context(page) if seen.is_plain]
    payable = [seen for seen in plain if not seen.is_former]
    first = next((seen for seen in payable if seen.price.line >= focus.line), None)
    is_variant = "variant" in stated.leading.values()
    stated_is_former = any(seen.is_former and seen.price.amount in stated.all for seen in plain)
    shown_and_stated = {seen.price.amount for seen in payable if "net" not in seen.labels} & stated.leading.keys()
    main = next((seen for seen in payable if seen.price.amount in stated.all), first)
    buy_line = next(map(focus.shown.position, buy_controls(page)), None)
    for seen in prices_in_context(page):
        price, labels = seen.price, seen.labels
        near = [other for other in prices_in_context(page) if abs(other.price.line - price.line) <= PAIR_LINES]
        beside = [other for other in near if other.is_plain and share_a_currency(seen, other)]
        dearer = [other for other in beside if price.amount < other.price.amount <= price.amount * MAX_REDUCTION]
        cheaper = [
            other
            for other in beside
            if other.price.amount < price.amount <= other.price.amount * MAX_REDUCTION
            if not other.is_former and "net" not in other.labels
            if "price" in other.labels or len(between(focus.shown, seen, other)) <= MAX_PAIR_GAP
        ]
        earlier = {other.price.amount for other in payable if focus.line <= other.price.line < price.line}
        is_for_guests = (
            seen.is_plain
            and all(other is seen for other in payable)
            and any("conditional" in other.labels and other.price.amount < price.amount for other in near)
        )
        # A class such as `price-list` may name the box of the only price, which the markup then confirms.
        is_misnamed = (
            "former" not in labels
            and price.amount in stated.all
            and all(other.price.amount == price.amount for other in prices_in_context(page) if _stands_alone(other))
        )
        # Goods that are sold by weight have no other price.
        is_by_measure = (
            labels & NOT_THE_PRICE == {"unit"}
            and not plain
            and stated.all <= {price.amount}
            and not _is_on_request(page)
        )
        evidence = PRICE.weigh(
            page,
            unproven=True,
            above_members_price=is_for_guests,
            estimated="estimate" in labels,
            converted=main is not None and not share_a_currency(seen, main),
            share_of_a_dearer=any(is_share_of(seen, other) for other in beside),
            like_a_code="price" not in seen.hints | labels
            and price.amount not in stated.all
            and _is_like_a_code(page, seen),
            near_title=focus.nearness(price.line),
            near_buy_control=0 if buy_line is None else nearness(price.line - buy_line, HALF_NEAR_BUY),
            marked_as_price=not seen.hints.isdisjoint(("price", "current")),
            marked_as_current="current" in seen.hints,
            called_price="price" in labels,
            first_after_title=first is not None and first.price.amount == price.amount,
            after_two_others=len(earlier) > 1 and price.amount not in earlier,
            stated=1 if price.amount in stated.leading else 0.7 if price.amount in stated.all else 0,
            of_chosen_variant=stated.leading.get(price.amount) == "variant",
            follows_former_price=not seen.is_former and any(other.is_former for other in dearer),
            with_tax="gross" in labels,
            no_currency=not price.symbol,
            struck="struck" in seen.region and not is_for_guests,
            called_former=seen.is_former and "struck" not in seen.region and not (is_for_guests or is_misnamed),
            cheaper_beside=bool(cheaper) and "gross" not in labels,
            not_the_price=not (labels.isdisjoint(NOT_THE_PRICE) or is_by_measure) or "basket" in seen.region,
            of_other_variant=is_variant
            and price.amount in stated.all
            and stated.leading.get(price.amount) != "variant",
            marked_as_other="other_amount" in seen.hints,
            without_tax="net" in labels,
            taxed_beside=any(is_with_tax(other, seen) for other in payable)
            or ("net" in labels and any(adds_tax(amount, price.amount) for amount in stated.leading)),
            unlike_stated=not stated_is_former and _is_unlike(price.amount, stated.all),
            stated_one_is_shown=bool(shown_and_stated) and price.amount not in stated.all and "gross" not in labels,
            in_sentence="sentence" in labels,
            hidden="hidden" in seen.region,
            in_choice="choice" in seen.region,
            among_related="related" in seen.region,
            in_frame="frame" in seen.region,
            in_popup="popup" in seen.region,
            in_card=seen.in_card,
            in_lone_teaser=not seen.in_card
            and price.amount not in stated.all
            and not 0 <= price.line - focus.line <= PAIR_LINES
            and focus.in_lone_teaser(price.node),
        )
        yield Candidate(price.amount, "text", evidence, price.node)


def _is_like_a_code(page: Page, seen: PriceInContext) -> bool:
    """`R2` and `Rp 0,2`, unless the site is in the country of that money."""
    if not _LIKE_A_CODE.fullmatch(focus_of(page).shown.text, seen.price.start, seen.price.end):
        return False
    country = site_of(page.url).partition(":")[0].rpartition(".")[2].upper()
    return not any(code.startswith(country) or code in page.html for code in currencies_of(seen.price.symbol))


@per_page
def _is_on_request(page: Page) -> bool:
    """Whether the page says so where the price would stand."""
    focus = focus_of(page)
    lines = (focus.shown.line_at(found.start) for found in focus.find("price_on_request", HALF_NEAR_BUY))
    nodes = (
        focus.shown.nodes[line]
        for line in lines
        if line >= focus.line and len(focus.shown.lines[line]) <= MAX_LABEL_LENGTH
    )
    return any("hidden" not in focus.hints(node) and not focus.is_elsewhere(node) for node in nodes)


def _is_unlike(amount: Decimal, stated: set[Decimal]) -> bool:
    """Stale markup is off by a reduction, and careless markup is in cents; a fee or an accessory is further off."""
    if not stated or amount * 100 in stated:
        return False
    return not min(stated) / MAX_STALENESS <= amount <= max(stated) * MAX_STALENESS


def _stands_alone(seen: PriceInContext) -> bool:
    """It is no option of a chooser, nor on another product's card."""
    return not (seen.in_card or "choice" in seen.region)
