"""Measures how well page types are told apart."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from navspider.errors import UserError
from navspider.lab.perturbations import without_structured_data
from navspider.lab.scores import Scores, precision_recall_f1
from navspider.lab.typed_pages import labelled_typed_pages
from navspider.page import Page
from navspider.page.classifier.page_type import KINDS, page_type
from navspider.perceptron import Matrix

CALIBRATION_BINS = 10


class Judged(NamedTuple):
    """A page's true type, and the probabilities that it got as it is and without its structured data."""

    kind: str
    shares: Matrix
    bare_shares: Matrix


def evaluate_types(folders: list[Path], models: str | None = None) -> Scores:
    """On the folders' labelled pages. Pages that the model was trained on flatter it: its card has unseen ones."""
    pages = [
        Judged(typed.kind, _shares(typed.page, models), _shares(without_structured_data(typed.page), models))
        for typed in labelled_typed_pages(folders)
    ]
    if not pages:
        raise UserError(f"No page in {', '.join(map(str, folders))} has a 'page_type' to compare with.")
    title = f"Page types, on {len(pages):,} labelled pages (any that the model was trained on flatter it)"
    return type_table(title, pages)


def _shares(page: Page, models: str | None) -> Matrix:
    return np.array([*page_type(page, models).probabilities.values()], np.float32)


def type_table(title: str, pages: list[Judged]) -> Scores:
    rows = []
    for number, kind in enumerate(KINDS):
        real = np.array([page.kind == kind for page in pages])
        found = np.array([page.shares.argmax() == number for page in pages])
        found_bare = np.array([page.bare_shares.argmax() == number for page in pages])
        figures, bare = (precision_recall_f1((real & one).sum(), one.sum(), real.sum()) for one in (found, found_bare))
        rows.append([kind, str(real.sum()), *figures, bare[-1]])
    return Scores(title, ["Type", "Pages", "Precision", "Recall", "F1", "F1 without structured data"], rows)


def calibration_error(pages: list[Judged]) -> float:
    """How far the stated probability of the chosen type is from how often it is right, on average."""
    stated = np.array([page.shares.max() for page in pages])
    right = np.array([KINDS[page.shares.argmax()] == page.kind for page in pages])
    gaps = np.bincount((stated * CALIBRATION_BINS).astype(int), weights=stated - right)
    return float(np.abs(gaps).sum() / len(pages))
