"""Only engine/compat.py imports, reads, sets or overrides another library's private names."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

from navspider.engine import compat

PACKAGE = Path(__file__).parents[1] / "navspider"
COMPAT = Path(compat.__file__).resolve()
# Documented API with an underscore: of named tuples, and lxml's class of all elements.
PUBLIC = {"_replace", "_asdict", "_fields", "_make", "_Element"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in PUBLIC


def defined_in(tree):
    """Methods, class attributes and what is set on `self`."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
            names.add(node.attr)
    return set(filter(is_private, names))


def foreign_names(tree, own):
    """Private names that are imported from a library, or used as attributes and are none of `own`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                yield from filter(is_private, parts if parts[0] != "navspider" else ())
        elif isinstance(node, ast.Attribute) and is_private(node.attr) and node.attr not in own:
            if ast.unparse(node.value) not in ("self", "super()"):  # those are for `overridden_names`
                yield node.attr
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "setattr", "hasattr"):
            name = node.args[1]
            if isinstance(name, ast.Constant) and is_private(name.value) and name.value not in own:
                yield name.value


def inherited_names(cls):
    """The private names of its base classes from other libraries."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.partition(".")[0] not in ("navspider", "builtins", "typing", "abc", "enum", __name__):
            names |= set(vars(base))
            for method in filter(inspect.isfunction, vars(base).values()):
                names |= set(inspect.unwrap(method).__code__.co_names)
    return set(filter(is_private, names))


def overridden_names(tree, namespace):
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.bases:
            used = {one.attr for one in ast.walk(node) if isinstance(one, ast.Attribute)}
            yield from (defined_in(node) | used) & inherited_names(namespace()[node.name])


def private_names(path, tree):
    module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    return {*foreign_names(tree, defined_in(tree)), *overridden_names(tree, lambda: vars(import_module(module)))}


TREES = {path.resolve(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def test_no_other_file_has_a_librarys_private_name():
    found = {
        path.name: names for path, tree in TREES.items() if path != COMPAT and (names := private_names(path, tree))
    }
    assert found == {}


def test_compat_checks_every_private_name_that_it_has():
    tables = (compat.DEFINED, compat.USED, compat.DEFINED_IN_SLOW_MODULES)
    checked = {name for table in tables for names in table.values() for name in names}
    found = private_names(COMPAT, TREES[COMPAT])
    assert len(found) > 20
    assert found - checked == set()


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("from twisted.web._newclient import STATUS", "_newclient"),
        ("def wake(engine): engine._slot.nextcall.schedule()", "_slot"),
        ("def wake(engine): getattr(engine, '_slot')", "_slot"),
        ("class Mine(Downloader):\n def _download(self): pass", "_download"),
        ("class Mine(Downloader):\n def slow(self): self._delay = 1", "_delay"),
    ],
)
def test_each_way_to_touch_one_is_seen(code, name):
    tree, namespace = ast.parse(f"from scrapy.core.downloader import Downloader\n{code}"), {"__name__": __name__}
    overridden = overridden_names(tree, lambda: exec(compile(tree, "<test>", "exec"), namespace) or namespace)
    assert {*foreign_names(tree, defined_in(tree)), *overridden} == {name}
