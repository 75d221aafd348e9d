"""The parts of one site's crawl."""

from collections.abc import Container
from functools import cached_property

from navspider.kinds.registry import target_class
from navspider.kinds.target import Target
from navspider.navigate.layouts import Layouts
from navspider.navigate.navigator import Navigator, Strategy
from navspider.options.options import Options, Seed
from navspider.runs.site.account import Account, Came
from navspider.runs.site.dispatcher import Dispatcher
from navspider.runs.site.health import Health
from navspider.runs.site.news import News
from navspider.runs.site.retries import Retries
from navspider.runs.site.revisits import Revisits
from navspider.runs.site.section import Section
from navspider.runs.site.subdomains import Subdomains
from navspider.runs.site.url_filter import UrlFilter
from navspider.store.state import SiteState
from navspider.traps.traps import Traps


class Parts:
    """Each keeps what it must remember in its own tables of the site's state."""

    def __init__(
        self, seed: Seed, state: SiteState, options: Options, strategy: Strategy, crawled: Container[str]
    ) -> None:
        self.seed = seed
        self.kind = target_class(options.target if seed.examples else seed.settings.target or options.target)
        exhaustive = options.thorough or self.kind.exhaustive
        self.identity = state.table("site", lasting=True)
        self.facts = state.table("run")
        self.health = Health(state)
        self.traps = Traps(state, exhaustive, options.models)
        self.gate = UrlFilter(state, seed.settings, self.traps, self.kind.shuns)
        self.revisits = Revisits(state)
        self.layouts = Layouts(state)
        self.section = Section(state) if options.scope == "section" else None
        knows_records = any(row.shows for row in self.revisits.known.values())
        self.news = News(state, self.gate.key, knows_records) if self.kind.dated_rows and not exhaustive else None
        self.navigator = Navigator(state, self.kind.name, options.models, self.gate.admit, exhaustive, strategy)
        self.frontier = self.navigator.frontier
        self.account = Account(state, self.navigator)
        self.retries = Retries(state, self.account, self.navigator)
        self.subdomains = Subdomains(state, self.navigator.aliases, crawled)
        self.dispatcher = Dispatcher(
            seed.key,
            self.navigator,
            self.gate,
            self.traps,
            self.revisits,
            self.news,
            self.account,
            self.retries,
            self.health,
        )
        self._state, self._models = state, options.models

    @property
    def name(self) -> str:
        return str(self.identity.get("name", self.seed.key))

    @property
    def opened(self) -> bool:
        return "opened" in self.facts

    @cached_property
    def target(self) -> Target:
        """Not before the start page has named the site."""
        return self.kind(self.name, self.seed, self._state, self._models)

    def is_dead_end(self, key: str) -> bool:
        """That page of a listing is not to be had, or listed nothing. One that failed is owed by itself."""
        entry = self.account.entries.get(key)
        return key in self.frontier.done and not (entry and entry.came == Came.FAILED)
