import json
import unicodedata
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from navspider.errors import UserError
from navspider.options import url_workbooks
from navspider.options.url_lists import read_addresses

A, B = "https://a.example/", "https://b.example/tools?size=1,2"
RECORDS = [{"image": f"{A}logo", "url": url, "name": "Tea\u2028pot", "variants": [{"url": A}]} for url in (A, B)]


def urls(path):
    return [address.url for address in read_addresses("start", str(path))]


def saved(folder, text, name="list.json"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def workbook(folder, *sheets, change=lambda book: None):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.remove(book.active)
    change(book)
    book.save(folder / "list.xlsx")
    return folder / "list.xlsx"


@pytest.mark.parametrize("name", ["list.json", "list"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps([A, B]),
        json.dumps(["a.example", None, B], indent=2).replace("/", "\\/"),
        json.dumps(RECORDS, indent=2),
        "\ufeff" + "\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
        json.dumps({"tags": ["tea"], "urls": [A, B]}),
        json.dumps({"count": 2, "shops": [{"name": "A", "home": A}, {"name": "B", "home": B}]}),
        json.dumps({"Shop A": A, "Shop B": B}),
        json.dumps([["name", "url"], ["c.example", "a.example"], ["B", B]]),
        f"// my shops\n```json\n{json.dumps([A, B])}\n```\n",
    ],
)
def test_json_gives_its_urls(tmp_path, text, name):
    assert urls(saved(tmp_path, text, name)) == [A, B]


def test_an_export_of_one_record_gives_its_url(tmp_path):
    assert urls(saved(tmp_path, json.dumps(RECORDS[1]), "one.jsonl")) == [B]


def test_a_title_in_brackets_is_no_json(tmp_path):
    assert urls(saved(tmp_path, f"[Shops]\n{A}\n{B}", "list.txt")) == [A, B]


@pytest.mark.parametrize(
    ("text", "said"),
    [(f'[\n"{A}"\n"{B}"]', "Line 3 of .* not valid JSON"), ("[]", "has no URL"), ("[" * 200_000, "too deeply")],
    ids=["comma", "empty", "deep"],
)
def test_faulty_json_is_refused_with_its_cause(tmp_path, text, said):
    with pytest.raises(UserError, match=said):
        urls(saved(tmp_path, text))


def test_an_entry_without_a_url_is_named(tmp_path):
    (_, faulty) = read_addresses("start", str(saved(tmp_path, json.dumps([A, {"name": "Tea"}]))))
    assert faulty.problem.startswith("Entry 2 of")


@pytest.mark.parametrize("domain", [unicodedata.normalize("NFD", "bücher.example"), "दुकान.भारत"])
def test_a_domain_may_have_combining_marks(domain):
    assert urls(domain)[0].startswith("https://xn--")


@pytest.mark.parametrize(
    "sheets",
    [
        [[[A], [B]]],
        [
            [
                ["Our shops", "https://us.example"],
                [],
                ["Name", "Website"],
                ["c.example", "a.example"],
                [],
                [7, f" {B}\n"],
            ]
        ],
        [[[], [None, None, "Shops"], [None, "A", A], [None, "B", B]]],
        [[["Read me first"]], [["url"], [A]], [["No.", "Link"], [1, B]]],
        [[["Shop"], [f'=HYPERLINK("{A}", "Shop A")'], [f'=HYPERLINK("{B}")']]],
    ],
)
def test_a_workbook_gives_the_urls_of_all_its_sheets(tmp_path, sheets):
    assert urls(workbook(tmp_path, *sheets)) == [A, B]


def test_a_cell_gives_its_link_unless_it_shows_a_url_and_hidden_sheets_give_nothing(tmp_path):
    def change(book):
        shown, hidden = book.worksheets
        shown["A2"].hyperlink, shown["A3"].hyperlink = A, "https://old.example/"
        shown["XFD1048576"].number_format = "0"
        hidden.sheet_state = "hidden"

    assert urls(workbook(tmp_path, [["Shop"], ["Tea shop"], [B]], [["https://c.example"]], change=change)) == [A, B]


def test_a_row_without_a_url_is_named(tmp_path):
    (_, faulty) = read_addresses("start", str(workbook(tmp_path, [["url"], [A], [], ["ask Anna"]])))
    assert faulty.problem.startswith("Row 4 of the sheet 'Sheet1'")


def test_other_spreadsheets_and_damaged_or_huge_ones_are_refused_with_their_cause(tmp_path, monkeypatch):
    whole = workbook(tmp_path, [[A]])
    (tmp_path / "old.xls").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(100))
    (tmp_path / "half.xlsx").write_bytes(whole.read_bytes()[:900])
    for name, part in (("open.ods", "content.xml"), ("broken.xlsx", "xl/workbook.xml")):
        with ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(part, "<")
    monkeypatch.setattr(url_workbooks, "MAX_UNPACKED_BYTES", 1_000)
    causes = {"old.xls": "old .xls", "half.xlsx": "half-copied", "open.ods": "OpenDocument", "broken.xlsx": "damaged"}
    for name, said in (causes | {whole.name: "MB of cells"}).items():
        with pytest.raises(UserError, match=said):
            urls(tmp_path / name)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.recursive(
        st.sampled_from([None, 7, True, "", "tea", A]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["url", "name"]), inner),
    )
)
def test_any_json_gives_only_urls_that_it_holds_or_a_sentence(tmp_path_factory, value):
    try:
        assert set(urls(saved(tmp_path_factory.getbasetemp(), json.dumps([value])))) <= {A, None}
    except UserError as error:
        assert "has no URL" in str(error)
