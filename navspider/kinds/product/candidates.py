"""Candidates for a field, and the named evidence that ranks them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, TypeVar

from navspider.page import Node

T = TypeVar("T")

_SCORE = attrgetter("score")


@dataclass(slots=True)
class Candidate(Generic[T]):
    value: T
    source: str
    evidence: Mapping[str, float]  # what speaks for it (positive) and against it (negative)
    node: Node | None = field(default=None, repr=False, compare=False)
    score: float = field(init=False)

    def __post_init__(self) -> None:
        self.score = sum(self.evidence.values())


def weigh(weights: Mapping[str, float], **signs: float) -> dict[str, float]:
    """The weights of the signs that are present. A sign is a truth value, or a degree from 0 to 1."""
    return {name: weights[name] * degree for name, degree in signs.items() if degree}


def ranked(candidates: Iterable[Candidate[T]]) -> list[Candidate[T]]:
    """Best first; equals keep their order."""
    return sorted(candidates, key=_SCORE, reverse=True)


def winner(ranking: list[Candidate[T]]) -> Candidate[T] | None:
    """An empty field beats a wrong one: more must speak for the best candidate than against it."""
    return ranking[0] if ranking and ranking[0].score > 0 else None


def chosen(ranking: list[Candidate[T]]) -> T | None:
    best = winner(ranking)
    return best.value if best else None
