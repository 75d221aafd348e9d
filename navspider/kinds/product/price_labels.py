"""What the words beside an amount call it: the price, a former one, an instalment, and so on."""

from navspider.page.phrases import phrases


def labels_before(folded: str) -> frozenset[str]:
    """The kinds of `words/price_labels_before.txt` in the words that lead up to an amount."""
    return phrases("price_labels_before").kinds(folded)


def labels_after(folded: str) -> frozenset[str]:
    """The kinds of `words/price_labels_after.txt` with which the words after an amount begin."""
    return frozenset([found.kind for found in phrases("price_labels_after").find(folded) if found.start <= 2])
