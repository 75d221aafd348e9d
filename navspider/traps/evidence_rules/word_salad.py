"""Words in no order. In any language, real text repeats its pairs of words far more often than chance would."""

import numpy as np

from navspider.traps.family import Detection, Family, multiply
from navspider.traps.word_hashes import Hashes

MIN_PAGES = 10
MIN_WORDS = 1_000
# A single chain of chapters is left to the probe: its worst case is slow, and it may be a text of rare words.
MIN_NEW_LINKS_PER_PAGE = 2
# How much more often than by chance a pair of words comes again. Prose is above 1.5, and salad near 1.
MAX_ORDER = 1.15


def word_salad(family: Family) -> Detection | None:
    pages = family.latest(MIN_PAGES)
    if not multiply(pages, MIN_NEW_LINKS_PER_PAGE) or any(page.exits or page.for_sale for page in pages):
        return None
    if any(page.listing and page.items for page in pages):
        return None  # the names and dates beside a list's links are no prose
    text = np.concatenate([page.prose for page in pages])
    if len(text) < MIN_WORDS or order_in(text) > MAX_ORDER:
        return None
    return Detection("tarpit", f"{len(pages)} pages in a row were words in random order", pages, invents=True)


def order_in(text: Hashes) -> float:
    # Words that stand far apart pair up by chance. The constant keeps a few stray repeats from deciding.
    by_chance = np.mean([_repeated_pairs(text, gap) for gap in (11, 17, 23)])
    return float((_repeated_pairs(text, 1) + 20) / (by_chance + 20))


def _repeated_pairs(text: Hashes, gap: int) -> int:
    pairs = text.astype(np.uint64) << np.uint64(32) | np.roll(text, -gap)
    return len(pairs) - len(set(pairs.tolist()))
