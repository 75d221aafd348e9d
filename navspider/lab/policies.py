"""Ways to crawl a recording, for comparison."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Protocol, runtime_checkable

from navspider.errors import UserError
from navspider.lab.answer_key import AnswerKey
from navspider.lab.replay import Replayer
from navspider.navigate.site_navigator import Strategy
from navspider.options.options import Options
from navspider.page import Page
from navspider.page.urls import site_of
from navspider.runs.site.all_sites import Crawl
from navspider.runs.site.messages import redirect_of
from navspider.runs.site.url_filter import is_file
from navspider.store.state import SiteState
from navspider.traps.url_rules import hard_refusal

CONCURRENCY = 8
# Crawls a recording through the replayer, with a folder of models, within a budget.
Runner = Callable[[Replayer, AnswerKey, str | None, int], None]


@runtime_checkable
class Policy(Protocol):
    """What a user's class must have. It is built with no arguments, once for each site."""

    def learn(self, url: str, page: Page | None, new_links: list[str], new_target: bool) -> None:
        """After each request. `new_links` are the site's fetchable URLs that no earlier page had."""

    def next_url(self) -> str | None:
        """None ends the crawl."""


class BreadthFirst:
    def __init__(self) -> None:
        self._queue: deque[str] = deque()

    def learn(self, url: str, page: Page | None, new_links: list[str], new_target: bool) -> None:
        self._queue.extend(new_links)

    def next_url(self) -> str | None:
        return self._queue.popleft() if self._queue else None


def _run_policy(kind: Callable[[], Policy], replayer: Replayer, key: AnswerKey, _: str | None, budget: int) -> None:
    policy, seen, found = kind(), {key.start}, set[str]()
    url: str | None = key.start
    while url and len(replayer.requested) < budget and len(found) < len(key.targets):
        response = replayer.fetch(url)
        links = (
            [link.url for link in response.good_page.links]
            if response.good_page
            else [redirect_of(url, response) or url]
        )
        fresh = [link for link in dict.fromkeys(links) if link not in seen and site_of(link) == key.seed.key]
        seen.update(fresh)
        known = len(found)
        found.update(filter(None, [key.shows(url)] if response.good_page else []))
        policy.learn(
            url,
            response.page,
            [link for link in fresh if not is_file(link) and not hard_refusal(link)],
            len(found) > known,
        )
        url = policy.next_url()


def _run_navigator(strategy: Strategy, replayer: Replayer, key: AnswerKey, models: str | None, budget: int) -> None:
    options = Options((key.seed,), target=key.target, max_pages=budget, models=models, concurrency=CONCURRENCY)
    crawl = Crawl(options, strategy)
    deque(replayer.run(crawl, crawl.open_site(key.seed, SiteState())), maxlen=0)


POLICIES: dict[str, Runner] = {
    "breadth-first": partial(_run_policy, BreadthFirst),
    "prior": partial(_run_navigator, Strategy(learning=False)),
    "online": partial(_run_navigator, Strategy(prior=False)),
    "both": partial(_run_navigator, Strategy()),
}


def runner_named(name: str) -> Runner:
    if name in POLICIES:
        return POLICIES[name]
    try:
        kind = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"{name!r} is none of {', '.join(POLICIES)}, nor a module:Class ({error}).") from error
    if not isinstance(kind, type) or not issubclass(kind, Policy):
        raise UserError(f"{name} is not a class with the methods learn and next_url.")
    return partial(_run_policy, kind)
