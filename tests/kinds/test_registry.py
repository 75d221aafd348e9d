import subprocess
import sys

import pytest

from navspider.errors import UserError
from navspider.kinds import Kind, Price, registry
from navspider.kinds.product.fields import ProductKind
from navspider.kinds.registry import kind_named, register_kinds, target_names
from tests.support.people import Person


@pytest.fixture(autouse=True)
def no_kinds(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})


def like(base=Person, **attributes):
    return type("Own", (base,), attributes)


@pytest.mark.parametrize("setting", [["tests.support.people.Person"], " tests.support.people:Person, ", [Person]])
def test_a_registered_kind_is_a_target(setting):
    register_kinds(setting)
    assert target_names() == ("product", "thread", "page", "person")
    assert isinstance(kind_named("person").field("fee"), Price)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("nowhere.Person", "cannot be loaded .*No module named 'nowhere'"),
        ("tests.support.people:Nobody", "cannot be loaded .*Nobody"),
        ("tests.support.people", "not a subclass"),
        ({"person": Person}, "must be a list"),
        ([Person, like()], "'person' is taken"),
        ([like(name="product")], "'product' is taken"),
        ([like(name="Team Member")], "needs a name"),
        ([like(fields="name")], "needs a list"),
        ([like(fields=["name", "url"])], "declares 'url'"),
        ([like(fields=["fee", Price("fee")])], "'fee' twice"),
        ([like(Kind, name="person")], "needs a method parse"),
        ([like(ProductKind, name="wine")], "extends a built-in kind"),
    ],
)
def test_a_wrong_kind_is_refused_with_its_cause(setting, message):
    with pytest.raises(UserError, match=message):
        register_kinds(setting)


@pytest.mark.parametrize("name", ["product", "thread", "page"])
def test_a_kinds_columns_need_no_model_and_no_other_kind(name):
    others = {f"navspider.kinds.{other}.fields" for other in target_names() if other != name}
    code = f"""import sys
from navspider.cli.export import columns
assert len(columns([{name!r}])) > 12
assert not {{"numpy", "scrapy", *{others}}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
