import json
import os

import numpy as np
import pytest

from navspider.errors import UserError
from navspider.lab import fit_page_type, train_page_type
from navspider.lab.evaluate_types import evaluate_types
from navspider.lab.perturbations import without_names, without_offers, without_structured_data
from navspider.lab.plain_pages import plain_pages
from navspider.lab.recording import Recording
from navspider.lab.typed_pages import PER_SITE_AND_TYPE, sample_urls
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.structured import things

PAGES = list(plain_pages(80))


def labelled_folder(folder, relabel):
    rows = [
        {"url": f"http://site{n}.example/x", "html": typed.page.html, "page_type": relabel.get(typed.kind, typed.kind)}
        for n, typed in enumerate(PAGES)
    ]
    (folder / "ours.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "README.md").write_text(
        "| file | source | licence | labelled by |\n|-|-|-|-|\n| ours | us | CC0 | code |"
    )
    return folder


def test_training_learns_the_given_labels_repeatably_and_writes_a_card(tmp_path, monkeypatch):
    if not os.environ.get("CI"):
        pytest.importorskip("torch")
    monkeypatch.setattr(train_page_type, "PLAIN_PAGES", 0)
    monkeypatch.setattr(fit_page_type, "MEMBERS", 2)
    folder = labelled_folder(tmp_path, {"product": "board"})
    for name in ("first", "second"):
        train_page_type.train_page_type([folder], tmp_path / name)

    first, second = (np.load(tmp_path / name / "page_type.npz") for name in ("first", "second"))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    product = next(typed.page for typed in PAGES if typed.kind == "product")
    assert page_type(product, str(tmp_path / "first")).kind == "board"
    card = (tmp_path / "first" / "page_type.md").read_text()
    assert "| us | CC0 | code |" in card
    assert "F1 without structured data" in card


def test_evaluation_counts_wrong_answers_against_their_type(tmp_path):
    table = evaluate_types([labelled_folder(tmp_path, {"thread": "article"})])
    rows = {row[0]: dict(zip(table.header, row, strict=True)) for row in table.rows}
    assert (rows["thread"]["Pages"], rows["thread"]["Precision"], rows["thread"]["Recall"]) == ("0", "0.000", "-")
    assert float(rows["product"]["F1"]) > 0.9


def test_stripping_removes_every_syntax_of_structured_data_and_nothing_shown():
    marked = Page(
        '<meta property="og:type" content="product"><meta name="og:title" content="Saw"><meta name=robots content=all>'
        '<body><script type="application/ld+json">{"@type": "Product", "name": "Saw"}</script>A saw'
        '<p itemscope itemtype="https://schema.org/Offer"><meta itemprop=price content=12>costs 12 €</p>'
        '<p vocab="https://schema.org/" typeof="Brand"><b property="name">at Elm</b></p>',
        "http://elm.example/saw",
    )
    bare = without_structured_data(marked)
    assert (len(things(marked)), things(bare)) == (3, [])
    assert bare.meta == {"robots": "all"}
    assert bare.text == marked.text == "A saw costs 12 € at Elm"


def test_a_shops_page_is_rewritten_as_a_catalogues():
    offer = '<h1>Saw</h1><a class="more" href="/saws">Saws</a><b>£12.00</b><button>Add to cart</button><p>600 mm</p>'
    page = Page(offer, "http://elm.example/product/saw")
    plain = without_names(without_offers(page))
    assert (plain.text, plain.distinct_classes) == ("Saw Saws 600 mm", set())
    assert "saw" not in plain.url + plain.links[0].url
    assert "£12.00" in page.text


def test_a_folder_without_labels_is_an_error(tmp_path):
    with pytest.raises(UserError, match="labelled with its type"):
        train_page_type.train_page_type([tmp_path], tmp_path / "out")
    with pytest.raises(UserError, match="page_type"):
        evaluate_types([tmp_path])


def test_a_recording_is_sampled_and_a_blogs_index_is_no_category(tmp_path):
    urls = {f"http://blog.test/{n}": {"type": "category" if n < 3 else "thread"} for n in range(500)}
    (tmp_path / "truth.json").write_text(json.dumps({"kind": "content", "urls": urls}))
    sampled = sample_urls(Recording(tmp_path))
    assert sorted(sampled) == ["other", "thread"]
    assert len(sampled["thread"]) <= PER_SITE_AND_TYPE
