import csv
import io
import json
import subprocess
from pathlib import Path

import pytest

from navspider.cli.main import main
from navspider.items import COMMON_FIELDS
from navspider.kinds.registry import kind_named
from navspider.store import open_store
from tests.support.commands import NAVSPIDER
from tests.support.storing import checkpoint, record, working

JUNE = "2025-06-01T12:00:00+00:00"
SIZES = [
    {"options": {"size": "S"}, "sku": "A-S", "gtin": None, "price": "5.00", "availability": "InStock"},
    {"options": {"size": "L"}, "sku": "A-L", "gtin": None, "price": "7.00", "availability": "OutOfStock"},
]


def store_runs(location, *runs, job="job"):
    for number, records in enumerate(runs, start=1):
        when = {"changed_at": JUNE} if number > 1 else {}
        with open_store(location, write=True) as store:
            session = working(store, run=number, job=job)
            session.save([checkpoint(records, run=number, finished=True, **when)])
            session.end_run()
            store.mark_delivered(job, number, ["a.example"])
            session.close()


def two_runs(location):
    apron = record("a", name="=1+1", price="5.00", regular_price="6.00", breadcrumbs=["Küche"], variants=SIZES)
    later = {"run": 2, "crawled_at": JUNE, "variants": []}
    store_runs(
        location,
        [apron, record("b", name="Bowl", price="3.00"), record("c", name="Cup", price="2.00")],
        [
            record("b", name="Bowl", price="4.00", change="changed", previous={"price": "3.00"}, **later),
            record("c", name="Cup", price="2.00", change="gone", **later),
        ],
    )


@pytest.fixture
def export(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        capfd.readouterr()
        assert main(["export", *map(str, words)]) == status
        out, err = capfd.readouterr()
        return err if status else out

    return run


@pytest.fixture
def default_store(tmp_path):
    two_runs(tmp_path / "navspider.db")


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_either_store_gives_the_last_record_of_each_id_without_the_gone(export, location):
    two_runs(location)
    assert [(r["id"], r["price"]) for r in rows_of(export("--store", location))] == [("a", "5.00"), ("b", "4.00")]
    assert [r["change"] for r in rows_of(export("--store", location, "--gone"))] == ["unchecked", "changed", "gone"]
    assert [r["id"] for r in rows_of(export("--store", location, "--since", "2025-05-01"))] == ["b"]
    history = rows_of(export("--store", location, "--history"))
    assert [row["price"] for row in history if row["id"] == "b"] == ["3.00", "4.00"]


def test_csv_has_fixed_columns_nested_json_and_no_formula(export, default_store):
    export("-o", "Records.CSV")
    apron, bowl = csv.DictReader(Path("Records.CSV").read_text(encoding="utf-8").splitlines())
    added = ["attributes", "images", "rating", "review_count", "price_unit"]
    older = [name for name in kind_named("product").declared if name not in added]
    assert list(apron) == [*COMMON_FIELDS[:-1], *older, "checked_at", *added]
    assert (apron["name"], apron["breadcrumbs"], apron["sku"]) == ("'=1+1", '["Küche"]', "")
    assert json.loads(bowl["previous"]) == {"price": "3.00"}


def test_each_variant_gets_a_row_and_a_product_without_any_keeps_its_own(export, default_store):
    rows = csv.DictReader(io.StringIO(export("--variants", "--format", "csv")))
    assert [(row["id"], row["options"], row["price"], row["regular_price"]) for row in rows] == [
        ("a", '{"size": "S"}', "5.00", "6.00"),
        ("a", '{"size": "L"}', "7.00", ""),
        ("b", "", "4.00", ""),
    ]


@pytest.mark.parametrize(
    ("since", "ids"), [("2025-06-01T14:00+02:00", ["b", "c"]), ("2025-06-01 12:00:01", []), ("1h", [])]
)
def test_history_can_start_at_a_moment(export, default_store, since, ids):
    assert [row["id"] for row in rows_of(export("--history", "--since", since))] == ids


def test_a_json_file_is_one_array_even_when_empty(export, default_store):
    export("-o", "all.json")
    export("-o", "none.json", "--since", "1d")
    assert [r["id"] for r in json.loads(Path("all.json").read_bytes())] == ["a", "b"]
    assert json.loads(Path("none.json").read_bytes()) == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--store", "missing.db"], "missing.db"),
        (["--job", "jbo"], "has no job 'jbo'; choose one with --job: job."),
        (["--since", "01/02/2025"], "--since takes"),
        (["--since", "99999999999d"], "--since takes"),
        (["-o", "records.xlsx"], "Cannot tell the format"),
        (["-o", "nowhere/records.csv"], "Cannot write nowhere/records.csv"),
        (["-o", "navspider.db", "--format", "csv"], "is the store itself"),
    ],
)
def test_a_mistake_gets_one_sentence_and_leaves_no_file(export, default_store, words, message):
    [line] = export(*words, status=2).splitlines()
    assert message in line
    assert [path.name for path in Path().iterdir() if not path.name.startswith("navspider.db")] == []


def test_with_several_jobs_one_must_be_named(export, default_store):
    store_runs("navspider.db", [record("z", job="other")], job="other")
    assert "holds several jobs" in export(status=2)
    assert [r["id"] for r in rows_of(export("--job", "other"))] == ["z"]


def test_an_export_that_fails_leaves_the_older_file_as_it_was(export, default_store, monkeypatch):
    def disk_fills(rows, names, stream):
        stream.write("half")
        raise OSError(28, "No space left on device")

    Path("records.csv").write_text("older")
    monkeypatch.setattr("navspider.cli.export._write_csv", disk_fills)
    assert "No space left" in export("-o", "records.csv", status=2)
    assert Path("records.csv").read_text() == "older"


def test_a_reader_that_stops_early_causes_no_noise(tmp_path):
    store_runs(tmp_path / "navspider.db", [record(str(n), description="x" * 1000) for n in range(2000)])
    with subprocess.Popen(
        [*NAVSPIDER, "export"], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert json.loads(child.stdout.readline())["type"] == "product"
        child.stdout.close()
        assert child.stderr.read() == b""
