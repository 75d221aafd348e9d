"""pyproject.toml declares the libraries that the package imports, and no others."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.test_imports import PACKAGE, imports_of

PROJECT = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def distribution(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def imported():
    providers = packages_distributions()
    modules = {name.partition(".")[0] for path in PACKAGE.rglob("*.py") for name in imports_of(path)}
    libraries = modules - sys.stdlib_module_names - {"navspider"}
    return {distribution(providers.get(module, [module])[0]) for module in libraries}


def declared():
    return set(map(distribution, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["train"]))


def test_every_imported_library_is_declared():
    assert imported() - declared() == set()


def test_every_declared_library_is_imported():
    assert declared() - imported() == set()
