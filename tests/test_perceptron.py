import numpy as np

from navspider.perceptron import read_network


def test_a_model_opens_with_the_extra_array_that_an_older_numpy_saved_in_it(tmp_path):
    arrays = {"weights0": np.ones((1, 2)), "bias0": np.zeros(2), "inputs": np.array(["size"])}
    np.savez_compressed(tmp_path / "small.npz", **arrays, other=np.array(False))
    network = read_network("small", str(tmp_path))
    assert (len(network.weights), network.inputs) == (1, ["size"])
