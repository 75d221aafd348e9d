"""Replays recordings under several policies, and counts the requests that each needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from navspider.errors import UserError
from navspider.lab.answer_key import AnswerKey
from navspider.lab.policies import runner_named
from navspider.lab.recording import Recording
from navspider.lab.replay import Replayer
from navspider.lab.scores import Scores

MILESTONES = (50, 90, 99)


@dataclass(frozen=True)
class Trial:
    site: str
    policy: str
    targets: int
    requests: int
    found_at: list[int]  # the number of the request that showed each new target

    def to_share(self, percent: int) -> int | None:
        needed = ceil(self.targets * percent / 100)
        return self.found_at[needed - 1] if needed <= len(self.found_at) else None

    @property
    def curve(self) -> list[tuple[int, int]]:
        steps = [(request, found) for found, request in enumerate(self.found_at, 1)]
        return [(0, 0), *steps, (self.requests, len(self.found_at))]


def trials(folder: Path, policies: list[str], target: str, models: str | None, budget: int) -> Iterator[Trial]:
    runners = {name: runner_named(name) for name in policies}
    recording = Recording(folder)
    key = AnswerKey(recording, target, models)
    if not key.targets:
        raise UserError(f"{folder} holds no {key.target} page; name another kind with --target.")
    for name, run in runners.items():
        replayer = Replayer(lambda url, _: recording.reply(url))
        run(replayer, key, models, budget)
        first_shown: dict[str, int] = {}
        for number, url in enumerate(replayer.requested, 1):
            if shows := key.shows(url):
                first_shown.setdefault(shows, number)
        yield Trial(recording.name, name, len(key.targets), len(replayer.requested), list(first_shown.values()))


def navigation_table(results: list[Trial]) -> Scores:
    header = ["site", "policy", "targets", "coverage", *(f"to {percent} %" for percent in MILESTONES), "requests"]
    rows = [
        [
            trial.site,
            trial.policy,
            str(trial.targets),
            f"{1000 * len(trial.found_at) // trial.targets / 1000:.3f}",
            *(str(trial.to_share(percent) or "-") for percent in MILESTONES),
            str(trial.requests),
        ]
        for trial in results
    ]
    return Scores("Requests needed to fetch a share of the targets", header, rows)
