import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.report.feeds import CsvFeed
from navspider.report.rows import cell, columns


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("=1+1", "'=1+1"),
        (" \t@SUM(A1)", "' \t@SUM(A1)"),
        ("-20% off", "'-20% off"),
        ("\x00+1", "'+1"),
        ("＝1", "'＝1"),
        ("A=B\nC\x1b[0m", "A=B\nC[0m"),
        ("12.50", "12.50"),
        (0.98, "0.98"),
        (None, ""),
        (False, "false"),
        (["=a"], '["=a"]'),
    ],
)
def test_a_cell_is_never_a_formula(value, written):
    assert cell(value) == written


def test_columns_of_mixed_types_come_once_and_in_one_order():
    mixed = columns(["page", "product"])
    assert mixed == columns(["product", "page"])
    assert mixed.count("name") == 1
    assert {"price", "text"} <= set(mixed)
    assert "posts" not in mixed


def fed(items, fields):
    file = io.BytesIO()
    feed = CsvFeed(file, fields_to_export=fields)
    for item in items:
        feed.export_item(item)
    feed.finish_exporting()
    return list(csv.reader(io.StringIO(file.getvalue().decode(), newline="")))


def test_a_feed_without_records_has_its_header():
    assert fed([], ["id", "name"]) == [["id", "name"]]


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_fills_exactly_one_cell_of_the_feed(text):
    assert fed([{"name": text, "id": "1"}], ["name", "id"])[1:] == [[cell(text), "1"]]
