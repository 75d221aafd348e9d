import csv
import json
import os
import pty
import re
import shlex
import subprocess
from contextlib import suppress

import pytest

from navspider.cli.main import COMMANDS, main
from navspider.items import COMMON_FIELDS
from navspider.kinds.registry import kind_named
from navspider.lab.demo.forum import THREADS
from navspider.lab.demo.shop import PRODUCTS
from tests.support.commands import NAVSPIDER, QUICKLY, navspider, user_environment
from tests.support.server import Answer, serving
from tests.support.shop import Shop


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as ending:
        main([command, "--help"])
    assert ending.value.code == 0
    assert capsys.readouterr().out.startswith(f"usage: navspider {command}")


def test_a_crawl_works_beside_another_project_and_imports_no_library_that_it_does_not_need(tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = another.settings\n")
    shop = Shop(12)
    shop.products[1].name = "=1+1"
    with serving(shop) as server:
        done = navspider(
            tmp_path, "crawl", "-O", "out.csv", server.url, "--job", "tools", *QUICKLY, PYTHONPROFILEIMPORTTIME="1"
        )
    assert done.returncode == 0, done.stderr
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))
    fields, newest = list(kind_named("product").declared), 5  # older columns keep their places
    assert list(rows[0]) == [*COMMON_FIELDS[:-1], *fields[:-newest], "checked_at", *fields[-newest:]]
    assert len(rows) == 12
    assert "'=1+1" in {row["name"] for row in rows}
    assert f"{server.url.removeprefix('http://')}: complete, 12 records from" in done.stderr
    assert "The records are in out.csv and navspider.db." in done.stderr

    imported = set(re.findall(r"^import time:.*\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "numpy" in imported
    assert imported.isdisjoint({"torch", "rich", "jinja2", "pymongo", "playwright", "warcio"})

    exported = navspider(tmp_path, "export", "--format", "csv").stdout
    assert sorted(csv.DictReader(exported.splitlines()), key=str) == sorted(rows, key=str)


def test_the_summary_goes_to_the_log_file_and_its_export_command_works(tmp_path):
    with serving(Shop(12)) as server:
        done = navspider(tmp_path, "crawl", server.url, "--store", "my store.db", "-s", "LOG_FILE=log", *QUICKLY)
    assert (done.returncode, done.stderr) == (0, "")
    advice = re.search(r"To get them: navspider (.*)", (tmp_path / "log").read_text())[1]
    assert navspider(tmp_path, *shlex.split(advice)).returncode == 0
    assert len((tmp_path / "records.csv").read_text(encoding="utf-8").splitlines()) == 13


def test_records_can_be_piped_and_an_error_level_silences_the_rest(tmp_path):
    with serving(Shop(12)) as server:
        done = navspider(tmp_path, "crawl", server.url, "-O", "-", "--log-level", "error", *QUICKLY)
    assert (done.returncode, done.stderr) == (0, "")
    assert len({json.loads(line)["id"] for line in done.stdout.splitlines()}) == 12


def test_a_crawl_that_finds_nothing_says_why(tmp_path):
    with serving(lambda hit: Answer("User-agent: *\nDisallow: /")) as server:
        done = navspider(tmp_path, "crawl", server.url)
    assert done.returncode == 1
    assert re.search(r": blocked, 0 records from .*\n .*robots\.txt", done.stderr)


@pytest.mark.parametrize(
    ("words", "message", "status"),
    [
        (["-O", "out.xlsx"], "Cannot tell the format", 2),
        (["-s", "DOWNLOAD_DELAY"], "NAME=VALUE", 2),
        (["-O", "file/out.csv"], "Cannot write file/out.csv", 1),
        (["-s", "DOWNLOAD_DELAY=0,5"], "DOWNLOAD_DELAY must be a number", 1),
        (["--models", "."], "holds no weights", 1),
    ],
)
def test_a_mistake_gets_one_sentence_before_any_request(tmp_path, words, message, status):
    (tmp_path / "file").touch()
    with serving(Shop()) as server:
        done = navspider(tmp_path, "crawl", server.url, *words)
    [line] = done.stderr.splitlines()
    assert message in line
    assert (done.returncode, server.hits) == (status, [])


def test_a_terminal_gets_a_live_table_and_then_the_summary(tmp_path):
    screen, terminal = pty.openpty()
    with serving(Shop(12)) as server:
        words = [*NAVSPIDER, "crawl", server.url, *QUICKLY, "-s", "DOWNLOAD_DELAY=0.15"]
        with subprocess.Popen(words, cwd=tmp_path, env=user_environment(TERM="xterm", COLUMNS="100"), stderr=terminal):
            os.close(terminal)
            shown = b""
            with suppress(OSError):  # how Linux says that the other end has closed
                while chunk := os.read(screen, 4096):
                    shown += chunk
    os.close(screen)
    assert re.search(rb"(?s)harvest.*waiting.*running.*complete, 12 records", shown)


def test_the_demo_finds_every_product_leaves_the_endless_story_and_leaves_no_file(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with serving(lambda hit: None) as proxy:
        done = navspider(tmp_path, "demo", TMPDIR=str(scratch), http_proxy=proxy.url, NAVSPIDER_STORE="mine.db")
    assert f"It found {len(PRODUCTS)} of the {len(PRODUCTS)} products." in done.stdout, done.stderr
    assert "/story/chapter/" in done.stderr
    assert "crawl https://shop.example" in done.stdout
    assert (list(tmp_path.rglob("*")), proxy.hits) == ([scratch], [])


def test_the_forum_demo_can_keep_its_records_and_a_report(tmp_path):
    done = navspider(tmp_path, "demo", "--target", "thread", "--keep", "kept", NAVSPIDER_STORE="mine.db")
    assert f"It found {THREADS} of the {THREADS} threads." in done.stdout, done.stderr
    assert len((tmp_path / "kept" / "records.jsonl").read_bytes().splitlines()) == THREADS
    assert "Site map" in (tmp_path / "kept" / "report.html").read_text(encoding="utf-8")
    assert "already holds" in navspider(tmp_path, "demo", "--keep", "kept").stderr


def test_without_a_url_the_advice_fits_the_command(tmp_path):
    assert "navspider crawl https://" in navspider(tmp_path, "crawl").stderr


def test_later_runs_append_to_one_table_and_say_what_changed(tmp_path):
    shop = Shop(4)
    with serving(shop) as server:
        words = ["crawl", server.url, "-o", "out.csv", "-a", "emit=changes", *QUICKLY]
        first, second = navspider(tmp_path, *words), navspider(tmp_path, *words)
        shop.products[1].name = "Renamed Chisel"
        third = navspider(tmp_path, *words, NAVSPIDER_STORE="navspider.db")
    assert "Changes in the output: 4 new." in first.stderr
    assert "Changes in the output: none." in second.stderr
    assert "Changes in the output: 1 changed." in third.stderr
    assert "navspider report --job" in third.stderr
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert [row["change"] for row in rows] == [*["new"] * 4, "changed"]
