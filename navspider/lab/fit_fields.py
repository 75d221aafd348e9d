"""Fits the weights of product fields' evidence: a softmax over each page's values, with "none" as one more."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from navspider.kinds.product.currency import CURRENCY
from navspider.kinds.product.fields import Best, ProductKind
from navspider.kinds.product.identifiers import CODE
from navspider.kinds.product.name import NAME, WEIGH_ALL
from navspider.kinds.product.price import PRICE
from navspider.kinds.product.ranker import FieldWeights, Ranker, use_weights
from navspider.kinds.product.regular_price import REGULAR_PRICE
from navspider.lab.evaluate_fields import comparable
from navspider.lab.fit import repeatable_torch
from navspider.lab.labelled_products import LabelledProduct
from navspider.lab.perturbations import without_structured_data
from navspider.page import Page

RANKERS = {
    "name": NAME,
    "price": PRICE,
    "regular_price": REGULAR_PRICE,
    "currency": CURRENCY,
    "sku": CODE,
    "gtin": CODE,
}
# The prices and codes are sought around the name, and the last two follow from the price.
STAGES = (("name",), ("price", "sku", "gtin"), ("regular_price", "currency"))
# How far, in log odds, a weight is expected to lie from its prior.
SPREAD = 1.5
# A site counts as this many pages at most.
SITE_WEIGHT = 3
INVENTED_WEIGHT = 0.3
PRICELESS_WEIGHT = 0.1
# The share of labels that are wrong, or that no evidence explains. They must not bend the weights.
NOISE = 0.02
# Evidence never changes sides. Nor does it vanish, so that its degree can be read back from a candidate.
MIN_WEIGHT = 0.1
STEPS = 300


class Choice(NamedTuple):
    """One field of one page."""

    ranker: Ranker
    candidates: list[tuple[int, dict[str, float]]]  # the number of its value, from 1, and its evidence by degree
    right: int  # 0 for none of them
    weight: float
    fold: int | None


def gather_choices(products: list[LabelledProduct]) -> list[Choice]:
    sizes = Counter(product.site for product in products)
    choices: list[Choice] = []
    for stage in STAGES:
        weights = fit_fields(choices)
        for product in products:
            weight = min(1, SITE_WEIGHT / sizes[product.site]) if product.site else INVENTED_WEIGHT
            choices += _choices(product, stage, weights, weight)
            # Markup settles most real pages. Without it they teach how to read the others.
            if product.site and "price" in stage:
                bare = product._replace(html=without_structured_data(Page(product.html, product.url)).html)
                choices += _choices(bare, ("price",), weights, weight)
    return choices


def _choices(
    product: LabelledProduct, stage: tuple[str, ...], weights: FieldWeights, weight: float
) -> Iterator[Choice]:
    page = use_weights(Page(product.html, product.url), weights)
    page.memo[WEIGH_ALL] = "name" in stage
    for field in ProductKind.fields:
        if field.name in stage and field.name in product.labels and isinstance(field.read, Best):
            ranker, numbers = RANKERS[field.name], dict[object, int]()
            used = ranker.weights(page)
            candidates = [
                (
                    numbers.setdefault(comparable(field.name, candidate.value), len(numbers) + 1),
                    {sign: share / used[sign] for sign, share in candidate.evidence.items()},
                )
                for candidate in field.read.ranking(page, None)
            ]
            label = product.labels[field.name]
            right = 0 if label is None else numbers.get(comparable(field.name, label), 0)
            # A name that is worded otherwise than its label is still better than none.
            if candidates and (right or ranker is not NAME):
                yield Choice(ranker, candidates, right, weight, product.fold)
            # Real pages nearly always have a price. Their other amounts tell what to refuse on one that has none.
            if ranker is PRICE and right and product.site and len(numbers) > 1:
                others = [candidate for candidate in candidates if candidate[0] != right]
                yield Choice(ranker, others, 0, weight * PRICELESS_WEIGHT, product.fold)


def fit_fields(choices: list[Choice]) -> FieldWeights:
    by_ranker = {ranker: [choice for choice in choices if choice.ranker is ranker] for ranker in RANKERS.values()}
    return {ranker.name: _fit(ranker.priors, own) for ranker, own in by_ranker.items() if own}


def _fit(priors: dict[str, float], choices: list[Choice]) -> dict[str, float]:
    """A value scores as its best candidate does, and "none" scores 0: just as a field is read."""
    torch = repeatable_torch()
    signs = sorted({sign for choice in choices for _, degrees in choice.candidates for sign in degrees})
    width = 1 + max(value for choice in choices for value, _ in choice.candidates)
    rows = [(row * width + value, each) for row, choice in enumerate(choices) for value, each in choice.candidates]
    places = torch.tensor([place for place, _ in rows])
    degrees = torch.tensor([[each.get(sign, 0) for sign in signs] for _, each in rows], dtype=torch.float64)
    right = torch.tensor([[choice.right] for choice in choices])
    counts = torch.tensor([choice.weight for choice in choices])
    empty = torch.full((len(choices), width), -torch.inf, dtype=torch.float64).index_fill(1, torch.tensor(0), 0)
    prior = torch.tensor([priors[sign] for sign in signs], dtype=torch.float64)
    weights = prior.clone().requires_grad_()
    optimiser = torch.optim.Adam([weights], lr=0.2)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        scores = empty.flatten().scatter_reduce(0, places, degrees @ weights, "amax").view_as(empty)
        losses = -(scores.softmax(1).gather(1, right).flatten() + NOISE).log()
        optimiser.zero_grad()
        (losses @ counts.double() + ((weights - prior) / SPREAD).square().sum() / 2).backward()
        optimiser.step()
        schedule.step()
        weights.data = (weights.data * prior.sign()).clamp(min=MIN_WEIGHT) * prior.sign()
    return {sign: round(weight, 2) for sign, weight in zip(signs, weights.tolist(), strict=True)}
