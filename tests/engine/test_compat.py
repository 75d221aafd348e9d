"""A library that has renamed one of its private names is met with one sentence, before any request."""

import inspect
import os
import re
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest
from scrapy.settings import Settings

from navspider.addon import Addon
from navspider.engine import compat
from navspider.errors import UserError
from tests.support.crawling import crawl
from tests.support.fetching import ROOT
from tests.support.server import serving

LIBRARIES = {"scrapy": "scrapy", "twisted": "twisted", "scrapy_playwright": "scrapy-playwright"}


def names_in(*tables):
    return [(owner, name) for table in tables for owner, names in table.items() for name in names]


def assert_refused(owner, name):
    library = LIBRARIES[owner.partition(".")[0]]
    with pytest.raises(UserError, match=re.escape(f".{name}, which {library} {version(library)} does not have")):
        compat.check_libraries()


@pytest.mark.parametrize(("owner", "name"), names_in(compat.DEFINED, compat.DEFINED_IN_SLOW_MODULES))
def test_a_removed_name_is_reported_with_its_library_and_version(monkeypatch, owner, name):
    found = resolve_name(owner)
    if owner == "twisted.web.http":  # a proxy, for its deprecated names
        monkeypatch.delitem(found.parseContentRange.__globals__, name)
    for holder in getattr(found, "__mro__", [found]):
        if name in vars(holder):
            monkeypatch.delattr(holder, name)
    assert_refused(owner, name)


@pytest.mark.parametrize(("owner", "name"), names_in(compat.USED))
def test_a_name_that_its_class_no_longer_uses_is_reported(monkeypatch, owner, name):
    """A method may stay behind as a deprecated alias, which nothing calls."""

    def renamed(names):
        return tuple(f"{name}_v2" if one == name else one for one in names)

    for method in map(inspect.unwrap, filter(inspect.isfunction, vars(resolve_name(owner)).values())):
        code = method.__code__
        monkeypatch.setattr(
            method, "__code__", code.replace(co_names=renamed(code.co_names), co_consts=renamed(code.co_consts))
        )
    assert_refused(owner, name)


@pytest.mark.parametrize(("owner", "name"), names_in(compat.DEFINED_IN_SLOW_MODULES))
def test_a_renamed_method_of_a_slow_module_is_found_without_importing_it(monkeypatch, tmp_path, owner, name):
    module = owner.partition(":")[0]
    source = Path(find_spec(module).origin).read_text(encoding="utf-8")
    package, _, file = module.rpartition(".")
    (tmp_path / f"{file}.py").write_text(re.sub(rf"\b{name}\b", f"{name}_v2", source), encoding="utf-8")
    monkeypatch.setattr(find_spec(package), "submodule_search_locations", [str(tmp_path)])
    monkeypatch.delitem(sys.modules, module, raising=False)
    assert_refused(owner, name)
    assert module not in sys.modules


def test_the_addon_checks_too(monkeypatch):
    monkeypatch.delattr("scrapy.core.downloader.Downloader._download")
    with pytest.raises(UserError, match=r"Downloader\._download, which scrapy"):
        Addon().update_settings(Settings())


def test_a_crawl_that_could_not_check_its_lease_ends_with_the_sentence_and_sends_nothing(tmp_path):
    rename = "from scrapy.core.downloader import Downloader as D; D._transfer = D._download; del D._download"
    (tmp_path / "sitecustomize.py").write_text(rename)
    with serving(lambda _: "") as server:
        crawled = crawl(tmp_path, env={"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}, start=server.url)
    assert (crawled.status, server.hits) == (1, [])
    (line,) = crawled.log.splitlines()
    assert f"Downloader._download, which scrapy {version('scrapy')} does not have" in line
