import numpy as np
import pytest

from navspider.lab.phrase_examples import listed_phrases, written_phrases
from navspider.words.meaning import meaning_of
from navspider.words.vectors import plain, shipped_vectors


def test_the_model_is_rarely_wrong_about_phrases_that_it_was_not_trained_on():
    tests = written_phrases("test")
    said = [meant == test.kind for test in tests if (meant := meaning_of(test.text)) not in (None, "none")]
    assert sum(said) / len(said) >= 0.95
    assert sum(said) / sum(test.kind != "none" for test in tests) >= 0.5


def test_no_test_phrase_is_trained_on():
    trained = {example.text for example in (*written_phrases("train"), *listed_phrases())}
    assert [test.text for test in written_phrases("test") if test.text in trained] == []


@pytest.mark.parametrize("text", ["", " - ", "1299", "\ud800", "ᚠᚢᚦ", "sold out " * 20])
def test_what_is_no_short_phrase_means_nothing(text):
    assert meaning_of(text) in (None, "none")


def test_only_the_number_zero_differs_from_the_others():
    assert plain("Stock: 1,250!") == plain("stock 7") != plain("Stock: 0")


def test_a_word_is_closer_to_its_translation_than_to_another_word():
    price, translation, other = (shipped_vectors().of_pieces(word).mean(axis=0) for word in ("price", "цена", "garden"))
    assert np.linalg.norm(price - translation) < np.linalg.norm(price - other)
