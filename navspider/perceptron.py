"""Runs a trained multilayer perceptron with numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from navspider.errors import UserError
from navspider.model_files import model_file

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    """Dense layers with ReLU between them and a softmax at the end."""

    weights: list[Matrix]
    biases: list[Matrix]
    inputs: Sequence[str] = ()  # their names, if they have any

    def probabilities(self, rows: Matrix) -> Matrix:
        for weights, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            rows = np.maximum(rows @ weights + bias, 0)
        logits = rows @ self.weights[-1] + self.biases[-1]
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        shares: Matrix = odds / odds.sum(axis=-1, keepdims=True)
        return shares

    def reading(self, inputs: Sequence[str]) -> "Network":
        """The same network for rows of these inputs. It ignores those that are new to it, and takes lost ones as 0."""
        row_of = {name: row for row, name in enumerate(self.inputs)}
        padded = np.pad(self.weights[0], ((0, 1), (0, 0)))
        return Network([padded[[row_of.get(name, -1) for name in inputs]], *self.weights[1:]], self.biases, inputs)

    def save(self, path: Path) -> None:
        arrays = {f"weights{n}": weights for n, weights in enumerate(self.weights)}
        arrays |= {f"bias{n}": bias for n, bias in enumerate(self.biases)}
        if self.inputs:
            arrays["inputs"] = np.array(self.inputs)
        # Before numpy 2.2, `allow_pickle=False` would be saved as one more array.
        np.savez_compressed(path, **arrays)  # type: ignore[arg-type]


def read_network(name: str, folder: str | None = None) -> Network:
    """The network of that name in the user's folder, or the shipped one if the folder has none."""
    source = model_file(f"{name}.npz", folder)
    try:
        with source.open("rb") as stream, np.load(stream) as arrays:
            layers = range(max(sum(name.startswith("weights") for name in arrays), 1))
            weights, biases = ([arrays[f"{part}{n}"] for n in layers] for part in ("weights", "bias"))
            return Network(weights, biases, arrays["inputs"].tolist() if "inputs" in arrays else ())
    except (OSError, EOFError, ValueError, LookupError, BadZipFile) as error:
        raise UserError(f"{source} is not a model written by 'navspider train'.") from error


@cache
def load_network(name: str, inputs: int, folder: str | None = None) -> Network:
    """Reads it once, and refuses it unless it has so many inputs."""
    network = read_network(name, folder)
    if network.weights[0].shape[:1] != (inputs,):
        source = model_file(f"{name}.npz", folder)
        raise UserError(f"{source} was trained on other features than this version's; run 'navspider train' again.")
    return network
