"""What a short text in a shop says, in languages and wordings that no list has."""

from functools import lru_cache
from typing import NamedTuple

STOCK = ("in", "out", "notify", "pre", "back")
PRICE_LABELS = ("price", "former", "regular", "conditional", "instalment", "unit", "shipping", "saving", "net", "gross")
KINDS = ("none", *STOCK, "buy", *PRICE_LABELS)
# An empty field beats a wrong one: less sure than this, the model says nothing.
SURE = 0.9
# It has learned from notes and labels, not from sentences.
MAX_LENGTH = 70


class Guess(NamedTuple):
    kind: str
    probability: float

    def if_sure(self, sure: float = SURE) -> str | None:
        return self.kind if self.probability >= sure else None


def meaning_of(text: str, sure: float = SURE) -> str | None:
    """One of the `KINDS`, or None if the model is not sure or the text is no short phrase."""
    return _guess(text).if_sure(sure) if len(text) <= MAX_LENGTH else None


# A site says the same few things on all its pages, or the same but for the numbers.
@lru_cache(maxsize=20_000)
def _guess(text: str) -> Guess:
    # Imported here, so that `export` knows a product's fields without loading numpy.
    from navspider.words.phrase_model import guess_of
    from navspider.words.vectors import plain

    return guess_of(plain(text))
