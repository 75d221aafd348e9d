"""Whatever stops a crawl, the same command finishes it."""

import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from navspider.lab.demo.forum import Forum
from navspider.store import open_store
from tests.support.crawling import command, crawl, environment
from tests.support.mongod import Mongod
from tests.support.running import HASTY, Pausable, catalogue, names, pages, running, stored
from tests.support.server import serving
from tests.support.shop import Shop

REPEATED_PER_KILL = 16 + 4  # the test settings' limit of unsaved replies, and those in flight


def timeless(records):
    records = [record | dict.fromkeys(("crawled_at", "checked_at", "first_seen", "probability")) for record in records]
    return sorted(records, key=lambda record: record["id"])


def test_twenty_kills_lose_and_duplicate_nothing(tmp_path, location):
    dice, store = random.Random(7), {"NAVSPIDER_STORE": location}
    with serving(site := Pausable(Shop(660, departments=4), 0.004)) as server:
        unbroken = crawl(tmp_path, start=server.url).records
        needed = len(pages(server))
        for _ in range(20):
            with (
                site.after(dice.randint(1, 28), slack=4) as reached,
                running(tmp_path, store, start=server.url) as victim,
            ):
                victim.until(reached, "it was to be killed")
                time.sleep(dice.uniform(0, 0.01))
        assert stored(location), "no checkpoint was ever written"
        done = crawl(tmp_path, store, start=server.url)
    assert len(unbroken) == 660
    assert timeless(stored(location)) == timeless(done.records) == timeless(unbroken)
    assert len(pages(server)) - 2 * needed <= 20 * REPEATED_PER_KILL


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_repeats_no_request_and_the_budget_stays_exact(tmp_path, how):
    with serving(site := Pausable(Shop(200), 0.03)) as server:
        with site.after(25) as reached, running(tmp_path, start=server.url, max_pages=150) as first:
            first.until(reached, "it was to be stopped")
            first.process.send_signal(how)
            site.release()
            assert "interrupted" in first.finish().log
        done = crawl(tmp_path, start=server.url, max_pages=150)
    assert "Resuming run 1" in done.log
    assert len(pages(server)) == len(set(pages(server))) == 150
    assert len(done.records) == sum("/product/" in path for path in pages(server))


def test_a_budget_is_not_exceeded_after_kills(tmp_path, location):
    store = {"NAVSPIDER_STORE": location}
    with serving(site := Pausable(Shop(200), 0.005)) as server:
        for _ in range(2):
            with site.after(21) as reached, running(tmp_path, store, start=server.url, max_pages=100) as victim:
                victim.until(reached, "it was to be killed")
        crawl(tmp_path, store, start=server.url, max_pages=100)
    assert 100 - 2 * (2 + 4) <= len(pages(server)) <= 100  # a kill forfeits what was reserved and not yet sent


def test_half_read_threads_survive_kills(tmp_path):
    forum = Forum()
    with serving(site := Pausable(lambda hit: forum(hit.path), 0.005)) as server:
        unbroken = crawl(tmp_path, {"NAVSPIDER_STORE": "unbroken.db"}, start=server.url, target="thread").records
        for _ in range(2):
            with site.after(20) as reached, running(tmp_path, start=server.url, target="thread") as victim:
                victim.until(reached, "it was to be killed")
        done = crawl(tmp_path, start=server.url, target="thread")
    assert max(thread["pages"] for thread in unbroken) > 1
    assert {one["id"]: one["posts"] for one in done.records} == {one["id"]: one["posts"] for one in unbroken}
    assert len(done.records) == len(unbroken)


def test_a_full_disk_stops_the_crawl_resumably(tmp_path):
    def shrink_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    shop = Shop(200)
    with serving(shop) as server:
        words, env = command(start=server.url), environment(**HASTY, PYTHONDONTWRITEBYTECODE="1")
        full = subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True, preexec_fn=shrink_the_disk)
        assert 0 < len(stored(tmp_path / "navspider.db")) < 200
        done = crawl(tmp_path, start=server.url)
    assert (full.returncode, "Traceback" in full.stderr) == (1, False), full.stderr
    assert "the same command will resume" in full.stderr
    assert names(done.records) == names(stored(tmp_path / "navspider.db")) == catalogue(shop)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_an_output_that_cannot_be_written_stops_the_crawl_resumably(tmp_path):
    shop = Shop(100)
    with serving(shop) as server:
        words = [word.replace("out.jsonl", "/dev/full:jsonl") for word in command(start=server.url)]
        full = subprocess.run(words, cwd=tmp_path, env=environment(**HASTY), capture_output=True, text=True)
        done = crawl(tmp_path, start=server.url)
    assert (full.returncode, "The output cannot be written" in full.stderr) == (1, True), full.stderr
    assert ("Resuming" in done.log, names(done.records)) == (True, catalogue(shop))


def test_a_file_that_is_appended_to_does_not_get_the_earlier_records_again(tmp_path):
    shop = Shop(100)
    with serving(site := Pausable(shop, 0.03)) as server:
        with site.after(25) as reached, running(tmp_path, start=server.url) as first:
            first.until(reached, "it was to be stopped")
            first.process.send_signal(signal.SIGINT)
            site.release()
            assert 0 < len(first.finish().records) < 100
        words = ["-o" if word == "-O" else word for word in command(start=server.url)]
        subprocess.run(words, cwd=tmp_path, env=environment(), capture_output=True, check=True)
    assert names(first.finish().records) == catalogue(shop)


def test_mongodb_may_restart_or_stay_away_without_a_record_being_lost(tmp_path, tmp_path_factory):
    shop = Shop(300)
    with Mongod(tmp_path_factory.mktemp("mongod")) as mongod, serving(site := Pausable(shop, 0.005)) as server:
        uri = mongod.uri("shop")
        with (
            site.after(50) as reached,
            running(tmp_path, {"NAVSPIDER_STORE": uri, "NAVSPIDER_STORE_PATIENCE": 0}, start=server.url) as impatient,
        ):
            impatient.until(reached, "MongoDB was to go away")
            mongod.kill()
            site.release()
            sent = len(server.hits)
            stopped = impatient.finish()
        assert (stopped.status, "cannot be reached" in stopped.log, "Traceback" in stopped.log) == (1, True, False)
        assert len(server.hits) - sent <= 2 * REPEATED_PER_KILL

        mongod.start()
        with site.after(50) as reached, running(tmp_path, {"NAVSPIDER_STORE": uri}, start=server.url) as patient:
            patient.until(reached, "MongoDB was to restart")
            mongod.kill()
            site.release()
            patient.until(lambda: "Waiting up to" in patient.log, "it missed MongoDB")
            mongod.start()
            done = patient.finish()
        assert (done.status, names(done.records), names(stored(uri))) == (0, catalogue(shop), catalogue(shop))
        with open_store(uri) as store:
            assert [run.number for run in store.runs(done.records[0]["job"])] == [1]
