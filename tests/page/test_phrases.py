import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page.phrases import Phrases, fold

PHRASES = Phrases(["in: in stock; 在庫あり", "out: not in stock; out", "code: art nr; art; item #"])


def found_in(text):
    return [(found.kind, text[found.start : found.end]) for found in PHRASES.find(fold(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sorry, not in stock. In stock soon", [("out", "not in stock"), ("in", "In stock")]),
        ("Art.-Nr. 12, ArtNr 13", [("code", "Art.-Nr"), ("code", "ArtNr")]),
        ("Artful outdoor trout, éout", []),
        ("Item #A12", [("code", "Item #")]),
        ("現在庫ありです", [("in", "在庫あり")]),
        ("in\nstock", []),
    ],
)
def test_whole_words_are_found_and_the_longest_phrase_wins(text, expected):
    assert found_in(text) == expected


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(["not", "in", "stock", "out", "art", "nr", " ", " ", "é", "1", "\n"]), max_size=14))
def test_it_finds_what_a_regular_expression_would(parts):
    text = "".join(parts)
    pattern = r"(?<![^\W\d])(?:not {0,2}in {0,2}stock|in {0,2}stock|out|art {0,2}nr|art)(?![^\W\d])"
    assert [phrase for _, phrase in found_in(text)] == re.findall(pattern, text)
