import json
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from navspider.cli.main import main
from navspider.lab.labelled_pages import fold_of
from tests.support.replaying import HOME, products, replay
from tests.support.server import Hit
from tests.support.shop import Shop

OWN_POLICY = """
class DepthFirst:
    def __init__(self):
        self.stack = []

    def learn(self, url, page, new_links, new_target):
        self.stack += new_links

    def next_url(self):
        return self.stack.pop() if self.stack else None
"""


@pytest.fixture
def recording(tmp_path):
    shop, folder = Shop(40), tmp_path / "joinery"
    folder.mkdir()
    with (folder / "pages.warc.gz").open("wb") as stream:
        writer = WARCWriter(stream)
        for path in ["/", *(f"/category/{n}{page}" for n in (0, 1) for page in ("", "?page=2")), *products(shop)]:
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
            body = BytesIO(shop(Hit(path, None, 0)).encode())
            writer.write_record(writer.create_warc_record(HOME + path, "response", body, http_headers=headers))
    return folder


def test_evaluate_compares_policies_repeatably_and_plots_them(recording, tmp_path, capsys):
    assert main(["evaluate", str(recording), "--plots", str(tmp_path / "plots")]) == 0
    first = capsys.readouterr().out
    rows = [line.split() for line in first.splitlines() if line.startswith("joinery")]
    assert [row[1:4] for row in rows] == [
        [name, "40", "1.000"] for name in ("breadth-first", "prior", "online", "both")
    ]
    assert "breadth-first" in (tmp_path / "plots" / "joinery.svg").read_text()
    main(["evaluate", str(recording)])
    assert capsys.readouterr().out == first


def test_evaluate_runs_a_class_of_the_users(recording, tmp_path, monkeypatch, capsys):
    (tmp_path / "own_policy.py").write_text(OWN_POLICY)
    monkeypatch.syspath_prepend(tmp_path)
    assert main(["evaluate", str(recording), "--policy", "own_policy:DepthFirst"]) == 0
    assert "own_policy:DepthFirst  40       1.000" in capsys.readouterr().out


def test_a_table_without_rows_says_why(tmp_path, capsys):
    page = {"url": "http://127.0.0.1/", "html": "<h1>Awl</h1>", "product": {"name": "Awl"}}
    assert fold_of(page["url"]) != 0
    (tmp_path / "pages.jsonl").write_text(json.dumps(page))
    assert main(["evaluate", str(tmp_path), "--held-out"]) == 0
    assert "None of the pages" in capsys.readouterr().out


def test_training_on_an_unlabelled_recording_is_repeatable_and_gives_a_model_that_crawls(recording, tmp_path):
    for out in ("one", "two"):
        assert main(["train", str(recording), "-o", str(tmp_path / out)]) == 0
    assert (tmp_path / "one" / "distance.npz").read_bytes() == (tmp_path / "two" / "distance.npz").read_bytes()
    assert "| joinery |" in (tmp_path / "one" / "distance.md").read_text()
    assert len(replay(Shop(30), models=str(tmp_path / "one")).findings) == 30


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["evaluate", "nowhere"], "is not a folder"),
        (["evaluate", "{}", "--policy", "best"], "none of breadth-first"),
        (["evaluate", "{}", "--target", "thread"], "holds no thread page"),
        (["train", "{}", "-o", "{}/out", "--leave-out", "other"], "No recording is called other"),
    ],
)
def test_bad_input_gets_one_sentence(recording, capsys, words, cause):
    assert main([word.format(recording) for word in words]) == 2
    assert cause in capsys.readouterr().err
