"""An attribute that is computed on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """`functools.cached_property` without its lock, which before Python 3.12 costs more than most values do."""

    def __init__(self, compute: Callable[[Any], T], name: str = "") -> None:
        self._compute, self._name, self.__doc__ = compute, name or compute.__name__, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = instance.__dict__[self._name] = self._compute(instance)
        return value
