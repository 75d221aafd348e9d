import numpy as np
import pytest

from navspider.errors import UserError
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.classifier.released import released_inputs, wide_feature_names
from navspider.perceptron import Network

RELEASED_INPUTS = 1203
CARD = '<li class="card product"><a href="/p/{n}"><img src=1.jpg width=500 alt="Planes"></a><b class=price>${n}.50</b>'
LISTING = (
    '<title>Planes - Elm</title><script>pageType = "collection"</script><body class=catalog>'
    + '<a href="/help">Help</a>' * 90
    + "<h1>Planes</h1><label>Sort by</label><ul>"
    + "".join(CARD.format(n=n) for n in range(200))
)


def listing():
    return Page(LISTING, "http://elm.example/c/planes?page=2")


def unnamed_weights(folder, inputs):
    """A file as release 0.1.0 wrote it, in which every input matters."""
    weights = np.sin(np.arange(inputs * 5, dtype=np.float32)).reshape(inputs, 5) / 5
    np.savez_compressed(folder / "page_type.npz", weights0=weights, bias0=np.zeros(5, np.float32))
    return str(folder)


def test_weights_of_the_first_release_give_the_probabilities_that_they_gave_there(tmp_path):
    found = page_type(listing(), unnamed_weights(tmp_path, RELEASED_INPUTS))
    assert list(found.probabilities.values()) == pytest.approx([0.07308, 0.23947, 0.40432, 0.21732, 0.06581], abs=1e-4)


def test_every_input_of_the_first_release_is_still_computed():
    assert len(set(released_inputs()) & set(wide_feature_names())) == RELEASED_INPUTS


def test_unnamed_weights_of_another_size_are_refused(tmp_path):
    with pytest.raises(UserError, match="other features"):
        page_type(listing(), unnamed_weights(tmp_path, 7))


def test_named_weights_find_their_features_and_do_without_those_that_are_gone(tmp_path):
    weights = np.array([[50, 0, 0, 0, 0], [0, 0, 0, 9, 0]], np.float32)
    Network([weights], [np.zeros(5, np.float32)], ["no.longer.computed", "url.shape.c"]).save(
        tmp_path / "page_type.npz"
    )
    assert page_type(listing(), str(tmp_path)).probabilities["board"] > 0.99
