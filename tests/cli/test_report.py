import json
from dataclasses import replace

import pytest
from parsel import Selector
from playwright.sync_api import sync_playwright

from navspider.cli.main import main
from navspider.store import open_store
from navspider.store.data import SiteRun
from navspider.store.outcome import Cluster, Outcome, Route, Skipped, Trap
from tests.support.mongod import require
from tests.support.storing import checkpoint, record, working

SCRIPT = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"
HOME = "https://a.example/"


def site_run(records=100, priced=None, status="complete", alarm=None, site="a.example"):
    filled = {"name": records, "price": records if priced is None else priced}
    return SiteRun(site, Outcome(site, status, f"It is {status}.", 120, records), records, filled, {}, alarm)


def short(records, missing=0, unchecked=0, at_limit=False):
    run = site_run(records, status="partial")
    outcome = replace(run.outcome, missing=missing)
    return replace(run, outcome=outcome, changes={"unchecked": unchecked}, at_limit=at_limit)


def store_run(location, number, results, records=()):
    with open_store(location, write=True) as store:
        session = working(store, run=number, sites=[result.key for result in results], claim=len(results))
        saved = [checkpoint(records, run=number, site=result.key, finished=True) for result in results]
        session.save([replace(one, result=result) for one, result in zip(saved, results, strict=True)])
        session.end_run()
        session.close()


@pytest.fixture
def health(capfd):
    def run(location, *words):
        capfd.readouterr()
        status = main(["report", "--json", "--store", str(location), *words])
        return status, json.loads(capfd.readouterr().out)

    return run


def test_either_store_gives_a_sites_figures_beside_those_of_the_run_before(health, location):
    store_run(location, 1, [site_run(100)])
    store_run(location, 2, [site_run(90, priced=81)])
    status, report = health(location)
    [site] = report["sites"]
    assert (status, report["ok"], report["run"]) == (0, True, 2)
    assert (site["records"], site["fill_rates"]["price"]) == (90, 0.9)
    assert (site["previous"]["records"], site["previous"]["fill_rates"]["price"]) == (100, 1.0)
    assert health(location, "--run", "1")[1]["sites"][0]["previous"] is None


@pytest.mark.parametrize(
    ("before", "now", "alarms"),
    [
        (site_run(), site_run(0, status="blocked"), ["It is blocked."]),
        (site_run(), site_run(0, status="failed"), ["It is failed."]),
        (site_run(), site_run(50), ["The records fell from 100 to 50."]),
        (site_run(), site_run(10, status="partial"), ["The records fell from 100 to 10."]),
        (site_run(2), site_run(0), ["The records fell from 2 to 0."]),
        (site_run(), site_run(priced=20), ["The share of records with price fell from 100% to 20%."]),
        (site_run(), site_run(alarm="A redesign."), ["A redesign."]),
        (site_run(), site_run(10, status="running"), []),
        (site_run(3), site_run(1), []),
        (site_run(), short(80, unchecked=20), ["About 20 of 100 records were not read. It is partial."]),
        (site_run(), short(99, missing=1, unchecked=1), []),
        (short(50, at_limit=True), short(50, unchecked=50, at_limit=True), []),
        (short(50), short(45, missing=5, at_limit=True), ["About 5 of 50 records were not read. It is partial."]),
        (replace(site_run(), changes={"unchecked": 30}), short(99, unchecked=31), []),
        (site_run(), site_run(0, status="partial", alarm="Prices jumped."), ["Prices jumped."]),
        (site_run(priced=20), site_run(priced=2), []),
    ],
)
def test_the_exit_status_raises_an_alarm_for_a_wall_or_a_sharp_drop(health, tmp_path, before, now, alarms):
    store_run(tmp_path / "db", 1, [before])
    store_run(tmp_path / "db", 2, [now])
    status, report = health(tmp_path / "db")
    assert report["sites"][0]["alarms"] == alarms
    assert status == (1 if alarms else 0)


def test_a_real_loss_raises_an_alarm_in_a_first_run_and_for_as_long_as_it_lasts(health, tmp_path):
    runs = [short(70, missing=30), site_run(100), short(80, unchecked=20), short(80, unchecked=20), site_run(100)]
    for number, result in enumerate(runs, 1):
        store_run(tmp_path / "db", number, [result])
    assert [health(tmp_path / "db", "--run", number)[0] for number in "12345"] == [1, 0, 1, 1, 0]


def test_a_site_that_a_run_left_out_is_still_listed_and_is_compared_with_its_own_last_run(health, location):
    a, b = site_run(), site_run(site="b.example")
    for number, results in enumerate([[a, b], [a], [a, site_run(60, site="b.example")]], 1):
        store_run(location, number, results)
    status, report = health(location, "--run", "2")
    assert (status, [(site["site"], site["run"]) for site in report["sites"]]) == (0, [(a.key, 2), (b.key, 1)])
    troubled = health(location)[1]["sites"][0]
    assert (troubled["alarms"], troubled["previous"]["records"]) == (["The records fell from 100 to 60."], 100)


def test_the_page_says_which_variants_changed_and_how(tmp_path):
    def sizes(*offers):
        return [{"options": {"size": size}, "price": price, "availability": stock} for size, price, stock in offers]

    before = sizes(("S", "5.00", "InStock"), ("M", "6.00", "InStock"), ("L", "7.00", "InStock"))
    after = sizes(("S", "5.50", "InStock"), ("M", "6.00", "OutOfStock"))
    changed = record("a", change="changed", previous={"variants": before}, variants=after)
    store_run(tmp_path / "db", 1, [replace(site_run(1), changes={"changed": 1})], [changed])
    main(["report", "--store", str(tmp_path / "db"), "-o", str(tmp_path / "report.html")])
    lines = Selector((tmp_path / "report.html").read_text()).css("#changes td div").xpath("string()").getall()
    assert lines == ["size S: price 5.00 5.50", "size M: availability InStock OutOfStock", "variant size L –"]


def test_of_many_sites_the_troubled_one_is_shown_first_and_the_page_stays_small(tmp_path):
    sites = [site_run(site=f"shop{n}.example") for n in range(999)]
    store_run(tmp_path / "db", 1, [*sites, site_run(0, status="blocked", site="wall.example")])
    assert main(["report", "--store", str(tmp_path / "db"), "-o", str(tmp_path / "report.html")]) == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert html.index("wall.example") < html.index("shop0.example")
    assert "shop998.example" in html
    assert len(html) < 1_000_000


@pytest.fixture
def browser_page():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium")).new_page()


def test_in_a_browser_the_page_shows_everything_loads_nothing_and_keeps_crawled_text_as_text(tmp_path, browser_page):
    outcome = Outcome(
        *("a.example", "complete", SCRIPT, 12, 2),
        traps=[Trap("generator", SCRIPT, "it never ends", "javascript:document.title='run'", 5)],
        skipped=[Skipped("/list?sort", 40, "nothing new", "https://me:secret@a.example/list?sort=a")],
        clusters=[Cluster(0, "listing", 2, HOME), Cluster(1, "target", 9, HOME + SCRIPT)],
        routes=[Route(-1, 0, 1, 0, False), Route(0, 0, 1, 0, True), Route(0, 1, 9, 2, False)],
        curve=[(1, 0), (12, 2)],
    )
    records = [
        record("a", run=2, name=SCRIPT[:40], price="4.00", change="changed", previous={"price": "3.00"}),
        record("b", run=2, name="Cup", change="gone"),
    ]
    store_run(tmp_path / "db", 1, [site_run(2)])
    store_run(
        tmp_path / "db", 2, [replace(site_run(2, 1), outcome=outcome, changes={"changed": 1, "gone": 1})], records
    )
    file = tmp_path / "report.html"
    assert main(["report", "--store", str(tmp_path / "db"), "-o", str(file)]) == 0

    page, heard = browser_page, []
    page.on("request", lambda request: heard.append(request.url))
    page.on("console", lambda message: heard.append(message.text))
    page.goto(file.as_uri())
    assert heard == [file.as_uri()]
    assert page.title() == "job, run 2"
    assert page.locator("script, img, a[href^=javascript], a[href*=secret]").count() == 0
    assert SCRIPT[:40] in page.inner_text("#samples")
    assert SCRIPT in page.inner_text(".traps")
    assert "price 3.00 4.00" in page.inner_text("#changes")
    assert "Cup" in page.inner_text("#changes")
    assert "nothing new" in page.inner_text(".skipped")
    assert "50%" in page.inner_text(".fill")
    assert page.locator(".map .route").count() == 3
    assert (
        page.locator(".map .listing rect").bounding_box()["x"] < page.locator(".map .target rect").bounding_box()["x"]
    )
    assert page.locator("polyline").bounding_box()["width"] > 100
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.locator("html").evaluate("root => root.scrollWidth") <= 400


def test_a_drop_is_noticed_across_a_run_in_which_the_site_was_blocked(health, tmp_path):
    location = str(tmp_path / "store.db")
    for number, result in enumerate([site_run(100), site_run(0, status="blocked"), site_run(20)], 1):
        store_run(location, number, [result])
    [site] = health(location)[1]["sites"]
    assert (site["alarms"], site["previous"]["status"]) == (["The records fell from 100 to 20."], "blocked")
