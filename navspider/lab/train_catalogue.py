"""Trains the catalogue model on walks through labelled recordings, and writes it with its card."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from navspider.kinds.product.catalogue import (
    ACCEPT,
    MIN_GROUP,
    MODEL,
    Group,
    Groups,
    probabilities,
    row_of,
    template_of,
)
from navspider.lab.fit import Hyperparameters, fit
from navspider.lab.fit_page_type import averaged
from navspider.lab.recording import Recording
from navspider.lab.scores import precision_recall_f1
from navspider.lab.typed_pages import fold_by_software
from navspider.lab.walks import Step, walks_of
from navspider.page.classifier.page_type import KINDS
from navspider.perceptron import Matrix, Network
from navspider.store.state import SiteState

TRAINING = Hyperparameters(hidden=16, epochs=10, dropout=0.25, decay=0.3, smoothing=0.02)
MEMBERS = 4
# The page-type model needs no help with a page that it is so sure of.
SURE = 0.9
SURE_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class Judgements:
    """The model's inputs for the pages of one walk, and their labels."""

    site: str
    is_rewritten: bool
    fold: int
    alone: Matrix  # each page's probability by the page-type model
    labels: NDArray[np.bool_]
    group_sizes: list[int]
    inputs: Matrix  # as the walk ends: for each page, its row and that of its group's average page
    early_rows: Matrix  # as the page arrives


def train_catalogue(recordings: Iterable[Recording], page_types: Mapping[int, Network], out: Path) -> bool:
    """`page_types` are the models trained without each fold: on a new site, the shipped one is no surer than they."""
    walks = [
        judgements(recording.name, number > 0, fold, steps, page_types[fold])
        for recording in recordings
        if recording.truth.get("kind") != "forum" and (fold := fold_by_software(recording)) in page_types
        for number, steps in enumerate(walks_of(recording))
        if steps
    ]
    return write_catalogue(walks, out)


def write_catalogue(walks: list[Judgements], out: Path) -> bool:
    """False, and nothing is written, unless there are both shops and other sites to learn from, in several folds."""
    has_both = {bool(walk.labels.any()) for walk in walks if not walk.is_rewritten} == {True, False}
    if not has_both or len({walk.fold for walk in walks}) < 2:
        return False
    fit_catalogue(walks).save(out / f"{MODEL}.npz")
    (out / f"{MODEL}.md").write_text(_card(walks), encoding="utf-8")
    return True


def judgements(site: str, is_rewritten: bool, fold: int, steps: list[Step], page_type: Network) -> Judgements:
    shares = page_type.probabilities(np.array([step.features for step in steps]))
    rows = [row_of(dict(zip(KINDS, own, strict=True)), step.evidence) for own, step in zip(shares, steps, strict=True)]
    grouped = [
        (Group(template_of(step.url, step.layout), step.route), row) for step, row in zip(steps, rows, strict=True)
    ]
    groups, early = Groups(SiteState()), []
    for group, row in grouped:
        groups.add(group, row)
        early.append(groups.inputs(group, [row])[0])
    late = np.array([groups.inputs(group, [row]) for group, row in grouped])
    sizes = [groups.size(group) for group, _ in grouped]
    labels = np.array([step.is_product for step in steps])
    return Judgements(site, is_rewritten, fold, shares[:, 0], labels, sizes, late, np.array(early))


def taught(walk: Judgements, network: Network) -> Matrix:
    pages = zip(walk.inputs, walk.group_sizes, strict=True)
    return np.array([probabilities(network, inputs, size)[0] * (size >= MIN_GROUP) for inputs, size in pages])


def fit_catalogue(walks: list[Judgements]) -> Network:
    rows = np.vstack([*(walk.inputs[:, 0] for walk in walks), *(walk.early_rows for walk in walks)])
    labels = [int(label) for walk in walks for label in walk.labels] * 2
    weights = np.tile(np.concatenate([np.where(walk.alone < SURE, 1, SURE_WEIGHT) for walk in walks]), 2)
    return averaged([fit(rows, labels, 2, weights.astype(np.float32), TRAINING, seed) for seed in range(MEMBERS)])


def _card(walks: list[Judgements]) -> str:
    folds = {walk.fold for walk in walks}
    without = {fold: fit_catalogue([walk for walk in walks if walk.fold != fold]) for fold in folds}
    parts = {
        "Shops": [walk for walk in walks if walk.labels.any() and not walk.is_rewritten],
        "The same, rewritten": [walk for walk in walks if walk.labels.any() and walk.is_rewritten],
        "Sites without products": [walk for walk in walks if not walk.labels.any() and not walk.is_rewritten],
    }
    table = "\n".join(line for title, part in parts.items() if part for line in _figures(title, part, without))
    return f"""# Catalogue model

Recognises products that the page-type model misses, from the pages of the same layout and the links that lead to them.
Written by `navspider train`.

## Figures on unseen sites

Sites are split into folds by their software. Each is judged by both models trained without its fold.

| Sites | Judged by | Pages | Taken for products | Precision | Recall |
| --- | --- | --- | --- | --- | --- |
{table}

## Method

- A perceptron with {walks[0].early_rows.shape[1]} inputs: the page-type model's answer and the evidence of
  `navspider.kinds.product.catalogue_inputs`, the means of these over the page's group, and how the site leads to it.
  It is the mean of {MEMBERS} seeded networks with {TRAINING.hidden} hidden units.
- Each recording is walked breadth first. A shop is walked again without its prices, buy buttons and structured data,
  and every site once more without class names and readable URLs as well.

## Data

{", ".join(dict.fromkeys(walk.site for walk in walks))}. Their sources and licences are in the page-type model's card.
"""


def _figures(title: str, walks: list[Judgements], without: dict[int, Network]) -> Iterable[str]:
    real = np.concatenate([walk.labels for walk in walks])
    alone = np.concatenate([walk.alone for walk in walks]) >= ACCEPT
    together = np.concatenate([taught(walk, without[walk.fold]) for walk in walks]) >= ACCEPT
    for name, found in (("the page-type model", alone), ("both models", alone | together)):
        precision, recall, _ = precision_recall_f1((real & found).sum(), found.sum(), real.sum())
        yield f"| {title} | {name} | {len(real)} | {found.sum()} | {precision} | {recall} |"
