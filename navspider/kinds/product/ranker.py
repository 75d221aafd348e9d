"""The weights of the evidence for a product's fields, as `navspider train` fits them."""

import json
from functools import cache

from navspider.errors import UserError
from navspider.kinds.product.candidates import weigh
from navspider.model_files import model_file
from navspider.page import Page

MODEL = "fields"
# In log odds, where fitting starts from. Evidence that a model has no weight for keeps its prior.
PRIORS = {"settles": 5.0, "supports": 1.5, "opposes": -2.0, "rules_out": -8.0}

FieldWeights = dict[str, dict[str, float]]  # by ranker and evidence


class Ranker:
    """Declares a field's evidence by what it does to a candidate: `Ranker("price", opposes="hidden in_sentence")`."""

    def __init__(self, name: str, **evidence: str) -> None:
        self.name = name
        self.priors = {sign: PRIORS[effect] for effect, signs in evidence.items() for sign in signs.split()}
        self._shipped: dict[str, float] = {}

    def weights(self, page: Page) -> dict[str, float]:
        if (own := page.memo.get(Ranker)) is not None:
            return {**self.priors, **own.get(self.name, {})}
        self._shipped = self._shipped or self.priors | read_weights().get(self.name, {})
        return self._shipped

    def weigh(self, page: Page, **signs: float) -> dict[str, float]:
        return weigh(self.weights(page), **signs)


def use_weights(page: Page, weights: FieldWeights) -> Page:
    """Other weights than the shipped ones, for a page whose fields have not been read yet."""
    page.memo[Ranker] = weights
    return page


def use_models(page: Page, folder: str | None) -> Page:
    return use_weights(page, read_weights(folder)) if folder else page


@cache
def read_weights(folder: str | None = None) -> FieldWeights:
    """Those in the user's folder, or the shipped ones if the folder has none."""
    source = model_file(f"{MODEL}.json", folder)
    try:
        rankers = json.loads(source.read_bytes())
        return {name: {sign: float(weight) for sign, weight in signs.items()} for name, signs in rankers.items()}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise UserError(f"{source} is not a model written by 'navspider train'.") from error
