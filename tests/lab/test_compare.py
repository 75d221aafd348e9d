import gzip
import json
import re

import pytest

from navspider.cli.main import main
from navspider.lab.demo.forum import Forum
from navspider.lab.snapshot import FETCHED_AT
from tests.lab.generated_sites import HOME, SAVED_RUN, by_path, generate, label, record
from tests.support.commands import navspider
from tests.support.shop import Shop


@pytest.fixture
def compare(tmp_path, capsys):
    def run(action, *folders, file="run.json.gz"):
        status = main(["compare", *map(str, folders), action, str(tmp_path / file)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def shop():
    return Shop(8)


@pytest.fixture
def saved(shop, compare, tmp_path):
    folder = record(tmp_path / "joinery", by_path(shop))
    assert compare("--save", folder)[0] == 0
    return folder


@pytest.mark.parametrize(("hash_seed", "jobs"), [("1", 1), ("2", 2)])
def test_generated_sites_are_crawled_and_read_as_in_the_saved_run(tmp_path, hash_seed, jobs):
    words = "compare", *generate(tmp_path), "--with", SAVED_RUN, "--jobs", jobs
    done = navspider(tmp_path, *words, PYTHONHASHSEED=hash_seed)
    assert done.returncode == 0, f"{done.stdout}{done.stderr}If this is intended: python -m tests.lab.generated_sites"
    assert f"0 of {len(json.loads(SAVED_RUN.read_text())['snapshots'])} differ." in done.stdout


def test_a_changed_field_is_counted_with_a_sample(shop, saved, compare):
    shop.products[3].price = "99.00"
    status, out = compare("--with", record(saved, by_path(shop)))
    assert status == 1
    assert f'crawl: price changed in 1, such as {HOME}/product/3: "13.50" -> "99.00"' in out


def test_a_lost_record_is_named(shop, saved, compare):
    del shop.products[8]
    status, out = compare("--with", record(saved, by_path(shop)))
    assert status == 1
    assert f"  crawl: records lost (1): {HOME}/product/8" in out
    assert f"  re-crawl: requests dropped (1): {HOME}/product/8" in out
    assert "records: 16 -> 14 (x0.875)" in out


def test_an_extra_request_is_named(shop, saved, compare):
    shop.departments += 1
    status, out = compare("--with", record(saved, by_path(shop)))
    assert status == 1
    assert f"  crawl: requests added (1): {HOME}/category/2" in out


def test_another_order_of_the_same_requests_is_a_difference(saved, compare, tmp_path):
    run = json.loads(gzip.decompress((tmp_path / "run.json.gz").read_bytes()))
    [snapshot] = run["snapshots"].values()
    requests = snapshot["parts"]["crawl"]["requests"]
    requests[4], requests[5] = requests[5], requests[4]
    (tmp_path / "swapped.json").write_text(json.dumps(run))
    status, out = compare("--with", saved, file="swapped.json")
    assert status == 1
    assert f"same requests, in another order from number 5: {requests[4]} -> {requests[5]}" in out


def test_a_changed_status_is_a_difference(saved, compare):
    status, out = compare("--with", record(saved, lambda path: "<h1>Just a moment...</h1>" if path == "/" else None))
    assert status == 1
    assert 'crawl: status: "complete" -> ' in out


def test_the_re_crawl_starts_from_what_the_first_crawl_left(shop, compare, tmp_path):
    compare("--save", record(tmp_path / "joinery", by_path(shop), etags=True), file="run.json")
    [snapshot] = json.loads((tmp_path / "run.json").read_text())["snapshots"].values()
    found_as = [[one["as"] for one in part["records"].values()] for part in snapshot["parts"].values()]
    assert found_as == [["read"] * 8, ["unchanged"] * 8]


def test_relative_dates_are_read_against_a_fixed_day(compare, tmp_path):
    forum = Forum(1)
    forum.reply(1, "The leeks are up at last, after three weeks under fleece.")

    def site(path):
        html = forum(path)
        return html and re.sub(r"\d\d \w{3} 2021", "Today", html)

    folders = (
        record(tmp_path / "forum", site, kind="forum"),
        label(tmp_path / "pages", {"/thread/1": site("/thread/1")}),
    )
    compare("--save", *folders, file="run.json")
    dates = re.findall(r'"date": "(.{10})', (tmp_path / "run.json").read_text())
    assert dates == [FETCHED_AT.date().isoformat()] * 4


def test_only_the_folders_given_are_compared_and_each_must_have_been_saved(shop, compare, tmp_path):
    one, two, three = (record(tmp_path / name, by_path(shop)) for name in ("one", "two", "three"))
    compare("--save", one, two)
    assert compare("--with", two)[0] == 0
    status, out = compare("--with", two, three)
    assert status == 1
    assert "three\n  not in the saved run\n1 of 2 differ." in out


def test_a_labelled_page_is_named_with_its_changed_fields(shop, compare, tmp_path):
    compare("--save", label(tmp_path / "pages", {"/product/1": shop.product(1), "/product/2": shop.product(2)}))
    pages = {"/product/1": shop.product(1), "/product/2": shop.product(2).replace("JS-", "XY-")}
    status, out = compare("--with", label(tmp_path / "pages", pages))
    assert status == 1
    assert f"{HOME}/product/2: sku" in out
    assert "/product/1" not in out


@pytest.mark.parametrize(("name", "content"), [("a.json", b"[]"), ("a.json", b"{"), ("a.json.gz", b"{}")])
def test_a_file_that_is_no_saved_run_is_refused(saved, compare, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    status, out = compare("--with", saved, file=name)
    assert status == 2
    assert "is not a run saved by" in out
