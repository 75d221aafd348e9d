import csv
import json

import pytest

from tests.support.commands import navspider
from tests.support.crawling import crawl
from tests.support.people import Firm
from tests.support.running import HASTY
from tests.support.server import serving

KINDS = {"NAVSPIDER_KINDS": "tests.support.people.Person, tests.support.people:Careless"}
PATH = {"PYTHONPATH": HASTY["PYTHONPATH"]}


def changes(done):
    assert done.status == 0, done.log
    return sorted((record.get("name") or record["type"], record["change"]) for record in done.records)


@pytest.mark.parametrize(("scope", "ids"), [("site", True), ("site", False), ("urls", False)])
def test_each_person_on_a_team_page_is_a_record_that_changes_and_goes_by_itself(tmp_path, scope, ids):
    firm = Firm(ids)
    with serving(firm) as server:
        start = server.url if scope == "site" else ",".join(f"{server.url}/team/{team}" for team in firm.teams)
        first = crawl(tmp_path, KINDS, PATH, start=start, target="person", scope=scope)
        firm.teams["design"] = {"Fay": "Intern", "Ann": "Partner", "Cyd": "Modeller"}
        second, third = (crawl(tmp_path, KINDS, PATH, start=start, target="person", scope=scope) for _ in range(2))
    assert changes(first) == [(name, "new") for name in ("Ann", "Bob", "Cyd", "Dee", "Eli")]
    ann = next(record for record in first.records if record["name"] == "Ann")
    values = [ann[name] for name in ("type", "role", "fee", "photo", "skills")]
    assert values == ["person", "Lead", "1200.50", f"{server.url}/Ann.jpg", ["CAD", "Maps"]]
    unchanged = [(name, "unchanged") for name in ("Cyd", "Dee", "Eli")]
    assert changes(second) == [("Ann", "changed"), ("Bob", "gone"), *unchanged, ("Fay", "new")]
    assert [(one["id"], one["previous"]) for one in second.records if one["previous"]] == [
        (ann["id"], {"role": "Lead"})
    ]
    assert changes(third) == [("Ann", "unchanged"), *unchanged, ("Fay", "unchanged")]


def test_an_input_that_vanishes_takes_its_records_along_and_one_that_appears_loses_its_error_row(tmp_path):
    firm = Firm()
    with serving(firm) as server:
        start = f"{server.url}/team/sales,{server.url}/team/legal"

        def run():
            return changes(crawl(tmp_path, KINDS, PATH, start=start, target="person", scope="urls"))

        assert run() == [("Dee", "new"), ("Eli", "new"), ("error", "new")]
        firm.teams["legal"] = {"Gus": "Counsel"}
        del firm.teams["sales"]
        assert run() == [("Dee", "gone"), ("Eli", "gone"), ("Gus", "new"), ("error", "gone")]
        assert run() == [("Gus", "unchanged"), ("error", "unchanged"), ("error", "unchanged")]


@pytest.mark.parametrize(("scope", "others"), [("site", 2), ("section", 0)])
def test_pages_with_records_are_followed_through_their_pagination(tmp_path, scope, others):
    firm = Firm()
    firm.teams["design"] = {f"Drafter {number}": "Drafter" for number in range(30)}
    with serving(firm) as server:
        done = crawl(tmp_path, KINDS, PATH, start=f"{server.url}/team/design", target="person", scope=scope)
    assert len(changes(done)) == 30 + others


def test_an_exception_in_parse_costs_its_page_and_makes_the_site_partial(tmp_path):
    with serving(Firm()) as server:
        done = crawl(tmp_path, KINDS, PATH, start=server.url, target="careless")
    assert [name for name, _ in changes(done)] == ["Ann", "Bob", "Cyd"]
    assert f"Careless.parse failed on {server.url}/team/sales with KeyError('phone') in line " in done.log
    assert "Traceback" not in done.log
    assert ": partial, 3 records" in done.log


@pytest.mark.parametrize("kind_of_store", ["sqlite", "mongodb"])
def test_added_fields_reach_csv_and_an_export_without_the_kind_and_do_not_change(tmp_path, request, kind_of_store):
    store = request.getfixturevalue("mongo_uri") if kind_of_store == "mongodb" else "navspider.db"
    with serving(Firm()) as server:
        settings = KINDS | {
            "DOWNLOAD_DELAY": 0,
            "AUTOTHROTTLE_ENABLED": 0,
            "ITEM_PIPELINES": json.dumps({"tests.support.people.AddsValues": 300}),
            "NAVSPIDER_SITES": json.dumps({server.url: {"target": "person", "fields": {"team": "h1"}}}),
        }
        words = [f"-s{name}={value}" for name, value in settings.items()]
        for _ in range(2):
            done = navspider(tmp_path, "crawl", "--store", store, "-o", "out.csv", *words, **PATH)
            assert done.returncode == 0, done.stderr
    fed = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["change"] for row in fed] == ["new"] * 5 + ["unchanged"] * 5
    bob = next(row for row in fed if row["name"] == "Bob")
    values = [bob[name] for name in ("team", "'=tax", "started_at", "tags", "key", "seed")]
    assert values == ["About design", "1.50", "2020-01-02", '["a", "b", "c"]', "k", "[1, 2]"]
    exported = csv.DictReader(navspider(tmp_path, "export", "--store", store, "--format", "csv").stdout.splitlines())
    assert sorted(exported, key=lambda row: row["id"]) == sorted(fed[5:], key=lambda row: row["id"])
    assert navspider(tmp_path, "report", "--store", store, "-o", "report.html").returncode == 0
    assert "Drafter" in (tmp_path / "report.html").read_text()
