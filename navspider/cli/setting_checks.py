"""Finds the mistakes in settings that Scrapy would ignore, or answer with a traceback."""

import logging
import sys
from collections.abc import Callable, Iterable
from difflib import get_close_matches

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from navspider import settings as own_settings
from navspider.errors import UserError
from navspider.options.arguments import ARGUMENTS
from navspider.report.text import printable

OWN = sorted({name for name in vars(own_settings) if name.startswith("NAVSPIDER_")} | {"NAVSPIDER_CHROMIUM"})
# Other packages have settings too, so an unknown name is only queried, and only if it is a slip away from Scrapy's.
TYPO_LIKENESS = 0.9


def check_settings(settings: BaseSettings) -> None:
    """Also puts the log level into the capitals that Python wants."""
    for name in map(str, settings):
        priority = settings.getpriority(name) or 0
        if priority <= SETTINGS_PRIORITIES["default"]:
            continue
        if hasattr(default_settings, name):
            _check_value(settings, name)
        elif name not in OWN:
            _check_name(name, typed=priority == SETTINGS_PRIORITIES["cmdline"])
    if isinstance(level := settings["LOG_LEVEL"], str):
        if level.upper() not in logging.getLevelNamesMapping():
            raise UserError(f"The log level must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not {level!r}.")
        settings.set("LOG_LEVEL", level.upper(), settings.getpriority("LOG_LEVEL") or 0)


def _check_value(settings: BaseSettings, name: str) -> None:
    """A text must be readable as the kind of value that the setting has by default."""
    readers: dict[type, tuple[Callable[[str], object], str]] = {
        bool: (settings.getbool, "1 or 0"),
        int: (settings.getfloat, "a number"),  # a delay's default is whole too
        float: (settings.getfloat, "a number"),
    }
    if isinstance(settings[name], str) and (reader := readers.get(type(getattr(default_settings, name)))):
        read, wanted = reader
        try:
            read(name)
        except ValueError:
            raise UserError(f"{name} must be {wanted}, not {settings[name]!r}.") from None


def _check_name(name: str, typed: bool) -> None:
    if typed and name.lower().removeprefix("navspider_") in ARGUMENTS:
        raise UserError(f"{name.lower().removeprefix('navspider_')} is an argument of the spider, not a setting.")
    if name.upper().startswith("NAVSPIDER_"):
        raise UserError(f"There is no setting {name}; did you mean {_nearest(name, OWN, 0)}?")
    if typed and (meant := _nearest(name, filter(str.isupper, vars(default_settings)), TYPO_LIKENESS)):
        print(printable(f"navspider: Scrapy has no setting {name}; did you mean {meant}?"), file=sys.stderr)


def _nearest(name: str, names: Iterable[str], likeness: float) -> str | None:
    return next(iter(get_close_matches(name.upper(), list(names), 1, likeness)), None)
