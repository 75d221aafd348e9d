"""Chooses one site's next link, and learns from where each one led."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

from navspider.kinds.identity.aliases import Aliases
from navspider.kinds.target import Verdict
from navspider.navigate.estimates import RICH, expected_gain, has_room
from navspider.navigate.expectations import Expectations, Expected, GroupFailures
from navspider.navigate.frontier import Centrality, Frontier, Purpose, QueuedLink
from navspider.navigate.link_features import Role
from navspider.navigate.listings import Listings
from navspider.navigate.places import Places
from navspider.navigate.prior import Prior
from navspider.navigate.queueing import LinkQueuer, SourcePage
from navspider.navigate.referring_pages import Referrer, ReferringPages
from navspider.navigate.rewards import Rewards
from navspider.navigate.site_graph import SiteGraph
from navspider.navigate.sitemaps import Sitemap
from navspider.navigate.stopping import PROMISING, StopRule
from navspider.navigate.totals import SHORTFALL, WHOLE_SHARE, Totals
from navspider.navigate.yields import LIKELY_TARGET, PAGINATION, LinkKind, Yields
from navspider.page import Link, Page
from navspider.page.content import heading_of
from navspider.page.url_parts import address_of
from navspider.store.state import SiteState

# What any next link of a site is worth, against other sites, while its targets keep coming.
PRODUCTIVE_SITE_GAIN = 0.3
# The home page of a crawl that starts elsewhere.
HOME_PRIOR = 0.4
# So many links are kept for the next run; its listings and sitemaps lead to the others again.
MAX_LEFT_OVER = 20_000
# Ranking every group again costs about as much as a request does for each this many groups.
GROUPS_PER_RERANK = 40
_REQUIRED_KINDS = (LinkKind.NEXT_PAGE, LinkKind.REQUIRED_PAGE)


@dataclass(frozen=True)
class Strategy:
    """The lab turns these off to show what each adds."""

    prior: bool = True
    learning: bool = True


class SiteNavigator:
    def __init__(
        self,
        state: SiteState,
        target: str,
        models: str | None,
        admit: Callable[[str], str | None],
        exhaustive: bool,
        strategy: Strategy,
    ) -> None:
        self.yields = Yields(state, learning=strategy.learning)
        self.frontier = Frontier(state, partial(expected_gain, self.yields))
        self.stop_rule = StopRule(state, enabled=not exhaustive)
        self.graph = SiteGraph(state)
        self.referrers = ReferringPages(state)
        self.aliases = Aliases(state)
        prior = Prior(target, models) if strategy.prior else None
        self.queuer = LinkQueuer(state, self.frontier, self.yields, self.aliases, prior, admit, target)
        self._in_flight: dict[str, tuple[str, float]] = {}  # each key's group, and its estimate when it was picked
        self.totals = Totals(state, self.shown_by)
        self.expectations = Expectations(state, self.yields, self.aliases, target)
        self.listings = Listings(
            state, self.frontier, self.referrers, self.yields, self.queuer, self.aliases, self.totals
        )
        self._rewards = Rewards(self.frontier, self.yields, self.referrers, self.listings)
        self._picks_since_rerank = 0

    def prioritize(self, key: str, url: str, purpose: str, source: str | None = None) -> None:
        """Puts a URL before all others."""
        group = self.yields.group(LinkKind.GIVEN, place=purpose)
        if key in self._in_flight:
            self.frontier.queue[key].group = group
        else:
            self.frontier.in_flight.discard(key)  # it may have been parked
            self.frontier.add(key, QueuedLink(url, group, source=source, standing=Centrality.MENU, urgent=True))

    def follow(self, key: str, url: str, source: str | None) -> None:
        """Puts a link of the user's before the navigator's own choices, unless it has been sent."""
        if key not in self.frontier.done and key not in self._in_flight:
            group = self.yields.group(LinkKind.LINK, place="followed")
            queued = self.frontier.queue.get(key) or QueuedLink(url, group, source=source)
            self.frontier.in_flight.discard(key)  # it may have been postponed
            self.frontier.add(key, replace(queued, urgent=True, is_followed=True))

    def suggest(self, url: str) -> None:
        """A page that nothing may link to, and that is likely to lead everywhere."""
        if key := self.queuer.key_of(url):
            self.frontier.add(
                key, QueuedLink(url, self.yields.group(LinkKind.LINK), HOME_PRIOR, layouts=-1, standing=Centrality.MENU)
            )

    def know(self, key: str, url: str, shows: str) -> None:
        """A target from an earlier run: links to it are not new."""
        self.frontier.close(key, shows)
        self.aliases.learn(address_of(url), "", shows)

    def useful_pages(self) -> list[str]:
        return [url for url, referrer in self.referrers.pages.items() if referrer.is_useful]

    def promising_links(self) -> list[str]:
        queue = (queued for queued in self.frontier.queue.values() if not self.purpose(queued))
        promising = (
            queued.asked for queued in queue if expected_gain(self.yields, queued.group, queued.prior) >= PROMISING
        )
        return list(islice(promising, MAX_LEFT_OVER))

    def shown_by(self, key: str) -> str | None:
        """The target that a link showed, or surely would."""
        queued = self.frontier.queue.get(key)
        return (queued.alias_of if queued else self.frontier.done.get(key)) or None

    def leads_on(self, queued: QueuedLink) -> bool:
        """Links like it are no targets, and have led to some. The stop rule ends them when they cease to."""
        tally = self.yields.of(self.yields.groups[queued.group].tally_keys[0])
        return self.stop_rule.enabled and tally.total > 0 and not tally.targets

    def label_of(self, queued: QueuedLink) -> str:
        """What its page should be called: as the link is, or as the listing that it continues."""
        before = self.totals.pages.get(self.queuer.key_of(queued.source) or "") if queued.source else None
        return before.name if before and self.is_next_page(queued) else queued.text

    def is_next_page(self, queued: QueuedLink) -> bool:
        return self.yields.groups[queued.group].kind in PAGINATION

    def continues_a_listing(self, queued: QueuedLink) -> bool:
        """One that is followed for as long as it lists something fresh."""
        return self.yields.groups[queued.group].kind in _REQUIRED_KINDS

    def set_languages(self, languages: list[str]) -> None:
        self.queuer.kinds.set_languages(languages)

    def has_targets_but_no_listing(self) -> bool:
        """Beside the home page, which may show a few."""
        listing = (page for page in self.totals.pages.values() if page.items and address_of(page.url).pattern != "/")
        return self.stop_rule.targets > 0 and not any(listing)

    def found(self) -> set[str]:
        """The targets that links have shown."""
        return set(filter(None, self.frontier.done.values()))

    def has_target_of(self, queued: QueuedLink) -> bool:
        """Another URL has shown what this link names."""
        alias = self.aliases.guess(address_of(queued.url), queued.text)
        return alias is not None and not alias.evidence.endswith("other-id")

    def in_sitemaps(self) -> set[str]:
        """The targets that the sitemaps name."""
        return self.totals.in_sitemaps(chain(self.frontier.done, self.frontier.queue))

    def sitemaps_fill_in(self, found: set[str]) -> bool:
        """Whether they name all that the listings showed, and more: what limits those does not limit them."""
        if self.totals.largest > SHORTFALL * len(found):
            return False
        named = self.in_sitemaps()
        return len(named) >= WHOLE_SHARE * len(found) and not named <= self.totals.listed()

    def expected_of_queue(self) -> Counter[Expected]:
        """What the links that wait would bring."""
        sizes = Counter(queued.group for queued in self.frontier.queue.values())
        counts: Counter[Expected] = Counter()
        for group, size in sizes.items():
            if (key := self.frontier.head(group)) and (promise := self.expectations.of(self.frontier.queue[key])):
                counts[promise] += size
        return counts

    def still_wanted(self, failures: Counter[str]) -> list[tuple[str, QueuedLink]]:
        """Links that the stop rule has left, though they surely lead to targets, or only failures put them off."""
        listed = {key for page in self.totals.pages.values() for key in page.items}
        return [
            (key, queued)
            for key, queued in self.frontier.queue.items()
            if (failures[queued.group] and self.expectations.of(queued, GroupFailures(failures[queued.group])))
            or (self._is_a_sure_target(queued, key in listed) and not self.has_target_of(queued))
        ]

    def try_again(self, key: str, queued: QueuedLink) -> None:
        """Puts a link before all others, in its own group."""
        if key in self.frontier.done:
            del self.frontier.done[key]
        self.frontier.add(key, replace(queued, urgent=True, layouts=-1))

    def purpose(self, queued: QueuedLink) -> str:
        """As given to `prioritize`; empty for a link of the navigator's own choice."""
        group = self.yields.groups[queued.group]
        return str(group.place) if group.kind == LinkKind.GIVEN else ""

    def peek(self) -> tuple[str, float] | None:
        """The key of the link to follow next and its expected gain. None: there is none, or the stop rule says no."""
        if key := self.frontier.urgent():
            return key, 1.0
        best = self._best()
        overdue = self._picks_since_rerank * GROUPS_PER_RERANK >= self.frontier.group_count
        if best and self._rewards.outdate_ranking and best[1] < RICH and (overdue or not self._allows(best[1])):
            self.frontier.rerank()
            self._rewards.outdate_ranking, self._picks_since_rerank = False, 0
            best = self._best()
        if best and not self._allows(best[1]):
            best = self._owed()
        return best

    def next_gain(self) -> float:
        """How this site compares with others."""
        best = self.peek()
        return (
            0.0 if best is None else max(best[1], PRODUCTIVE_SITE_GAIN) if self.stop_rule.audit_spent < 1 else best[1]
        )

    def has_room(self, key: str, estimate: float) -> bool:
        queued = self.frontier.queue[key]
        in_flight = self._in_flight.values()
        return (
            queued.urgent or not in_flight or has_room(self.yields, self.stop_rule, queued.group, estimate, in_flight)
        )

    def start(self, key: str, estimate: float) -> QueuedLink:
        queued: QueuedLink = self.frontier.queue[key]
        self.frontier.in_flight.add(key)
        self._in_flight[key] = queued.group, estimate
        self._picks_since_rerank += 1
        return queued

    def postpone(self, key: str) -> None:
        """Keeps a started link out of the ranking until it is started again."""
        del self._in_flight[key]

    def drop(self, key: str, shows: str = "") -> None:
        """The link is dealt with, and says nothing about its group."""
        self._in_flight.pop(key, None)
        self.frontier.close(key, shows)

    def redirect(self, key: str, new_key: str, url: str, temporary: bool, is_guessed: bool = False) -> None:
        queued = self.frontier.queue[key]
        self.drop(key)
        via, temporary = [*(queued.via or []), queued.url], temporary or queued.temporary
        moved = replace(queued, url=url, via=via, temporary=temporary, is_guessed=is_guessed)
        self.frontier.add(new_key, replace(moved, layouts=-1, alias_of="", urgent=True))

    def undo_guess(self, key: str, written_key: str) -> None:
        """The link is asked for as it was written, and may still redirect to the guess."""
        queued = self.frontier.queue[key]
        self.drop(key)
        del self.frontier.done[key]
        if written_key not in self.frontier.in_flight:
            self.try_again(written_key, replace(queued, url=queued.asked, via=None, is_guessed=False))

    def on_no_page(self, key: str, dead: bool, excused: bool = False) -> None:
        """`excused`: the server failed, which says nothing against the links like this one."""
        queued: QueuedLink = self.frontier.queue[key]
        if excused:
            self.drop(key)
        else:
            self._spend(key, Verdict())
            if dead:
                self.yields.note_dead(queued.group)
        group = self.yields.groups[queued.group]
        if group.kind in PAGINATION and queued.source and (before := self.referrers.pages.get(queued.source)):
            self.listings.skip_gap(queued.source, before, group.layout)

    def on_sitemap(self, key: str, sitemap: Sitemap) -> None:
        queued = self._spend(key, Verdict())
        lists_targets = any(map(self.frontier.done.get, sitemap.urls))
        self.referrers.pages[queued.url] = Referrer(
            queued.group, queued.source, Centrality.MAIN, queued.url, lists_targets=lists_targets
        )
        self.totals.note_sitemap(queued.url, self.queuer.queue_sitemap(queued.url, sitemap))

    def on_page(self, key: str, page: Page, layout: int, verdict: Verdict, links: list[Link], new_records: int) -> None:
        queued = self._spend(key, verdict, new_records)
        if verdict.shows and self.purpose(queued) != Purpose.NEEDED:
            self.aliases.learn(address_of(queued.url), queued.text or heading_of(page), verdict.shows)
            if page.canonical != queued.url and page.canonical in verdict.aliases:
                self.aliases.learn(address_of(page.canonical), "", verdict.shows)
        role: Role = "target" if verdict.shows else "listing" if verdict.listing else "other"
        group = self.yields.groups[queued.group]
        if role == "listing":
            self.expectations.note_listing(queued.group)
        self.graph.on_page(group, layout, role, page.url, new_records)
        is_start = queued.source is None and self.purpose(queued) == Purpose.START
        referrer, before = self.referrers.add(queued, group.kind) if role != "target" or is_start else (None, None)
        source = SourcePage(page, layout, role, referrer, Places(page.root))
        self.queuer.queue_links(source, links)
        if referrer and links and role != "target":
            self.listings.follow_pagination(source, referrer, before, gave_records=new_records > 0)
            if referrer.lists_targets and role == "listing" and not before:
                self._rewards.note_branches(referrer)

    def _is_a_sure_target(self, queued: QueuedLink, is_listed: bool) -> bool:
        """URLs of its pattern may have lost their worth to 404s, which say nothing of this one. Duplicates do."""
        tally = self.yields.of(self.yields.groups[queued.group].tally_keys[0])
        is_among_dead_links = tally.dead > tally.repeats
        if is_among_dead_links and 2 * tally.new >= tally.live > 0:
            return True
        is_likely = is_listed or (is_among_dead_links and queued.prior >= LIKELY_TARGET)
        return is_likely and self.expectations.of(queued) == Expected.TARGET

    def _best(self) -> tuple[str, float] | None:
        while best := self.frontier.best():
            if not self.queuer.set_aside_if_alias(best[0], self.frontier.queue[best[0]]):
                break
        return best

    def _allows(self, estimate: float) -> bool:
        return self.stop_rule.allows(estimate, self.listings.covered(self.stop_rule.targets))

    def _owed(self) -> tuple[str, float] | None:
        """What is fetched even when the audit is over."""
        owed = (group for group in self.frontier.groups() if self.yields.groups[group].kind in _REQUIRED_KINDS)
        return next(((key, PROMISING) for group in owed if (key := self.frontier.head(group))), None)

    def _spend(self, key: str, verdict: Verdict, new_records: int = 0) -> QueuedLink:
        queued: QueuedLink = self.frontier.queue[key]
        _, estimate = self._in_flight.pop(key)
        self.frontier.close(key, verdict.shows or "")
        self.yields.spend(queued.group, queued.prior, verdict.shows is not None or verdict.new, verdict.new)
        for _ in range(new_records):
            self.stop_rule.found()
            self._rewards.found(queued)
        if not new_records and self.yields.groups[queued.group].kind != LinkKind.REQUIRED_PAGE:
            self.stop_rule.spend(estimate)
        return queued
