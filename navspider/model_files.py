"""Finds a model's file: the user's own, or else the shipped one."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path


def model_file(name: str, folder: str | None) -> Traversable:
    own = Path(folder, name) if folder else None
    return own if own and own.exists() else _shipped() / name


def _shipped() -> Traversable:
    """A checkout uses its own models, whichever copy of the package is installed."""
    root = Path(__file__).parents[1]
    return root / "models" if (root / "models" / "page_type.npz").exists() else files("navspider.models")
