"""Guesses what a misspelt name was meant to be."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches


def suggestion(typed: str, names: Iterable[str], meant: Mapping[str, str]) -> str | None:
    """`meant` maps words that spelling alone would not lead to the right name."""
    close = get_close_matches(typed.lower().replace("-", "_"), [*names, *meant], n=1)
    return f"did you mean {meant.get(close[0], close[0])!r}?" if close else None
