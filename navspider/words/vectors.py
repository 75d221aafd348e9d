"""Static vectors of word pieces in about 50 languages. Texts that mean the same have similar averages."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from navspider.perceptron import Matrix

# Stored values are whole numbers; this many make 1.
SCALE = 32
_NUMBER = re.compile(r"(?!0+\b)\d+(?:[ ,]\d+)*")
_PUNCTUATION = re.compile(r"[\s!-.:-@\[-`{-~¡-¿\u2010-\u2bff\u3000-\u3004\u3008-\u3020・]+")


def plain(text: str) -> str:
    """In lower case and without punctuation but `/`. All numbers but 0 are alike, so that more texts are equal."""
    text = normalize("NFKC", text).replace("İ", "i").lower()
    return _NUMBER.sub("2", _PUNCTUATION.sub(" ", text)).strip()


@dataclass(frozen=True)
class Vectors:
    # Sorted, since a dict of them takes as long to build as the rest to load. A word's first starts with a space.
    pieces: list[str]
    table: NDArray[np.int8]

    def of_pieces(self, text: str) -> Matrix:
        """A vector for each piece of the plain text; one of zeros if none is known."""
        rows = self.rows_of(text)
        return np.divide(self.table[rows] if rows else np.zeros_like(self.table[:1]), SCALE).astype(np.float32)

    def rows_of(self, text: str) -> list[int]:
        """Splits each word into the longest pieces, from the left."""
        found = []
        for word in text.split():
            rest = f" {word}"
            while rest:
                start = rest
                while start and not start.startswith(self.pieces[row := bisect_right(self.pieces, start) - 1]):
                    start = start[: min(len(start) - 1, len(self.pieces[row]))]
                if start:
                    found.append(row)
                rest = rest[len(self.pieces[row]) if start else 1 :]
        return found

    def save(self, path: Path) -> None:
        # Not compressed: that would save little, and slow the loading.
        np.savez(path, pieces=np.frombuffer("\n".join(self.pieces).encode(), np.uint8), table=self.table)


@cache
def shipped_vectors() -> Vectors:
    with (files("navspider.models") / "word_vectors.npz").open("rb") as stream, np.load(stream) as arrays:
        return Vectors(arrays["pieces"].tobytes().decode().split("\n"), arrays["table"])
