import numpy as np

from navspider.lab import train_distance
from navspider.lab.link_samples import Samples


def test_many_recordings_are_each_ranked_without_themselves_in_a_bounded_number_of_trainings(monkeypatch):
    by_site = {f"site{n}": Samples(np.zeros((1, 1), np.float32), [n], [1.0]) for n in range(40)}
    trainings = []

    def fit(parts):
        trainings.append({part.distances[0] for part in parts})
        return trainings[-1]

    monkeypatch.setattr(train_distance, "fit_distance", fit)
    monkeypatch.setattr(train_distance, "_ranking_quality", lambda seen, samples: samples.distances[0] not in seen)
    assert train_distance._rankings(by_site, []) == dict.fromkeys(by_site, True)
    assert len(trainings) == train_distance.MAX_FOLDS
    assert min(map(len, trainings)) == 37
