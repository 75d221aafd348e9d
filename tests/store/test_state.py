from dataclasses import dataclass

import numpy as np
import pytest

from navspider.errors import UserError
from navspider.perceptron import Network, load_network
from navspider.store.state import SiteState


@dataclass
class Count:
    seen: int


def test_a_checkpoint_holds_only_what_changed():
    state = SiteState({"counts": {"kept": {"seen": 1}, "raised": {"seen": 1}, "dropped": {"seen": 1}}})
    counts = state.table("counts", Count)
    counts["raised"].seen += 1
    counts.touch("raised")
    del counts["dropped"]
    state.part("other.example").table("names", lasting=True)["a"] = "b"
    assert state.take_changes() == {
        "counts": {"raised": {"seen": 2}, "dropped": None},
        "lasting.other.example/names": {"a": "b"},
    }
    assert state.take_changes() == {}


def test_a_model_that_is_broken_or_made_for_other_features_is_refused(tmp_path):
    Network([np.ones((3, 2), np.float32)], [np.zeros(2, np.float32)]).save(tmp_path / "small.npz")
    (tmp_path / "broken.npz").write_text("weights")
    assert load_network("small", 3, str(tmp_path)).probabilities(np.ones(3, np.float32)).tolist() == [0.5, 0.5]
    with pytest.raises(UserError, match="other features"):
        load_network("small", 4, str(tmp_path))
    with pytest.raises(UserError, match="not a model"):
        load_network("broken", 3, str(tmp_path))
