"""Finds the Scrapy settings wherever a command is typed, and declares the options that commands share."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from navspider.errors import UserError

if TYPE_CHECKING:
    from scrapy.settings import Settings

SETTINGS_VARIABLE = "SCRAPY_SETTINGS_MODULE"
OWN_SETTINGS = "navspider.settings"


def settings_module() -> ModuleType:
    """Ours, unless the user has named another. The scrapy.cfg of some other project nearby is not asked."""
    name = os.environ[SETTINGS_VARIABLE] = os.environ.get(SETTINGS_VARIABLE) or OWN_SETTINGS
    if name != OWN_SETTINGS:
        # As for Scrapy, it may be in the folder of the closest scrapy.cfg. These come last, so they hide no library.
        here = Path.cwd()
        projects = [folder for folder in (here, *here.parents) if os.path.exists(folder / "scrapy.cfg")]
        sys.path += [str(folder) for folder in (*projects[:1], here) if str(folder) not in sys.path]
    try:
        return import_module(name)
    except Exception as error:  # the user's own code
        cause = error if isinstance(error, ImportError) else f"{type(error).__name__}: {error}"
        raise UserError(f"{SETTINGS_VARIABLE} names {name}, which cannot be imported: {cause}.") from error


def store_location() -> str:
    """Where a crawl would put its records. Scrapy is not imported for this."""
    return str(getattr(settings_module(), "NAVSPIDER_STORE", None) or import_module(OWN_SETTINGS).NAVSPIDER_STORE)


def add_settings_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-s",
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a Scrapy or navspider setting; may be repeated",
    )


def project_settings(assignments: list[str], *, check: bool = True) -> "Settings":
    from scrapy.utils.project import get_project_settings

    from navspider.cli.setting_checks import check_settings

    settings_module()
    settings = get_project_settings()
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"-s takes NAME=VALUE, not {assignment!r}.")
        settings.set(name, value, priority="cmdline")
    if check:
        check_settings(settings)
    return settings
