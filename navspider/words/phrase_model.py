"""The phrase model's weights, and how they judge a text."""

from dataclasses import dataclass, fields
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from unicodedata import normalize
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from navspider.perceptron import Matrix
from navspider.words.meaning import KINDS, Guess
from navspider.words.vectors import Vectors, shipped_vectors

NGRAM_BUCKETS = 2**14
_NO_ACCENTS = dict.fromkeys(range(0x300, 0x370))


@dataclass(frozen=True)
class PhraseModel:
    """Reads a text's word vectors, which carry over to other languages, and its letters, which know the rare words."""

    detectors: Matrix  # each fires on the piece that suits it best: a negation, a "soon", a word for stock
    ngrams: NDArray[np.float16]
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix

    def probabilities(self, text: str, vectors: Vectors) -> Matrix:
        """Of each of the `KINDS`, for a plain text."""
        pieces, buckets = vectors.of_pieces(text), ngrams_of(text)
        letters = self.ngrams[buckets].astype(np.float32).sum(axis=0) / len(buckets) ** 0.5
        inputs = np.concatenate([(pieces @ self.detectors).max(axis=0), pieces.sum(axis=0) / len(pieces), letters])
        logits = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output
        odds = np.exp(logits - logits.max())
        shares: Matrix = odds / odds.sum()
        return shares

    def guess(self, text: str, vectors: Vectors) -> Guess:
        shares = self.probabilities(text, vectors)
        best = int(shares.argmax())
        return Guess(KINDS[best], float(shares[best]))

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))


def without_accents(text: str) -> str:
    return text if text.isascii() else normalize("NFC", normalize("NFD", text).translate(_NO_ACCENTS))


def ngrams_of(text: str) -> list[int]:
    """The buckets of its runs of 3 and 6 bytes. In UTF-8 those are a syllable and a stem, or one and two ideographs."""
    padded = f" {without_accents(text)} ".encode()
    return [crc32(padded[at : at + size]) % NGRAM_BUCKETS for size in (3, 6) for at in range(len(padded) - 2)]


@lru_cache(maxsize=20_000)
def guess_of(text: str) -> Guess:
    return _shipped_model().guess(text, shipped_vectors()) if any(map(str.isalpha, text)) else Guess("none", 0)


@cache
def _shipped_model() -> PhraseModel:
    with (files("navspider.models") / "phrases.npz").open("rb") as stream, np.load(stream) as arrays:
        return PhraseModel(*(arrays[field.name] for field in fields(PhraseModel)))
