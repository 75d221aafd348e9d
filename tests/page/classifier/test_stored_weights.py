import numpy as np
import pytest

from navspider.errors import UserError
from navspider.page import Page
from navspider.page.classifier.inputs import feature_names
from navspider.page.classifier.migration import DROPPED, OLD_INPUTS
from navspider.page.classifier.page_type import page_type
from navspider.perceptron import Network

RELEASED_INPUTS = 1203
DROPPED_ROWS = [1136, 1137, 1142, 1143, 1145, 1146, 1199, 1200, 1201]
CARD = '<li class="card product"><a href="/p/{n}"><img src=1.jpg width=500 alt="Planes"></a><b class=price>${n}.50</b>'
LISTING = (
    '<title>Planes - Elm</title><script>pageType = "collection"</script><body class=catalog>'
    + '<a href="/help">Help</a>' * 90
    + "<h1>Planes</h1><label>Sort by</label><ul>"
    + "".join(CARD.format(n=n) for n in range(200))
)


def listing():
    return Page(LISTING, "http://elm.example/c/planes?page=2")


def unnamed_weights(folder, weights):
    """A file as release 0.1.0 wrote it."""
    np.savez_compressed(folder / "page_type.npz", weights0=weights, bias0=np.zeros(5, np.float32))
    return str(folder)


def test_weights_of_the_first_release_give_the_probabilities_that_they_gave_there(tmp_path):
    weights = np.sin(np.arange(RELEASED_INPUTS * 5, dtype=np.float32)).reshape(-1, 5) / 5  # every input matters
    weights[DROPPED_ROWS] = 0
    found = page_type(listing(), unnamed_weights(tmp_path, weights))
    assert list(found.probabilities.values()) == pytest.approx([0.15844, 0.24429, 0.27222, 0.19847, 0.12658], abs=1e-4)


@pytest.mark.parametrize(("row", "mean"), list(zip(DROPPED_ROWS, DROPPED.values(), strict=True)))
def test_a_dropped_input_of_the_first_release_counts_as_its_mean(tmp_path, row, mean):
    weights = np.zeros((RELEASED_INPUTS, 5), np.float32)
    weights[row, 0] = 1
    found = page_type(listing(), unnamed_weights(tmp_path, weights)).probabilities
    assert np.log(found["product"] / found["other"]) == pytest.approx(mean, abs=1e-4)


def test_every_input_of_the_first_release_is_still_computed_or_has_a_mean():
    assert len(set(OLD_INPUTS)) == RELEASED_INPUTS
    assert set(OLD_INPUTS) - set(feature_names()) == set(DROPPED)


def test_unnamed_weights_of_another_size_are_refused(tmp_path):
    with pytest.raises(UserError, match="other features"):
        page_type(listing(), unnamed_weights(tmp_path, np.ones((7, 5), np.float32)))


def test_named_weights_find_their_features_and_do_without_those_that_are_gone(tmp_path):
    weights = np.array([[50, 0, 0, 0, 0], [0, 0, 0, 9, 0]], np.float32)
    Network([weights], [np.zeros(5, np.float32)], ["no.longer.computed", "url.shape.c"]).save(
        tmp_path / "page_type.npz"
    )
    assert page_type(listing(), str(tmp_path)).probabilities["board"] > 0.99
