import csv
import io
from types import SimpleNamespace

from navspider.options.options import Options, Seed
from navspider.report.feeds import CsvFeed
from navspider.report.rows import columns

WORKER = SimpleNamespace(options=Options((Seed("a.example", ()),)))
CRAWLER = SimpleNamespace(spider=SimpleNamespace(job_worker=WORKER))


def feed(file, *items, **options):
    exporter = CsvFeed.from_crawler(CRAWLER, file, **options)
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()


def test_a_late_field_gets_a_column_also_in_a_file_that_is_appended_to(tmp_path):
    path, options = tmp_path / "out.csv", {"delimiter": ";", "encoding": "utf-8-sig"}
    long = "two\nlines" + "." * 200_000
    with path.open("wb") as file:
        feed(file, {"name": long}, {"name": "B", "=x": 1}, {"name": "C"}, **options)
    with path.open("ab") as file:
        feed(file, {"name": "D", "=x": 2}, {"name": "E", "y": 3}, **options)
    with path.open(encoding="utf-8-sig", newline="") as table:
        header, *rows = csv.reader(table, delimiter=";")
    assert header == [*columns(["product"]), "'=x", "y"]
    assert [(row[header.index("name")], *row[len(header) - 2 :]) for row in rows] == [
        (long, "", ""),
        ("B", "1", ""),
        ("C", "", ""),
        ("D", "2", ""),
        ("E", "", "3"),
    ]
    assert list(tmp_path.iterdir()) == [path]


def test_a_stream_keeps_its_columns_and_says_once_what_it_leaves_out(caplog):
    stream = io.BytesIO()
    feed(stream, {"x": 1}, {"y": 2}, {"y": 3})
    header, *rows = csv.reader(stream.getvalue().decode().splitlines())
    assert (header[-1], [len(row) for row in rows]) == ("x", [len(header)] * 3)
    assert caplog.text.count("cannot gain columns for ['y']") == 1


def test_chosen_columns_stay_as_they_are():
    stream = io.BytesIO()
    feed(stream, {"name": "A", "x": 1}, fields_to_export={"name": "Name"})
    assert stream.getvalue() == b"Name\r\nA\r\n"
