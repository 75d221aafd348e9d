"""Stores that version 0.3.0 wrote, in format 1, of the generated shop at shop.test.

The job `finished` has three runs of 12 products: in the second, No. 1 was repriced and No. 4 went; in the third,
No. 2 was renamed. The job `killed` was killed halfway through its second run, in which all 30 products had sold out.
"""

import gzip
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from bson import json_util
from pymongo import MongoClient

from navspider.report.html_page import report_page
from navspider.report.job_health import job_health
from navspider.store import open_store
from navspider.store.interface import FORMAT
from tests.support.crawling import crawl
from tests.support.server import serving
from tests.support.shop import Shop

DUMPS = Path(__file__).with_name("format_1")


@pytest.fixture
def old_store(location):
    if location.startswith("mongodb:"):
        with MongoClient(location) as client:
            db = client.get_default_database()
            for name, dump in json_util.loads(gzip.decompress((DUMPS / "mongodb.json.gz").read_bytes())).items():
                for index in dump["indexes"]:
                    db[name].create_index([tuple(part) for part in index["key"]], unique=index["unique"])
                db[name].insert_many(dump["documents"])
            db.workers.update_many({}, {"$set": {"expires": datetime(2020, 1, 1)}})
    else:
        with closing(sqlite3.connect(location)) as db:
            db.executescript(gzip.decompress((DUMPS / "sqlite.sql.gz").read_bytes()).decode())
    return location


def contents(store):
    second_run = datetime.fromisoformat(store.runs("finished")[1].started_at)
    return {
        "records": [list(store.records(job, gone=True)) for job in store.jobs()],
        "history": [list(store.history(job)) for job in store.jobs()],
        "since": list(store.records("finished", gone=True, since=second_run)),
        "health": [job_health(store, job).as_json() for job in store.jobs()],
        "page": report_page(store, job_health(store, "finished")),
    }


def crawl_again(folder, location, shop, **arguments):
    with serving(shop) as proxy:
        settings, env = {"NAVSPIDER_STORE": location}, {"http_proxy": proxy.url}
        done = crawl(folder, settings, env, start="http://shop.test/", **arguments)
    assert done.status == 0, done.log
    return done


def test_reading_leaves_it_as_it_is_and_gives_what_the_migrated_store_gives(old_store):
    with open_store(old_store) as store:
        before = contents(store)
    with open_store(old_store) as store:
        assert store.format == 1
    open_store(old_store, write=True).close()
    with open_store(old_store) as store:
        assert (store.format, contents(store)) == (FORMAT, before)

    assert [len(records) for records in before["records"]] == [12, 30]
    assert [len(rows) for rows in before["history"]] == [14, 44]
    assert all(record["checked_at"] == record["crawled_at"] for record in before["records"][0])
    assert {record["name"]: (record["change"], record["previous"]) for record in before["since"]} == {
        "Plane No. 1": ("changed", {"price": "11.50"}),
        "Great Mallet No. 2": ("changed", {"name": "Mallet No. 2"}),
        "Rasp No. 4": ("gone", None),
    }


def test_a_finished_job_goes_on_with_its_ids_and_tells_no_change_twice(tmp_path, old_store):
    with open_store(old_store) as store:
        ids = {record["id"] for record in store.records("finished")}
    shop = Shop(12)
    shop.products[1].price, shop.products[2].name = "12.00", "Great Mallet No. 2"
    del shop.products[4]
    records = crawl_again(tmp_path, old_store, shop, job="finished").records
    assert {record["id"]: record["change"] for record in records} == dict.fromkeys(ids, "unchanged")


@pytest.mark.parametrize(("resume", "run"), [("yes", 2), ("no", 3)])
def test_a_killed_job_delivers_every_change(tmp_path, old_store, resume, run):
    shop = Shop(30)
    for product in shop.products.values():
        product.in_stock = False
    records = crawl_again(tmp_path, old_store, shop, job="killed", resume=resume, emit="changes").records
    assert Counter((one["run"], one["previous"]["availability"]) for one in records) == {(run, "InStock"): 30}
    with open_store(old_store) as store:
        assert len(list(store.history("killed"))) == 60
