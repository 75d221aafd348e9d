"""Trains the page-type model, and writes it with its card."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np

from navspider.errors import UserError
from navspider.lab import fit_page_type as method
from navspider.lab.evaluate_types import Judged, calibration_error, type_table
from navspider.lab.fit_page_type import Sample, fit_page_type, samples_of
from navspider.lab.labelled_pages import FOLDS
from navspider.lab.plain_pages import plain_pages
from navspider.lab.recording import recordings_in
from navspider.lab.typed_pages import typed_pages
from navspider.page.classifier.page_type import KINDS, MODEL
from navspider.perceptron import Network

PLAIN_PAGES = 1000
CREDITS = ("source", "licence", "labelled by")
NOT_STATED = "not stated"


def train_page_type(folders: list[Path], out: Path, leave_out: Collection[str] = ()) -> dict[int, Network]:
    """Writes `page_type.npz` and `page_type.md` into `out`, and returns the models trained without each fold.

    `leave_out` names recordings to omit.
    """
    real = samples_of(typed_pages(folders, leave_out))
    if not real:
        raise UserError(f"No page in {', '.join(map(str, folders))} is labelled with its type.")
    samples = real + samples_of(plain_pages(PLAIN_PAGES))
    out.mkdir(parents=True, exist_ok=True)
    fit_page_type(samples).save(out / f"{MODEL}.npz")
    folds = sorted({sample.fold for sample in real if sample.fold is not None})
    without = {fold: fit_page_type([sample for sample in samples if sample.fold != fold]) for fold in folds}
    (out / f"{MODEL}.md").write_text(_card(real, without, credits_in(folders)), encoding="utf-8")
    return without


def _judged(samples: list[Sample], without: dict[int, Network]) -> dict[int, list[Judged]]:
    """The labelled pages of each fold, by the model that has not seen it."""
    by_fold = {}
    for fold, network in without.items():
        if unseen := [sample for sample in samples if sample.fold == fold and sample.bare_features is not None]:
            shares = network.probabilities(np.array([sample.features for sample in unseen]))
            bare_shares = network.probabilities(np.array([sample.bare_features for sample in unseen]))
            by_fold[fold] = list(map(Judged, (sample.kind for sample in unseen), shares, bare_shares))
    return by_fold


def _card(samples: list[Sample], without: dict[int, Network], credits: dict[str, list[str]]) -> str:
    return f"""# Page-type model

Tells {", ".join(KINDS[:-1])} and {KINDS[-1]} pages apart. Written by `navspider train`.

## Figures on unseen domains

{_figures(_judged(samples, without))}

## Method

- A perceptron with {len(samples[0].features):,} inputs, the features of `navspider.page.classifier.inputs`, and one
  hidden layer: the mean of {method.MEMBERS} seeded networks of {method.TRAINING.hidden} units,
  each trained for {method.TRAINING.epochs} epochs. Half of them do without the cues counted around the headline.
- Each page is shown {method.COPIES} times, in all but one with evidence withheld at random: its structured data, URL,
  class names, link targets, wording or prices. In {method.PERTURBED_COPIES} of these its HTML is rewritten first:
  without structured data and, each by chance, with one title for all pages, without buy buttons and without prices.
- A site weighs as much as {method.SITE_WEIGHT} pages of each type at most.
- A category counts {method.CATEGORY_WEIGHT} times. No feature is a word of a page's content.

## Data

{_data(samples, credits)}

{PLAIN_PAGES} small, plain pages in nonsense words (`navspider.lab.plain_pages`) are added. They count in no figure,
and weigh {method.INVENTED_WEIGHT} of a real page each.
The licences are those of the collections; the pages remain their owners' work, and the model holds none of their text.
"""


def _figures(by_fold: dict[int, list[Judged]]) -> str:
    if not by_fold:
        return "None: cross-validation needs labelled pages, and the folders held only recordings."
    parts = [
        f"Labelled pages are split into {FOLDS} folds by registered domain, each judged by a model trained without it.",
        "Recordings are split by their software, and are left out with their fold.",
        "For the last column, JSON-LD, microdata, RDFa, Open Graph and Twitter cards are cut out of each page's HTML.",
    ]
    everything = [page for pages in by_fold.values() for page in pages]
    for title, pages in (("All folds", everything), ("Fold 0, to which nothing was tuned", by_fold.get(0))):
        if pages:
            table = type_table(title, pages)
            parts += [f"{title} (expected calibration error {calibration_error(pages):.3f}):"]
            parts += [markdown_table(table.header, table.rows)]
    return "\n\n".join(parts)


def _data(samples: list[Sample], credits: dict[str, list[str]]) -> str:
    counts = Counter((sample.source, sample.kind) for sample in samples)
    rows = [
        [name, *(str(counts[name, kind] or "") for kind in KINDS), *credits.get(name, [NOT_STATED] * len(CREDITS))]
        for name in dict.fromkeys(sample.source for sample in samples)
    ]
    return markdown_table(["Name", *KINDS, *CREDITS], rows)


def credits_in(folders: list[Path], leave_out: Collection[str] = ()) -> dict[str, list[str]]:
    """A recording's are in its `truth.json`; a file's are in its row of a table in its folder's README."""
    credits = {}
    for readme in (folder / "README.md" for folder in folders):
        text = readme.read_text(encoding="utf-8-sig", errors="replace") if readme.is_file() else ""
        columns: list[int] = []
        for cells in ([cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()):
            named = [
                column for credit in CREDITS for column, cell in enumerate(cells) if cell.lower().startswith(credit)
            ]
            if len(named) == len(CREDITS) or not cells:
                columns = named
            elif columns and len(cells) > max(columns):
                credits[cells[0]] = [cells[column] for column in columns]
    for recording in recordings_in(folders, leave_out):
        credits[recording.name] = [str(recording.truth.get(key.replace(" ", "_"), NOT_STATED)) for key in CREDITS]
    return credits


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])
