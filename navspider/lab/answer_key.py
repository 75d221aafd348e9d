"""Which target each page of a recording shows: from its `truth.json`, or else as the crawler itself judges."""

from functools import cached_property

from navspider.kinds.registry import target_class
from navspider.lab.recording import Recording
from navspider.navigate.layouts import Layouts
from navspider.options.options import Seed
from navspider.page.urls import site_of
from navspider.store.state import SiteState

_TARGET_OF_KIND = {"shop": "product", "forum": "thread"}


class AnswerKey:
    def __init__(self, recording: Recording, target: str = "product", models: str | None = None) -> None:
        """`target` is for a recording whose truth does not say."""
        truth = recording.truth
        self._recording, self._models = recording, models
        self.examples = tuple(truth.get("examples", ()))
        self.target = "examples" if self.examples else _TARGET_OF_KIND.get(truth.get("kind", ""), target)
        self.start: str = truth.get("start_url") or next(
            (
                url
                for url, page in recording.responses.items()
                if "html" in page.headers.get("content-type", "")
                and page.status == 200
                and not url.endswith("/robots.txt")
            ),
            next(iter(recording.responses)),
        )
        self.seed = Seed(site_of(self.start), (self.start,), self.examples)
        self._shown: dict[str, str | None] = {}

    @cached_property
    def targets(self) -> set[str]:
        return set(self._recording.truth.get("targets") or self._by_url.values())

    def shows(self, url: str) -> str | None:
        if url not in self._shown:
            self._shown[url] = self._by_url.get(self._recording.recorded_url(url) or "")
        return self._shown[url]

    @cached_property
    def _by_url(self) -> dict[str, str]:
        if "urls" in self._recording.truth:
            return {url: known["target"] for url, known in self._recording.truth["urls"].items() if known.get("target")}
        state, found = SiteState(), {}
        target, layouts = target_class(self.target)(self.seed.key, self.seed, state, self._models), Layouts(state)
        if self.examples:
            target.learn_examples([page for url in self.examples if (page := self._recording.reply(url).page)])
        for url in self._recording.responses:
            page = self._recording.reply(url).good_page
            if page and (shows := target.judge(page, layouts.cluster_of(page.layout)).shows):
                found[url] = shows
        return found
