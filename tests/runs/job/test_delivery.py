"""A change reaches the user's feed at least once."""

import csv
import json
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from navspider.store import open_store
from tests.support.crawling import command, crawl, environment
from tests.support.mongod import wait_until
from tests.support.running import HASTY, Pausable, catalogue, names, stored
from tests.support.server import serving
from tests.support.shop import Shop


def start(folder, output, settings=None, **arguments):
    words = command(settings, **arguments)
    place = words.index("-O")
    words[place : place + 2] = output
    return subprocess.Popen(words, cwd=folder, env=environment(**HASTY), stderr=subprocess.DEVNULL)


def interrupt(site, how, process):
    """`process` starts the crawl, which gets the signal some checkpoints later."""
    with site.after(36) as reached:
        running = process()
        try:
            wait_until(reached, "it was to be stopped")
        finally:
            running.send_signal(how)
    running.wait(120)


def rows_in(folder, pattern):
    texts = [path.read_text() for path in folder.glob(pattern)]
    if pattern.endswith(".json"):
        return [row for text in texts for row in json.loads(text)]
    return [json.loads(line) for text in texts for line in text.splitlines()]


def reprice(shop):
    for product in shop.products.values():
        product.price = product.price.replace(".50", ".75")


@pytest.mark.parametrize(("option", "resume"), [("-O", "no"), ("-o", "no"), ("-o", "yes")])
def test_no_change_is_lost_to_a_kill(tmp_path, location, option, resume):
    shop, store = Shop(50), {"NAVSPIDER_STORE": location}
    with serving(site := Pausable(shop)) as server:
        crawl(tmp_path, store, start=server.url)
        reprice(shop)

        def night(**arguments):
            return start(tmp_path, [option, "changes.jsonl"], store, start=server.url, emit="changes", **arguments)

        interrupt(site, signal.SIGKILL, night)
        assert any(record["change"] == "changed" for record in stored(location))
        assert night(resume=resume).wait(120) == 0
        assert crawl(tmp_path, store, start=server.url, emit="changes").records == []
    rows = rows_in(tmp_path, "changes.jsonl")
    assert sorted({row["name"] for row in rows}) == catalogue(shop)
    assert all(row["previous"] == {"price": row["price"].replace(".75", ".50")} for row in rows)
    assert option == "-o" or len(rows) == 50
    with open_store(location) as opened:
        assert len(list(opened.history(rows[0]["job"]))) == 100


def test_a_worker_that_is_killed_leaves_no_change_out_of_the_fleets_feeds(tmp_path, mongo_uri):
    small, large, store = Shop(3), Shop(50), {"NAVSPIDER_STORE": mongo_uri}
    with serving(small) as first, serving(site := Pausable(large, 0.01)) as second:
        sites = {"start": f"{first.url},{second.url}"}
        crawl(tmp_path, store, **sites)
        reprice(small)
        reprice(large)

        def worker(file):
            return start(tmp_path, ["-O", file], store, emit="changes", **sites)

        interrupt(site, signal.SIGKILL, lambda: worker("killed.xml"))
        assert worker("heir.jsonl").wait(120) == 0
        assert crawl(tmp_path, store, emit="changes", **sites).records == []
    assert names(rows_in(tmp_path, "heir.jsonl")) == catalogue(small, large)


class Unreachable:
    """A feed's storage that, like S3, sends everything at the end."""

    supported_modes = frozenset({"overwrite"})

    def __init__(self, uri, feed_options=None):
        pass

    def open(self, spider):
        return Path("upload").open("wb")

    def store(self, file):
        raise ConnectionError


def test_the_changes_of_a_feed_that_failed_at_its_end_come_again_even_if_the_site_is_down(tmp_path, location):
    shop, store = Shop(6), {"NAVSPIDER_STORE": location}
    failing = store | {"FEED_STORAGES": {"remote": f"{__name__}.Unreachable"}}
    with serving(shop) as server:
        crawl(tmp_path, store, start=server.url)
        shop.products[1].price = "9.00"
        del shop.products[2]
        assert start(tmp_path, ["-O", "remote://bucket/out.jsonl"], failing, start=server.url).wait(120) == 1
    told, again = (crawl(tmp_path, store, start=server.url).records for _ in range(2))
    assert Counter(record["change"] for record in told) == {"changed": 1, "gone": 1, "unchecked": 4}
    assert [record["previous"] for record in told if record["previous"]] == [{"price": "11.50"}]
    assert Counter(record["change"] for record in again) == {"unchecked": 5}


@pytest.mark.parametrize("name", ["%(batch_id)02d.jsonl", "%(batch_time)s.jsonl", "%(batch_id)d.json"])
def test_batch_files_go_on_where_an_interrupted_run_left_them(tmp_path, name):
    shop = Shop(60)
    with serving(site := Pausable(shop, 0.01)) as server:

        def night():
            return start(tmp_path, ["-o", f"part-{name}"], {"FEED_EXPORT_BATCH_ITEM_COUNT": 20}, start=server.url)

        interrupt(site, signal.SIGINT, night)
        assert 0 < len(stored(tmp_path / "navspider.db")) < 60
        assert night().wait(120) == 0
    assert names(rows_in(tmp_path, f"part-*{Path(name).suffix}")) == catalogue(shop)


def test_a_run_that_is_resumed_into_another_file_gives_that_one_everything(tmp_path):
    shop = Shop(50)
    (tmp_path / "other.jsonl").write_text('{"name": ""}\n{"id": "cut short by a full di')
    with serving(site := Pausable(shop)) as server:
        interrupt(site, signal.SIGKILL, lambda: start(tmp_path, [], start=server.url))
        assert start(tmp_path, ["-o", "other.jsonl"], start=server.url).wait(120) == 0
    assert names(rows_in(tmp_path, "other.jsonl")) == ["", *catalogue(shop)]


def test_rows_fit_a_table_that_was_begun_before_there_was_checked_at(tmp_path):
    table = tmp_path / "out.csv"
    with serving(Shop(3)) as server:
        start(tmp_path, ["-o", "out.csv"], start=server.url).wait(120)
        header = table.read_text().splitlines()[0]
        old_header = header.partition(",checked_at")[0]
        assert old_header.endswith(",probability")
        table.write_text(old_header + "\n")
        start(tmp_path, ["-o", "out.csv"], start=server.url).wait(120)
    assert [len(row) for row in csv.reader(table.read_text().splitlines())] == [old_header.count(",") + 1] * 4
