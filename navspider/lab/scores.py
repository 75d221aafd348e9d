"""The result of an evaluation, as the rows of a table."""

from typing import NamedTuple


class Scores(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def share(part: float, whole: float) -> str:
    return f"{part / whole:.3f}" if whole else "-"


def precision_recall_f1(right: int, found: int, labelled: int) -> list[str]:
    return [share(right, found), share(right, labelled), share(2 * right, found + labelled)]
