"""Fits a multilayer perceptron with torch, repeatably."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from navspider.errors import UserError
from navspider.perceptron import Matrix, Network

BATCH = 128


def fit(
    rows: Matrix,
    labels: Matrix,
    weights: Matrix,
    *,
    hidden: Sequence[int],
    epochs: int,
    dropout: float = 0.1,
    decay: float = 0.01,
    seed: int = 0,
) -> Network:
    """`labels` holds each row's class probabilities, and `weights` how much the row counts. `dropout` is of inputs."""
    try:
        import torch
    except ImportError as error:
        raise UserError("Training needs torch: install navspider with its 'train' extra.") from error

    torch.set_num_threads(1)  # sums in one order give the same weights every time
    torch.manual_seed(seed)
    inputs, wanted, counts = (torch.from_numpy(array) for array in (rows, labels, weights / weights.mean()))
    layers = [torch.nn.Linear(*sizes) for sizes in pairwise([rows.shape[1], *hidden, labels.shape[1]])]
    steps = [step for layer in layers for step in (layer, torch.nn.ReLU())][:-1]
    model = torch.nn.Sequential(torch.nn.Dropout(dropout), *steps)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=epochs * -(-len(rows) // BATCH))
    for _ in range(epochs):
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
