"""The result of an evaluation."""

from typing import NamedTuple


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def share(part: float, whole: float) -> str:
    return f"{part / whole:.3f}" if whole else "-"
