import json
import subprocess

import pytest

from tests.support.commands import NAVSPIDER, QUICKLY, navspider, user_environment
from tests.support.server import Answer, serving
from tests.support.shop import Shop


def with_own_settings(folder, *words):
    """Like the installed command, and unlike `python -m`, it leaves the current folder out of the module path."""
    variables = user_environment(PYTHONSAFEPATH="1") | {"SCRAPY_SETTINGS_MODULE": "mine.settings"}
    return subprocess.run([*NAVSPIDER, *words], cwd=folder, env=variables, capture_output=True, text=True)


def write_settings(folder, text):
    (folder / "mine").mkdir()
    (folder / "mine/settings.py").write_text(text)


@pytest.mark.parametrize("below", ["", "jobs"])
def test_every_command_finds_the_settings_in_the_users_folder(tmp_path, below):
    write_settings(tmp_path, "from navspider.settings import *\nNAVSPIDER_STORE = 'mine.db'")
    (folder := tmp_path / below).mkdir(exist_ok=True)
    if below:
        (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = mine.settings\n")
    with serving(Shop(3)) as server:
        assert with_own_settings(folder, "crawl", server.url, *QUICKLY).returncode == 0
        assert with_own_settings(folder, "inspect", server.url, *QUICKLY).returncode == 0
    assert (folder / "mine.db").exists()
    assert len(with_own_settings(folder, "export").stdout.splitlines()) == 3
    assert len(json.loads(with_own_settings(folder, "report", "--json").stdout)["sites"]) == 1


@pytest.mark.parametrize(("text", "said"), [("DELAY = = 2", "SyntaxError"), ("import lost_module", "lost_module")])
def test_settings_that_cannot_be_imported_get_one_sentence(tmp_path, text, said):
    write_settings(tmp_path, text)
    done = with_own_settings(tmp_path, "export")
    assert (done.returncode, done.stderr.count("\n"), said in done.stderr) == (2, 1, True)


def test_an_entry_that_matches_no_site_is_named_but_not_one_that_a_redirect_leads_to(tmp_path):
    with serving(Shop(2)) as shop, serving(lambda hit: Answer(status=301, headers={"Location": shop.url})) as old:
        start, moved = (server.url.removeprefix("http://") for server in (old, shop))
        sites = json.dumps({moved: {"delay": 0}, "127.0.0.1:1": {"delay": 0}})
        done = navspider(tmp_path, "crawl", old.url, "-s", f"NAVSPIDER_SITES={sites}", *QUICKLY)
    (warning,) = [line for line in done.stderr.splitlines() if "NAVSPIDER_SITES" in line]
    assert (done.returncode, "for 127.0.0.1:1, " in warning, f"the nearest is {start}." in warning) == (0, True, True)
