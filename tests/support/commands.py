"""Runs the navspider command as users do: in a process of its own."""

import subprocess
import sys

from tests.support.crawling import UNPACED, environment

NAVSPIDER = [sys.executable, "-m", "navspider"]
QUICKLY = [f"--set={name}={value}" for name, value in UNPACED.items()]


def user_environment(**extra):
    """Outside the checkout, nothing names the project's settings."""
    return {name: value for name, value in environment(**extra).items() if name != "SCRAPY_SETTINGS_MODULE"}


def navspider(folder, *words, **variables):
    words = [*NAVSPIDER, *map(str, words)]
    return subprocess.run(
        words, cwd=folder, env=user_environment(**variables), capture_output=True, text=True, timeout=300
    )
