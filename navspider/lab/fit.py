"""Fits a multilayer perceptron with torch, repeatably."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from navspider.errors import UserError
from navspider.perceptron import Matrix, Network

BATCH = 128


@dataclass(frozen=True)
class Hyperparameters:
    hidden: int  # units of the one hidden layer
    epochs: int
    dropout: float  # of the inputs
    decay: float
    smoothing: float  # of the labels


def repeatable_torch() -> Any:
    try:
        import torch
    except ImportError as error:
        raise UserError("Training needs torch: install navspider with its 'train' extra.") from error
    torch.set_num_threads(1)  # sums in one order give the same weights every time
    return torch


def fit(rows: Matrix, labels: list[int], classes: int, weights: Matrix, how: Hyperparameters, seed: int = 0) -> Network:
    """`labels` holds each row's class, and `weights` how much the row counts."""
    torch = repeatable_torch()
    torch.manual_seed(seed)
    smoothed = np.eye(classes, dtype=np.float32)[labels] * (1 - how.smoothing) + how.smoothing / classes
    inputs, wanted, counts = (torch.from_numpy(array) for array in (rows, smoothed, weights / weights.mean()))
    layers = [torch.nn.Linear(rows.shape[1], how.hidden), torch.nn.Linear(how.hidden, classes)]
    model = torch.nn.Sequential(torch.nn.Dropout(how.dropout), layers[0], torch.nn.ReLU(), layers[1])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=how.decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=how.epochs * -(-len(rows) // BATCH))
    for _ in range(how.epochs):
        for batch in torch.randperm(len(rows)).split(BATCH):
            losses = torch.nn.functional.cross_entropy(model(inputs[batch]), wanted[batch], reduction="none")
            optimiser.zero_grad()
            (losses * counts[batch]).mean().backward()
            optimiser.step()
            schedule.step()
    return Network(
        [np.ascontiguousarray(layer.weight.detach().numpy().T) for layer in layers],
        [layer.bias.detach().numpy() for layer in layers],
    )
