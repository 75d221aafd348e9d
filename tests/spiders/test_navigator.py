"""The crawl as users run it."""

import signal
import subprocess
from collections import Counter

import pytest

from navspider.items import COMMON_FIELDS
from navspider.kinds.registry import kind_named
from navspider.store import open_store
from tests.support.crawling import command, crawl, environment
from tests.support.mongod import free_port
from tests.support.running import HASTY, Pausable, catalogue, names, pages, running, stored
from tests.support.server import Answer, serving
from tests.support.shop import Product, Shop


def test_each_product_comes_once_to_the_feed_and_the_store(tmp_path, location):
    shop = Shop()
    with serving(shop) as server:
        done = crawl(tmp_path, {"NAVSPIDER_STORE": location}, start=server.url)
    assert (done.status, names(done.records)) == (0, catalogue(shop)), done.log
    assert list(done.records[0]) == [*COMMON_FIELDS, *kind_named("product").declared]
    assert sorted(done.records, key=lambda record: record["id"]) == stored(location)
    assert "navspider" in server.hits[-1].headers["User-Agent"]
    assert "WARNING" not in done.log and "Traceback" not in done.log


@pytest.mark.parametrize(
    ("settings", "arguments", "sentence"),
    [
        ({}, {"targte": "thread"}, "did you mean 'target'?"),
        ({"NAVSPIDER_STORE": "."}, {}, "cannot be used"),
        ({"NAVSPIDER_LEASE": "long"}, {}, "NAVSPIDER_LEASE must be a number"),
        ({"NAVSPIDER_SITES": {"a.example": {"fields": {"price": "p[["}}}}, {}, "p[["),
    ],
)
def test_a_mistake_gets_one_sentence_before_any_request_and_spares_the_output(tmp_path, settings, arguments, sentence):
    (tmp_path / "out.jsonl").write_text("yesterday's")
    with serving(Shop()) as server:
        words = command(settings, start=server.url, **arguments)
        done = subprocess.run(words, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert (done.returncode, server.hits, len(done.stderr.splitlines())) == (1, [], 1), done.stderr
    assert sentence in done.stderr
    assert (tmp_path / "out.jsonl").read_text() == "yesterday's"


def test_the_exit_status_is_not_zero_when_no_site_could_be_crawled(tmp_path):
    dead = f"http://127.0.0.1:{free_port()}"
    with serving(Shop(3)) as server:
        assert crawl(tmp_path, start=f"{dead},{server.url}").status == 0
    done = crawl(tmp_path, start=dead)
    assert (done.status, "Traceback" in done.log) == (1, False)


def test_a_bare_domain_without_https_is_crawled_over_http(tmp_path):
    with serving(Shop(3)) as proxy:  # it refuses CONNECT
        done = crawl(tmp_path, env={"http_proxy": proxy.url, "https_proxy": proxy.url}, start="shop.test")
    assert (done.status, [record["url"][:17] for record in done.records]) == (0, ["http://shop.test/"] * 3), done.log


def test_a_mistake_that_only_the_crawl_can_find_gets_one_sentence_too(tmp_path):
    with serving(Shop()) as server:
        done = crawl(tmp_path, examples=f"{server.url}/nowhere")
    assert (done.status, "Traceback" in done.log, "interrupted" in done.log) == (1, False, False), done.log
    assert done.log.splitlines()[-1].startswith("navspider: None of the examples")


def test_retries_count_against_the_budget(tmp_path):
    shop = Shop()
    with serving(lambda hit: Answer(status=500) if "/product/" in hit.path else shop(hit)) as server:
        crawl(tmp_path, start=server.url, max_pages=13)
    assert len(pages(server)) == 13
    assert max(Counter(pages(server)).values()) > 1


def test_a_users_selector_replaces_a_field(tmp_path):
    with serving(Shop(3)) as server:
        sites = {server.url: {"fields": {"brand": "header > a::text"}}}
        done = crawl(tmp_path, {"NAVSPIDER_SITES": sites})
    assert [record["brand"] for record in done.records] == ["Joinery Supply"] * 3


def test_a_list_of_urls_gives_one_row_per_input(tmp_path):
    with serving(Shop()) as server:
        good = [f"{server.url}/product/1", f"{server.url}/product/1#reviews", f"{server.url}/product/2"]
        bad = [f"{server.url}/product/999", f"{server.url}/category/1", "to be decided"]
        (tmp_path / "urls.csv").write_text("\n".join(["url", *good, *bad]))
        done = crawl(tmp_path, start="urls.csv", scope="urls")
    for rows in (done.records, stored(tmp_path / "navspider.db")):
        assert sorted(row["input"] for row in rows) == sorted(good + bad)
        assert {row["input"] for row in rows if row["error"]} == set(bad)
    assert "each with a row that says so: 1." in " ".join(done.log.split())


class Picky:
    """A user's pipeline, between ours."""

    def process_item(self, item):
        if item["name"].endswith("No. 2"):
            raise ValueError("a fault in a pipeline")
        return {**item, "name": item["name"].upper()}


def test_a_users_pipeline_may_change_records_and_its_faults_cost_one_record(tmp_path):
    shop = Shop(5)
    with serving(shop) as server:
        done = crawl(tmp_path, {"ITEM_PIPELINES": {f"{__name__}.Picky": 300}}, HASTY, start=server.url)
    del shop.products[2]
    assert (done.status, names(stored(tmp_path / "navspider.db"))) == (0, [name.upper() for name in catalogue(shop)])


def test_more_sites_than_may_be_open_are_crawled_in_turn(tmp_path):
    with serving(Shop(4)) as first, serving(Shop(5)) as second:
        done = crawl(tmp_path, {"CONCURRENT_REQUESTS": 4}, start=f"{first.url},{second.url}")
    assert len(done.records) == 9
    assert first.hits[-1].time < second.hits[0].time


def test_a_closespider_limit_ends_the_run(tmp_path, location):
    settings = {"CLOSESPIDER_ITEMCOUNT": 5, "CONCURRENT_REQUESTS": 4, "NAVSPIDER_STORE": location}
    with serving(Shop(60)) as first, serving(Shop()) as unreached:
        done = crawl(tmp_path, settings, start=f"{first.url},{unreached.url}")
    assert (done.status, unreached.hits) == (0, [])
    with open_store(location) as store:
        (job,) = store.jobs()
        assert store.runs(job)[0].ended_at
        assert [site.outcome.status for site in store.site_runs(job, 1)] == ["partial", "partial"]
    assert names(done.records) == names(stored(location))


def test_a_second_process_on_the_same_job_is_refused_and_another_job_is_not(tmp_path):
    store = {"NAVSPIDER_STORE": tmp_path / "shared.db"}
    site = Pausable(Shop())
    with serving(site) as server, site.after(3) as began, running(tmp_path / "1", store, start=server.url) as first:
        first.until(began, "it began")
        first.process.send_signal(signal.SIGSTOP)
        site.release()
        second = crawl(tmp_path, store, start=server.url)
        first.process.send_signal(signal.SIGCONT)
        assert (second.status, "already running" in second.log) == (1, True)
        assert len(crawl(tmp_path, store, start=server.url, job="other").records) == 30
        assert len(first.finish().records) == 30


def test_a_crawl_after_known_edits_reports_exactly_those(tmp_path, location):
    shop, store = Shop(), {"NAVSPIDER_STORE": location}
    with serving(shop) as server:
        crawl(tmp_path, store, start=server.url)
        shop.products[1].price = "99.00"
        shop.products[2].in_stock = False
        del shop.products[4]
        shop.products[31] = Product("Awl No. 31", "3.00")
        edits = crawl(tmp_path, store, start=server.url, emit="changes").records
        again = crawl(tmp_path, store, start=server.url).records
    assert {record["name"]: (record["change"], record["previous"]) for record in edits} == {
        "Plane No. 1": ("changed", {"price": "11.50"}),
        "Mallet No. 2": ("changed", {"availability": "InStock"}),
        "Rasp No. 4": ("gone", None),
        "Awl No. 31": ("new", None),
    }
    assert Counter((record["change"], record["run"]) for record in again) == {("unchanged", 3): 30}
    with open_store(location) as opened:
        assert Counter(offer["run"] for offer in opened.history(edits[0]["job"])) == {1: 30, 2: 4}
