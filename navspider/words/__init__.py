"""Word lists, kept as data: one entry a line in NAME.txt, with # for comments."""

from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> frozenset[str]:
    lines = (files(__name__) / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(entry for line in lines if (entry := line.strip()) and not entry.startswith("#"))
