"""Fits the phrase model with torch, repeatably."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from navspider.errors import UserError
from navspider.words.meaning import KINDS
from navspider.words.phrase_model import NGRAM_BUCKETS, PhraseModel, ngrams_of
from navspider.words.vectors import Vectors

DETECTORS, NGRAM_WIDTH, HIDDEN = 128, 16, 128
MAX_PIECES = 16
STEPS, BATCH = 4000, 128
# A word's translations lie around it, so noise on its vector stands in for other languages.
NOISE = 0.5
# So often the letters are withheld, as they are of no use in a language that the model has not seen.
WITHOUT_LETTERS = 0.7


class Example(NamedTuple):
    text: str  # plain
    kind: str
    language: str = ""  # unknown for the word lists and for the texts of pages
    weight: float = 1


def fit_phrases(examples: Sequence[Example], vectors: Vectors, *, use_vectors: bool = True) -> PhraseModel:
    """Without `use_vectors` it is a plain character n-gram classifier, to compare with."""
    try:
        import torch
        from torch.nn import functional
    except ImportError as error:
        raise UserError("Training needs torch: install navspider with its 'train' extra.") from error

    torch.set_num_threads(1)  # sums in one order give the same weights every time
    torch.manual_seed(0)
    own_pieces = [torch.from_numpy(vectors.of_pieces(example.text)[:MAX_PIECES]) for example in examples]
    pieces = torch.nn.utils.rnn.pad_sequence(own_pieces, batch_first=True)
    counts = torch.tensor([len(own) for own in own_pieces])
    buckets = [torch.tensor(ngrams_of(example.text)) for example in examples]
    kinds = torch.tensor([KINDS.index(example.kind) for example in examples])
    weights = torch.tensor([float(example.weight) for example in examples])

    width = pieces.shape[2]
    detectors = torch.nn.Linear(width, DETECTORS, bias=False)
    ngrams = torch.nn.Parameter(torch.zeros(NGRAM_BUCKETS, NGRAM_WIDTH))
    hidden = torch.nn.Linear(DETECTORS + width + NGRAM_WIDTH, HIDDEN)
    output = torch.nn.Linear(HIDDEN, len(KINDS), bias=False)
    layers = [*detectors.parameters(), *hidden.parameters(), *output.parameters()]
    optimiser = torch.optim.AdamW([{"params": layers}, {"params": [ngrams]}], weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [0.005, 0.03], total_steps=STEPS)
    for batch in torch.multinomial(weights, STEPS * BATCH, replacement=True).split(BATCH):
        present = (torch.arange(pieces.shape[1]) < counts[batch, None])[..., None]
        noisy = (pieces[batch] + NOISE * torch.randn(BATCH, *pieces.shape[1:])) * present * use_vectors
        fired = detectors(noisy).masked_fill(~present, -torch.inf).max(dim=1).values
        bags = [buckets[row] for row in batch.tolist()]
        sizes = torch.tensor([len(bag) for bag in bags])
        letters = functional.embedding_bag(torch.cat(bags), ngrams, sizes.cumsum(0) - sizes, mode="sum")
        shown = (torch.rand(BATCH) >= WITHOUT_LETTERS * use_vectors) / sizes.sqrt()
        inputs = torch.cat([fired, noisy.sum(dim=1) / counts[batch, None], letters * shown[:, None]], dim=1)
        logits = output(functional.dropout(hidden(functional.dropout(inputs, 0.1)).relu(), 0.2))
        optimiser.zero_grad()
        functional.cross_entropy(logits, kinds[batch], label_smoothing=0.02).backward()
        optimiser.step()
        schedule.step()

    first, second, third = (layer.weight.detach().numpy().T.copy() for layer in (detectors, hidden, output))
    second[:-NGRAM_WIDTH] *= use_vectors
    return PhraseModel(first, ngrams.detach().numpy().astype(np.float16), second, hidden.bias.detach().numpy(), third)
