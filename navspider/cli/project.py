"""Finds the Scrapy settings wherever a command is typed, and declares the options that commands share."""

import argparse
import os
from typing import TYPE_CHECKING

from navspider.errors import UserError

if TYPE_CHECKING:
    from scrapy.settings import Settings

SETTINGS_VARIABLE = "SCRAPY_SETTINGS_MODULE"


def settings_module() -> str:
    """Ours, unless the user has named another. The scrapy.cfg of some other project nearby is not asked."""
    os.environ[SETTINGS_VARIABLE] = os.environ.get(SETTINGS_VARIABLE) or "navspider.settings"
    return os.environ[SETTINGS_VARIABLE]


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

    module = settings_module()
    try:
        settings = get_project_settings()
    except ModuleNotFoundError as error:
        raise UserError(f"{SETTINGS_VARIABLE} names {module}, which cannot be imported: {error}.") from error
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"-s takes NAME=VALUE, not {assignment!r}.")
        settings.set(name, value, priority="cmdline")
    if check:
        check_settings(settings)
    return settings
