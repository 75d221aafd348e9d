"""Imports point one way, and only the glue knows Scrapy."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "navspider"
GLUE = {"__init__", "__main__", "addon", "settings", "cli", "lab", "report"}
GLUE |= {"spiders", "middlewares", "pipelines", "engine", "browser"}
# Each may import from its own layer and from those after it.
LAYERS = [GLUE, {"runs.job"}, {"runs"}, {"kinds", "navigate", "traps"}, {"store"}, {"page"}]
FOR_ANYBODY = ("options", "items", "errors", "perceptron", "model_files", "words", "models")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which this test cannot follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Pairs of a module's name within the package and a full name that it imports."""
    return [
        (".".join(path.relative_to(PACKAGE).with_suffix("").parts), name)
        for path in PACKAGE.rglob("*.py")
        for name in imports_of(path)
    ]


def within(name, prefixes):
    return any(f"{name}.".startswith(f"{prefix}.") for prefix in prefixes)


def layer_of(name):
    """What is for anybody counts as the lowest layer."""
    if within(name, FOR_ANYBODY):
        return len(LAYERS) - 1
    return next((number for number, layer in enumerate(LAYERS) if within(name, layer)), None)


def test_every_module_has_its_layer(imports):
    assert len(imports) > 100
    assert {module for module, _ in imports if layer_of(module) is None} == set()


def test_no_module_imports_from_a_layer_above_its_own(imports):
    ours = [(module, name.removeprefix("navspider.")) for module, name in imports if name.startswith("navspider.")]
    upward = [
        (module, name)
        for module, name in ours
        # Arguments are checked against what they name: the kinds of target and the records' fields.
        if (layer_of(name) or 0) < (layer_of("runs") if within(module, ["options"]) else layer_of(module))
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("libraries", "importers"), [(["scrapy", "twisted"], GLUE), (["torch", "transformers"], ["lab"])]
)
def test_a_library_is_known_only_where_it_belongs(imports, libraries, importers):
    assert [
        (module, name) for module, name in imports if within(name, libraries) and not within(module, importers)
    ] == []
