"""What a run could not confirm, from the crawl to the feed, the store and the report."""

import sqlite3
from collections import Counter
from contextlib import closing

from pymongo import MongoClient
from scrapy.exceptions import DropItem

from navspider.report.job_health import job_health
from navspider.store import open_store
from tests.support.crawling import crawl
from tests.support.running import HASTY, catalogue, names, stored
from tests.support.server import Answer, serving
from tests.support.shop import Shop


def changes(records):
    return Counter(record["change"] for record in records)


def alarms(location):
    with open_store(location) as store:
        return [alarm for site in job_health(store, store.jobs()[0]).sites for alarm in site.alarms]


def with_etags(shop):
    def site(hit):
        html = shop(hit)
        tag = f'"{hash(html)}"'
        is_same = hit.headers["If-None-Match"] == tag
        return html and Answer("" if is_same else html, 304 if is_same else 200, {"ETag": tag})

    return site


def test_a_blocked_sites_records_are_unchecked_and_are_compared_again_when_it_is_back(tmp_path, location):
    shop, store, wall = Shop(8), {"NAVSPIDER_STORE": location}, []
    with serving(lambda hit: wall[0] if wall else shop(hit)) as server:
        first = crawl(tmp_path, store, start=server.url).records
        wall.append(Answer("<h1>Forbidden</h1>", 403))
        blocked = crawl(tmp_path, store, start=server.url).records
        assert blocked == stored(location)
        assert crawl(tmp_path, store, start=server.url, emit="changes").records == []
        wall.clear()
        shop.products[1].price = "9.00"
        back = crawl(tmp_path, store, start=server.url).records
    assert blocked == sorted((one | {"change": "unchecked"} for one in first), key=lambda one: one["id"])
    assert changes(back) == {"changed": 1, "unchanged": 7}


def test_a_site_that_a_run_never_reached_is_unchecked_in_the_store(tmp_path, location):
    store = {"NAVSPIDER_STORE": location, "CONCURRENT_REQUESTS": 4}
    with serving(Shop(40)) as first, serving(Shop(3)) as second:
        sites = f"{first.url},{second.url}"
        crawl(tmp_path, store, start=sites)
        crawl(tmp_path, store | {"CLOSESPIDER_ITEMCOUNT": 2}, start=sites)
    assert changes(one for one in stored(location) if one["url"].startswith(f"{second.url}/")) == {"unchecked": 3}
    assert not any("not read" in alarm for alarm in alarms(location))


def test_hundredfold_prices_pass_on_the_second_night_even_if_the_site_then_answers_304(tmp_path):
    shop = Shop(12)

    with serving(with_etags(shop)) as server:
        crawl(tmp_path, start=server.url)
        for product in shop.products.values():
            product.price = product.price.replace(".", "")
        doubted = crawl(tmp_path, start=server.url).records
        [alarm] = alarms(tmp_path / "navspider.db")
        agreed = crawl(tmp_path, start=server.url).records
    assert "12 of 12 prices" in alarm
    assert Counter((one["change"], one["price"][-3:]) for one in doubted) == {("unchecked", ".50"): 12}
    assert Counter((one["change"], one["previous"]["price"][-3:]) for one in agreed) == {("changed", ".50"): 12}
    assert alarms(tmp_path / "navspider.db") == []


def test_each_input_of_a_list_has_one_row_and_a_failed_fetch_changes_nothing(tmp_path, location):
    shop, store, failing = Shop(4), {"NAVSPIDER_STORE": location}, []
    with serving(lambda hit: Answer(status=403) if hit.path in failing else shop(hit)) as server:

        def night(*numbers):
            start = ",".join(f"{server.url}/product/{n}" for n in numbers)
            rows = crawl(tmp_path, store, start=start, scope="urls", job="list").records
            return sorted((row["input"][-1], row["change"], row.get("price"), bool(row["error"])) for row in rows)

        night(1, 2, 3)
        failing.append("/product/1")
        del shop.products[2]
        assert night(1, 2) == [("1", "unchecked", "11.50", True), ("2", "gone", "12.50", True)]
        failing.clear()
        assert night(1, 2) == [("1", "unchanged", "11.50", False), ("2", "unchanged", None, True)]


class Taxing:
    """A user's pipeline, before ours compares. It must see each record once."""

    def process_item(self, item):
        return item | {"price": str(2 * float(item["price"]))}


class Failing:
    """A user's pipeline, after ours."""

    def process_item(self, item):
        if item["change"] == "changed":
            raise KeyError("a fault in a pipeline")
        return item


def test_a_change_that_a_pipeline_fails_on_is_found_again(tmp_path):
    shop, pipelines = Shop(5), {f"{__name__}.Taxing": 300}
    with serving(shop) as server:

        def night(more):
            return crawl(tmp_path, {"ITEM_PIPELINES": pipelines | more}, HASTY, start=server.url)

        night({})
        shop.products[1].price, shop.products[2].price = "12.00", "500.00"
        failed = night({f"{__name__}.Failing": 600})
        again = night({}).records
    assert changes(failed.records) == {"unchanged": 3, "unchecked": 2}
    assert "partial" in failed.log and "KeyError" in failed.log
    assert sorted((one["previous"]["price"], one["price"]) for one in again if one["previous"]) == [
        ("23.0", "24.0"),
        ("25.0", "1000.0"),
    ]


class OnlyInStock:
    def process_item(self, item):
        if item.get("availability") == "OutOfStock":
            raise DropItem("sold out")
        return item


def test_what_a_users_pipeline_drops_is_neither_unchecked_in_the_feed_nor_missing(tmp_path):
    shop, settings = Shop(5), {"ITEM_PIPELINES": {f"{__name__}.OnlyInStock": 300}}
    with serving(with_etags(shop)) as server:
        for sold_out in (1, 2, 2):
            shop.products[sold_out].in_stock = False
            done = crawl(tmp_path, settings, HASTY, start=server.url)
            assert (len(done.records), ": complete" in done.log) == (5 - sold_out, True), done.log


def test_a_304_for_a_record_that_is_not_stored_makes_the_site_partial(tmp_path):
    with serving(with_etags(Shop(5))) as server:
        crawl(tmp_path, start=server.url)
        with closing(sqlite3.connect(tmp_path / "navspider.db")) as db, db:
            db.execute("DELETE FROM records WHERE record LIKE '%No. 1%'")
        done = crawl(tmp_path, start=server.url)
    assert (len(done.records), ": partial" in done.log, "no record of it is stored" in done.log) == (4, True, True)


def damage_journal(location):
    if location.startswith("mongodb:"):
        with MongoClient(location) as client:
            client.get_default_database().blobs.update_many({}, {"$set": {"data": b"x\x01torn"}})
    else:
        with closing(sqlite3.connect(location)) as db, db:
            db.execute("UPDATE journal SET entry = substr(entry, 1, 50)")


def test_a_damaged_journal_costs_no_record_and_no_id(tmp_path, location):
    shop, store, prefix = Shop(8), {"NAVSPIDER_STORE": location}, ["JS"]

    def site(hit):
        return (html := shop(hit)) and html.replace("code: JS", f"code: {prefix[0]}")

    with serving(site) as server:
        first = crawl(tmp_path, store, start=server.url).records
        damage_journal(location)
        prefix[0] = "KT"  # a crawl that starts afresh now gives other ids
        del shop.products[3]
        damaged, after = (crawl(tmp_path, store, start=server.url) for _ in range(2))
    assert {one["id"]: one["name"] for one in damaged.records} == {one["id"]: one["name"] for one in first}
    assert changes(damaged.records) == {"changed": 7, "gone": 1}
    assert "was damaged" in damaged.log and "damaged" not in after.log.replace(tmp_path.name, "")
    assert (changes(after.records), names(stored(location))) == ({"unchanged": 7}, catalogue(shop))
