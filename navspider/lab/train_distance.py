"""Trains the distance model, and writes it with its card."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from navspider.errors import UserError
from navspider.lab.answer_key import AnswerKey
from navspider.lab.fit import Hyperparameters, fit
from navspider.lab.labelled_pages import labelled_pages
from navspider.lab.link_samples import Samples, labelled_samples, recorded_samples
from navspider.lab.recording import recordings_in
from navspider.navigate.link_features import INPUTS
from navspider.navigate.prior import DISTANCES, MODEL, WORTHS
from navspider.perceptron import Network

# Recordings are few, so the network must not lean on any one feature, nor be sure of anything.
TRAINING = Hyperparameters(hidden=16, epochs=5, dropout=0.25, decay=0.05, smoothing=0.04)
# All labelled pages together count as this many recordings: they have many domains, but only URLs.
LABELLED_WEIGHT = 4
# Each figure of the card costs a training, so more recordings than this are left out in groups.
MAX_FOLDS = 15


def fit_distance(parts: list[Samples]) -> Network:
    distances = [distance for part in parts for distance in part.distances]
    weights = np.array([weight for part in parts for weight in part.weights], np.float32)
    return fit(np.vstack([part.rows for part in parts]), distances, len(DISTANCES), weights, TRAINING)


def train_distance(folders: list[Path], out: Path, leave_out: Collection[str] = (), target: str = "product") -> None:
    """`target` says what is wanted in recordings that have no `truth.json`."""
    by_site, sources = {}, {}
    for recording in recordings_in(folders, leave_out):
        samples = recorded_samples(recording, AnswerKey(recording, target))
        if samples and 0 in samples.distances:
            by_site[recording.name], sources[recording.name] = samples, recording.truth
    if not by_site:
        raise UserError(f"No recording in {', '.join(map(str, folders))} links to a {target} page.")
    labelled = labelled_samples(labelled_pages(folders))
    extra = [labelled] * LABELLED_WEIGHT if labelled else []
    out.mkdir(parents=True, exist_ok=True)
    fit_distance([*by_site.values(), *extra]).save(out / f"{MODEL}.npz")
    rankings, rows = _rankings(by_site, extra), []
    for name, samples in by_site.items():
        figure = f"{rankings[name]:.2f}" if rankings else "n/a"
        source, licence = (sources[name].get(key, "not stated") for key in ("source", "licence"))
        rows.append(f"| {name} | {source} | {licence} | {len(samples.distances)} | {figure} |")
    urls = len(labelled.distances) // 2 if labelled else 0
    (out / f"{MODEL}.md").write_text(_CARD.format(rows="\n".join(rows), urls=urls, inputs=INPUTS), "utf-8")


def _rankings(by_site: dict[str, Samples], extra: list[Samples]) -> dict[str, float]:
    """Each by a network that was trained without the site. Empty for a single site."""
    names, rankings = list(by_site), dict[str, float]()
    for fold in range(min(len(names), MAX_FOLDS)):
        left_out = names[fold::MAX_FOLDS]
        if others := [samples for name, samples in by_site.items() if name not in left_out]:
            network = fit_distance([*others, *extra])
            rankings |= {name: _ranking_quality(network, by_site[name]) for name in left_out}
    return rankings


def _ranking_quality(network: Network, samples: Samples) -> float:
    """Of two links at different distances, how often the nearer is ranked first."""
    worths, distances = network.probabilities(samples.rows) @ WORTHS, np.array(samples.distances)
    right = pairs = 0
    for distance in DISTANCES:
        nearer, further = worths[distances == distance], np.sort(worths[distances > distance])
        right += int(np.searchsorted(further, nearer).sum())
        pairs += len(nearer) * len(further)
    return right / (pairs or 1)


_CARD = f"""# Distance model

Estimates how many clicks a link is from the nearest new target: 0, 1, 2 or more. It orders a site's first requests;
what the crawl then learns about each group of links corrects it.

## Method

A network of {{inputs}} inputs, {TRAINING.hidden} hidden units and 4 outputs, trained with torch by `navspider train`
(seed 0, {TRAINING.epochs} epochs).
The inputs are the URL's shape, the classes of words in the URL, the anchor and its place in the DOM,
nearby images and prices, and the role of the source page. No input is a word learned from the data.
Distances come from each recording's link graph. Links in the site's frame, and other views of a listing, are not new.

## Data and figures

The URLs and page types of {{urls}} labelled pages (licences: see the page-type model's card), and these recordings.
The pages remain the work of their owners; the weights hold none of their text. "Ranking" is the share of pairs of
links at different distances that are ranked rightly by a network trained **without that site** (0.5 is chance).

| Site | Source | Licence | Rows | Ranking |
|---|---|---|---|---|
{{rows}}
"""
