"""What the words beside an amount call it: the price, a former one, an instalment, and so on."""

import logging

from navspider.page.phrases import phrases
from navspider.words.meaning import PRICE_LABELS, meaning_of

logger = logging.getLogger(__name__)

# "Free delivery" or "Pay monthly" above an amount may be complete without it; "Club price" is not.
_NEVER_COMPLETE = ("price", "former", "regular", "conditional")
_MAY_FOLLOW = ("instalment", "net", "gross")
# The listed words that a whole label belies: "non-member price", "price after discount", "club price".
_BELIED = {"regular": ("conditional", "price"), "price": ("saving",), "conditional": ("price",), "former": ("price",)}


def labels_before(folded: str, *, runs_on: bool = True) -> frozenset[str]:
    """The kinds of the words that lead up to an amount. Unless they run on into it, they stand in a neighbour."""
    listed = phrases("price_labels_before").kinds(folded)
    meant = meaning_of(folded.strip()) if len(folded) > 2 else None
    if meant is None or meant not in (PRICE_LABELS if runs_on else _NEVER_COMPLETE) or listed == {meant}:
        return listed
    logger.debug("The phrase model reads the price label %r as %r", folded, meant)
    return listed.difference(_BELIED.get(meant, ())) | {meant}


def labels_after(folded: str, *, before_amount: bool = False) -> frozenset[str]:
    """The kinds with which the words after an amount begin. Those right before another amount may be its label."""
    listed = frozenset([found.kind for found in phrases("price_labels_after").find(folded) if found.start <= 2])
    if listed or len(folded) <= 2 or (before_amount and not folded.startswith("/")):
        return listed
    meant = meaning_of(folded)
    return frozenset({meant}) if meant and meant in _MAY_FOLLOW else listed
