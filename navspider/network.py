"""Runs a trained multilayer perceptron with numpy."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from navspider.errors import UserError

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    """Dense layers with ReLU between them and a softmax at the end."""

    weights: list[Matrix]
    biases: list[Matrix]

    def probabilities(self, rows: Matrix) -> Matrix:
        for weights, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            rows = np.maximum(rows @ weights + bias, 0)
        logits = rows @ self.weights[-1] + self.biases[-1]
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        shares: Matrix = odds / odds.sum(axis=-1, keepdims=True)
        return shares

    def save(self, path: Path) -> None:
        arrays = {f"weights{n}": weights for n, weights in enumerate(self.weights)}
        arrays |= {f"bias{n}": bias for n, bias in enumerate(self.biases)}
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def load_network(name: str, inputs: int, folder: str | None = None) -> Network:
    """The network of that name in the user's folder, or the shipped one if the folder has none."""
    own = Path(folder, f"{name}.npz") if folder else None
    source = own if own and own.exists() else files("navspider.models") / f"{name}.npz"
    try:
        with source.open("rb") as stream, np.load(stream) as arrays:
            layers = range(len(arrays) // 2)
            network = Network([arrays[f"weights{n}"] for n in layers], [arrays[f"bias{n}"] for n in layers])
        fits = network.weights[0].shape[0] == inputs
    except (OSError, EOFError, ValueError, LookupError, BadZipFile) as error:
        raise UserError(f"{source} is not a model written by 'navspider train'.") from error
    if not fits:
        raise UserError(f"{source} was trained on other features than this version's; run 'navspider train' again.")
    return network
