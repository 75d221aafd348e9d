import json
import sys

import numpy as np
import pytest

from navspider.cli.main import main
from navspider.lab import fit_phrases as fitting
from navspider.lab import train_phrases as training
from navspider.lab.distil_vectors import distil_vectors
from navspider.lab.fit_phrases import Example, fit_phrases
from navspider.lab.phrase_examples import examples_of, other_texts
from navspider.page import Page
from navspider.words.vectors import shipped_vectors
from tests.support.product_pages import URL, product_html


@pytest.fixture
def pages(tmp_path):
    row = {"url": URL, "html": product_html("<p>Made of steel</p>"), "page_type": "product"}
    (tmp_path / "pages.jsonl").write_text(json.dumps(row))
    return str(tmp_path)


def small_teacher():
    pieces = ["<s>", " Stock", " stock", " in", "s", " 2", " 17", ",", *"abcdefghijklmnopqrtuvwxyz"]
    return pieces, np.random.default_rng(0).normal(size=(len(pieces), 80)).astype(np.float32)


def test_the_vectors_keep_one_spelling_of_each_piece_that_a_plain_text_can_hold():
    vectors = distil_vectors(*small_teacher(), ["in stock"])
    assert vectors.pieces[:4] == [" 2", " in", " stock", "a"]
    assert [vectors.pieces[row] for row in vectors.rows_of("in stocks ñip")] == [" in", " stock", "s", "i", "p"]


def test_what_is_learned_in_one_language_carries_over_to_another(monkeypatch):
    monkeypatch.setattr(fitting, "STEPS", 60)
    examples = [Example("price", "price"), Example("discount", "saving"), Example("description", "none")]
    model = fit_phrases(examples, shipped_vectors())
    assert [model.guess(word, shipped_vectors()).kind for word in ("цена", "descuento")] == ["price", "saving"]


def test_a_word_for_later_turns_in_stock_into_sold_out():
    written = [Example("here", "in", "xx"), Example("soon", "later", "xx"), Example("it is", "aside", "xx")]
    kinds = {example.text: example.kind for example in examples_of(written, [])}
    assert kinds == {"here": "in", "soon": "none", "it is": "none", "it is here": "in", "soon here": "out"}


def test_a_pages_notes_and_labels_are_not_taken_as_examples_of_neither():
    page = Page(product_html('<p>Made of steel</p><p>Sold out</p><p class="stock">Otsas</p><p>You save</p>'), URL)
    assert list(other_texts(page)) == ["trail kettle", "made of steel"]


def test_train_writes_the_weights_and_a_card_that_credits_the_teacher(pages, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "teacher_embeddings", small_teacher)
    monkeypatch.setattr(training, "LANGUAGE_FOLDS", 1)
    monkeypatch.setattr(fitting, "STEPS", 5)
    out = tmp_path / "out"
    assert main(["train", pages, "-o", str(out), "--only", "phrases"]) == 0
    assert {path.name for path in out.iterdir()} == {"phrases.md", "phrases.npz", "word_vectors.npz"}
    assert "Apache License 2.0" in (out / "phrases.md").read_text()


def test_train_names_the_extra_that_the_teacher_needs(pages, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert main(["train", pages, "-o", str(tmp_path / "out"), "--only", "phrases"]) == 2
    assert "'train' extra" in capsys.readouterr().err
