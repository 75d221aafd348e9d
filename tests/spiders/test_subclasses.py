"""What users add with Scrapy's own means is budgeted, deduplicated and stored."""

import json
from collections import Counter

import pytest

from navspider.lab.demo.forum import Forum
from tests.support.crawling import crawl
from tests.support.running import HASTY, Pausable, pages, running, stored
from tests.support.server import Answer, serving
from tests.support.shop import ReviewedShop, Shop

USERS = "tests.support.spiders.extended"
SPIDERS = {"SPIDER_MODULES": USERS}


def run(folder, spider, settings=None, **arguments):
    return crawl(folder, SPIDERS | (settings or {}), HASTY, spider=spider, **arguments)


def having(field, records):
    return [record for record in records if field in record]


def said(done):
    return " ".join(done.log.split())


def test_items_of_any_type_are_stored_once_and_requests_are_sent_once(tmp_path, location):
    with serving(ReviewedShop(4)) as server:
        settings = {"NAVSPIDER_STORE": location, "ITEM_PIPELINES": {f"{USERS}.Types": 200}}
        done = run(tmp_path, "reviews", settings, start=server.url, language="fi")
    assert (done.status, "complete" in done.log, "Traceback" in done.log) == (0, True, False), done.log
    assert sorted(done.records, key=lambda record: record["id"]) == stored(location)
    assert Counter(record["type"] for record in done.records) == {"product": 4, "item": 4 + 8, "notice": 1}
    assert {(record["own_id"], record["own_job"]) for record in having("stars", done.records)} >= {("1-ada", "joiner")}
    assert max(Counter(pages(server)).values()) == 1
    assert "/reviews/1?in=fi" in server.paths
    assert json.loads((tmp_path / "types.json").read_text()) == ["Heading", "Notice", "Review", "dict"]


def test_the_next_run_tells_what_became_of_the_items(tmp_path):
    shop = ReviewedShop(4)
    with serving(shop) as server:
        run(tmp_path, "reviews", start=server.url)
        shop.reviews[1] = {"ada": 1, "cy": 4}
        done = run(tmp_path, "reviews", start=server.url, emit="changes")
    changes = {record["own_id"]: (record["change"], record["previous"]) for record in done.records}
    assert changes == {"1-ada": ("changed", {"stars": 5}), "1-bo": ("gone", None), "1-cy": ("new", None)}


def test_items_that_all_vanish_are_gone_only_when_the_next_run_agrees(tmp_path):
    shop = ReviewedShop(12)
    with serving(shop) as server:
        run(tmp_path, "reviews", start=server.url)
        shop.reviews.clear()
        later = [having("stars", run(tmp_path, "reviews", start=server.url).records) for _ in range(2)]
    assert [Counter(record["change"] for record in one) for one in later] == [{"unchecked": 24}, {"gone": 24}]


def test_the_budget_covers_the_spiders_own_requests(tmp_path):
    with serving(ReviewedShop(30)) as server:
        done = run(tmp_path, "reviews", start=server.url, max_pages=40)
    assert (len(pages(server)), "partial" in done.log) == (40, True)
    assert any("/reviews/" in path for path in server.paths)


def test_a_failed_request_of_the_spider_makes_the_site_partial(tmp_path):
    shop = ReviewedShop(3)
    with serving(lambda hit: Answer(status=500) if "/reviews/2" in hit.path else shop(hit)) as server:
        done = run(tmp_path, "reviews", start=server.url)
    assert ("partial" in done.log, "/reviews/2?in=en (HTTP 500)" in said(done)) == (True, True), done.log


@pytest.mark.parametrize(("spider", "status"), [("reviews", "complete"), ("unsaveable", "partial")])
def test_waiting_requests_outlast_an_interruption_or_are_missed_aloud(tmp_path, spider, status):
    site = Pausable(ReviewedShop(30))
    with serving(site) as server:
        with site.after(25) as reached, running(tmp_path, SPIDERS, spider=spider, start=server.url) as first:
            first.until(reached, "it was under way")
            first.process.terminate()
            site.release()
            first.finish()
        done = run(tmp_path, spider, start=server.url)
    assert status in done.log, done.log
    assert len(having("stars", done.records)) == (60 if spider == "reviews" else 0)


def test_a_link_that_the_spider_and_the_navigator_both_want_is_fetched_once(tmp_path):
    shop = Shop(12)
    with serving(lambda hit: shop.page("Hidden", "<p>Hello.</p>") if hit.path == "/unlinked" else shop(hit)) as server:
        done = run(tmp_path, "every-link", start=server.url)
    assert (max(Counter(pages(server)).values()), "complete" in done.log) == (1, True), done.log
    assert len(having("title", done.records)) == 12 + 2 + 2


def test_a_followed_link_that_fails_makes_the_site_partial(tmp_path):
    shop = Shop(3)
    with serving(lambda hit: Answer(status=500) if hit.path == "/unlinked" else shop(hit)) as server:
        done = run(tmp_path, "every-link", start=server.url)
    assert ("partial" in done.log, "/unlinked (HTTP 500" in said(done)) == (True, True), done.log


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        ({}, {"friend.test/api", "stranger.test/api"}),
        ({"domain": "friend.test"}, {"friend.test/api", "friend.test/link"}),
    ],
)
def test_allowed_domains_hold_and_without_them_a_plain_link_stays_on_its_site(tmp_path, arguments, sent):
    with serving(Shop(1)) as proxy:
        crawl(
            tmp_path,
            SPIDERS,
            HASTY | {"http_proxy": proxy.url},
            spider="elsewhere",
            start="http://shop.test",
            **arguments,
        )
    assert {path.removeprefix("http://") for path in proxy.paths if path.endswith(("/api", "/link"))} == sent


@pytest.mark.parametrize("middleware", ["Misdeclared", "Returning"])
def test_a_middleware_that_cannot_be_used_fails_the_crawl_and_does_not_hang_it(tmp_path, middleware):
    with serving(Shop(1)) as server:
        done = crawl(tmp_path, {"SPIDER_MIDDLEWARES": {f"{USERS}.{middleware}": 500}}, HASTY, start=server.url)
    assert (done.status, "an error in a spider middleware" in said(done)) == (1, True), done.log


def test_start_may_give_items_and_requests_which_follow_redirects_and_reach_errbacks(tmp_path):
    shop = Shop(2)
    with serving(lambda hit: Answer("", 302, {"Location": "/"}) if hit.path == "/moved" else shop(hit)) as server:
        done = run(tmp_path, "forms", home=server.url)
    own = {name: record[name] for record in done.records for name in ("note", "colour", "missing") if name in record}
    assert own == {"note": "from the start", "colour": "red", "missing": 404}, done.log
    assert (done.status, len(done.records), "complete" in done.log) == (0, 5, True)


def test_other_arguments_are_another_job_and_a_misspelt_one_of_ours_is_refused(tmp_path):
    with serving(ReviewedShop(1)) as server:
        jobs = {run(tmp_path, "reviews", start=server.url, **own).records[0]["job"] for own in ({}, {"size": "9"})}
        refused = run(tmp_path, "reviews", start=server.url, max_page=5)
    assert (len(jobs), refused.status, "did you mean 'max_pages'" in refused.log) == (2, 1, True)


def test_an_error_in_parse_is_logged_and_costs_no_record(tmp_path):
    with serving(Shop(3)) as server:
        done = run(tmp_path, "faulty", start=server.url)
    assert (len(done.records), "partial" in done.log, "KeyError: 'weight'" in done.log) == (3, True, True), done.log


def test_closing_the_spider_ends_the_run(tmp_path):
    with serving(Shop(90)) as server:
        done = run(tmp_path, "faulty", start=server.url, closes=1)
    assert (len(done.records) < 90, "partial" in done.log, "Traceback" in done.log) == (True, True, False), done.log


def test_what_a_middleware_gives_for_an_exception_is_stored(tmp_path):
    with serving(Shop(3)) as server:
        run(tmp_path, "faulty", {"SPIDER_MIDDLEWARES": {f"{USERS}.Forgiving": 500}}, start=server.url)
    assert [record["problem"] for record in having("problem", stored(tmp_path / "navspider.db"))] == ["KeyError"]


def test_a_spider_middleware_changes_and_drops_requests_and_records(tmp_path):
    with serving(Shop(6)) as server:
        done = crawl(tmp_path, {"SPIDER_MIDDLEWARES": {f"{USERS}.Picking": 500}}, HASTY, start=server.url)
    records = stored(tmp_path / "navspider.db")
    assert sorted(record["url"][-1] for record in records) == ["3", "4", "5", "6"], done.log
    assert all(record["via"] == record["url"] for record in records)
    marks = {hit.path: hit.headers["X-Mark"] for hit in server.hits if hit.path != "/robots.txt"}
    assert (marks["/"], marks["/product/3"], all(marks.values())) == ("start", f"{server.url}/category/1", True)
    assert ("/product/1" in marks, "complete" in done.log) == (False, True)


def test_records_that_were_held_to_the_end_pass_through_middlewares_too(tmp_path):
    forum = Forum(8)
    with serving(lambda hit: "" if "thread" in hit.path and "page=2" in hit.path else forum(hit.path)) as server:
        settings = {"SPIDER_MIDDLEWARES": {f"{USERS}.Picking": 500}}
        done = crawl(tmp_path, settings, HASTY, start=server.url, target="thread")
    assert any(not record["complete"] for record in done.records)
    assert len(having("via", done.records)) == len(done.records) == 8


def test_an_error_in_a_middleware_makes_the_site_partial(tmp_path):
    with serving(Shop(3)) as server:
        done = crawl(tmp_path, {"SPIDER_MIDDLEWARES": {f"{USERS}.Breaking": 500}}, HASTY, start=server.url)
    assert (len(done.records), "partial" in done.log, "KeyError: 'weight'" in done.log) == (2, True, True), done.log


def test_a_pipelines_field_named_input_costs_no_record(tmp_path):
    with serving(Shop(3)) as server:
        crawl(tmp_path, {"ITEM_PIPELINES": {f"{USERS}.Voltage": 200}}, HASTY, start=server.url)
    assert [record["own_input"] for record in stored(tmp_path / "navspider.db")] == ["230 V"] * 3


def test_a_pipeline_reaches_the_page(tmp_path):
    with serving(Shop(2)) as server:
        done = crawl(tmp_path, {"ITEM_PIPELINES": {f"{USERS}.FromThePage": 200}}, HASTY, start=server.url)
    assert [record["page_title"] for record in done.records] == [f"{r['name']} | Joinery Supply" for r in done.records]
    assert len(done.records) == 2
