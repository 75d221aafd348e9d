import pytest

from navspider.page.classifier.cues import LABELS, NAMES, name_cues, text_cues, word_counts


def present(names, row):
    return {name: count for name, count in zip(names, row, strict=True) if count}


@pytest.mark.parametrize(
    ("names", "cues"),
    [
        ("js-productCard__PRICE2 col-4", {"product", "card", "price"}),
        ("error404", {"error"}),
        ("quickreply", {"reply"}),
        ("quickview", {"quick"}),
        ("größe_sidebar", {"sidebar"}),
    ],
)
def test_the_cues_of_the_names(names, cues):
    assert set(present(NAMES.names, name_cues(names))) == cues


@pytest.mark.parametrize(
    ("label", "cues"),
    [
        ("ADD TO CART!", {"buy"}),
        ("Ähnliche Artikel", {"related"}),
        ("カートに入れる", {"buy"}),
        ("1.234,56 €", {"amount", "currency", "money"}),
        ("kr", {"currency"}),
        ("#12", {"number", "ordinal"}),
        ("3/4/21 10:15", {"date", "clock"}),
    ],
)
def test_the_cues_of_the_label(label, cues):
    assert set(present(LABELS.names, text_cues(label))) == {"label", *cues}


def test_words_are_counted_by_cue_across_punctuation():
    assert present(LABELS.worded, word_counts("sort:\nсортировка\nresort (buy)")) == {"sort": 2, "buy": 1}
