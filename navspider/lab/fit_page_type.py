"""Fits the page-type model so that it does not lean on any one source of evidence."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from navspider.lab.fit import Hyperparameters, fit
from navspider.lab.perturbations import perturbed, without_structured_data
from navspider.lab.typed_pages import TypedPage
from navspider.page.classifier.inputs import ZONES, feature_names, page_features
from navspider.page.classifier.page_type import KINDS
from navspider.perceptron import Matrix, Network

# Each page is also shown without some of its evidence, as on sites that lack it: each kind with this chance.
WITHHELD = {
    r"markup\.": 0.5,
    r"url\.": 0.2,
    r"name\.": 0.15,  # generated class names
    r"link\.": 0.1,
    # A language that the word list lacks.
    r"label\.\w+\.(?!amount|number|date|clock|ordinal|currency|money|label|sentence|paragraph|measure|code)": 0.15,
    # A catalogue without prices, or prices that a script fills in.
    r"price\.|(name|label|link)\.\w+\.(amount|currency|money|price|sale|cart|buy|add|quantity|stock)$": 0.1,
}
COPIES = 6
# So many of the copies start from the page as `perturbed` rewrites it. More make categories look like blogs.
PERTURBED_COPIES = 1
# Smoothing keeps the network from growing surer than its labels, some of which are wrong.
TRAINING = Hyperparameters(hidden=32, epochs=8, dropout=0.35, decay=0.25, smoothing=0.01)
MEMBERS = 4
# Every second member is blind to these many features. It must learn from the few that describe the whole page, which
# the others neglect, and so it still judges well where the headline misleads.
AROUND_HEADLINE = rf"\w+\.({'|'.join(ZONES)}|ancestors)\."
# A site counts as at most this many pages of each type, so that none dominates.
SITE_WEIGHT = 4
# Invented pages are tidier than real ones, and would teach that every page is.
INVENTED_WEIGHT = 0.5
# Otherwise a doubtful category loses to the nine times as many other pages.
CATEGORY_WEIGHT = 1.5


@dataclass(frozen=True, slots=True)
class Sample:
    features: Matrix
    kind: str
    site: str
    fold: int | None
    source: str
    perturbed_features: Matrix
    bare_features: Matrix | None  # without structured data; only of a labelled page


def samples_of(pages: Iterable[TypedPage]) -> list[Sample]:
    return [
        Sample(
            page_features(typed.page),
            typed.kind,
            typed.site,
            typed.fold,
            typed.source,
            page_features(perturbed(typed.page)),
            None if typed.is_recorded or typed.fold is None else page_features(without_structured_data(typed.page)),
        )
        for typed in pages
    ]


@cache
def columns(pattern: str) -> NDArray[np.bool_]:
    return np.array([bool(re.match(pattern, name)) for name in feature_names()])


def fit_page_type(samples: list[Sample]) -> Network:
    return averaged([_member(samples, seed) for seed in range(MEMBERS)])


def _member(samples: list[Sample], seed: int) -> Network:
    random = np.random.default_rng(seed)
    whole, poorer = [sample.features for sample in samples], [sample.perturbed_features for sample in samples]
    rows = np.array(whole * (COPIES - PERTURBED_COPIES) + poorer * PERTURBED_COPIES)
    copies = rows[len(samples) :]
    for pattern, chance in WITHHELD.items():
        copies[np.ix_(random.random(len(copies)) < chance, columns(pattern))] = 0
    labels = [KINDS.index(sample.kind) for sample in samples] * COPIES
    seen = ~columns(AROUND_HEADLINE) if seed % 2 else columns("")
    rows, weights = np.ascontiguousarray(rows[:, seen]), np.tile(_weights(samples), COPIES)
    network = fit(rows, labels, len(KINDS), weights, TRAINING, seed)
    return replace(network, inputs=list(compress(feature_names(), seen))).reading(feature_names())


def _weights(samples: list[Sample]) -> Matrix:
    alike = Counter((sample.site, sample.kind) for sample in samples)
    weights = [
        min(1, SITE_WEIGHT / alike[sample.site, sample.kind])
        * (1 if sample.source else INVENTED_WEIGHT)
        * (CATEGORY_WEIGHT if sample.kind == "category" else 1)
        for sample in samples
    ]
    return np.array(weights, np.float32)


def averaged(members: list[Network]) -> Network:
    """One wider network whose logits are the mean of the members'."""
    inner, outer = zip(*(member.weights for member in members), strict=True)
    inner_biases, outer_biases = zip(*(member.biases for member in members), strict=True)
    share = np.float32(1 / len(members))
    biases = [np.hstack(inner_biases), np.sum(outer_biases, axis=0) * share]
    return Network([np.hstack(inner), np.vstack(outer) * share], biases, members[0].inputs)
