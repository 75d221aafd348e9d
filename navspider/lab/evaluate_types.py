"""Measures how well page types are told apart."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from navspider.classify.page_type import KINDS, MODEL
from navspider.errors import UserError
from navspider.lab.fit_page_type import MARKUP, Sample, columns, samples_of
from navspider.lab.table import Table
from navspider.lab.typed_pages import labelled_typed_pages
from navspider.network import Matrix, Network, load_network

CALIBRATION_BINS = 10


class Judged(NamedTuple):
    """A page's true type, and the probabilities that it got as it is and without its structured data."""

    kind: str
    shares: Matrix
    bare_shares: Matrix


def evaluate_types(folders: list[Path], models: str | None = None) -> Table:
    """On the folders' labelled pages. Pages that the model was trained on flatter it: its card has unseen ones."""
    samples = samples_of(labelled_typed_pages(folders))
    if not samples:
        raise UserError(f"No page in {', '.join(map(str, folders))} has a 'page_type' to compare with.")
    network = load_network(MODEL, len(samples[0].features), models)
    return type_table(
        f"Page types, on {len(samples):,} labelled pages (any that the model was trained on flatter it)",
        judged(network, samples),
    )


def judged(network: Network, samples: list[Sample]) -> list[Judged]:
    rows = np.array([sample.features for sample in samples])
    shares, bare_shares = network.probabilities(rows), network.probabilities(rows * ~columns(MARKUP))
    return [Judged(sample.kind, *both) for sample, *both in zip(samples, shares, bare_shares, strict=True)]


def type_table(title: str, pages: list[Judged]) -> Table:
    truth = np.array([KINDS.index(page.kind) for page in pages])
    said = np.array([page.shares.argmax() for page in pages])
    said_bare = np.array([page.bare_shares.argmax() for page in pages])
    rows = []
    for number, kind in enumerate(KINDS):
        real, found, found_bare = truth == number, said == number, said_bare == number
        right, right_bare = (real & found).sum(), (real & found_bare).sum()
        shares = [
            (right, found.sum()),
            (right, real.sum()),
            (2 * right, real.sum() + found.sum()),
            (2 * right_bare, real.sum() + found_bare.sum()),
        ]
        rows.append([kind, str(real.sum()), *(f"{part / whole:.3f}" if whole else "-" for part, whole in shares)])
    return Table(title, ["Type", "Pages", "Precision", "Recall", "F1", "F1 without structured data"], rows)


def calibration_error(pages: list[Judged]) -> float:
    """How far the stated probability of the chosen type is from how often it is right, on average."""
    stated = np.array([page.shares.max() for page in pages])
    right = np.array([KINDS[page.shares.argmax()] == page.kind for page in pages])
    gaps = np.bincount((stated * CALIBRATION_BINS).astype(int), weights=stated - right)
    return float(np.abs(gaps).sum() / len(pages))
