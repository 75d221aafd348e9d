"""Chooses one site's next link, and learns from where each one led."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

from navspider.kinds.identity.aliases import Aliases
from navspider.kinds.target import Verdict
from navspider.navigate.chart import Chart
from navspider.navigate.estimates import RICH, expected_gain
from navspider.navigate.filing import Filer, Source
from navspider.navigate.frontier import Frontier, Lead, Purpose, Standing
from navspider.navigate.link_features import Role
from navspider.navigate.listings import Listings
from navspider.navigate.pacing import has_room
from navspider.navigate.places import Places
from navspider.navigate.prior import Prior
from navspider.navigate.promises import Promise, Promises, Setbacks
from navspider.navigate.rewards import Rewards
from navspider.navigate.sitemaps import Sitemap
from navspider.navigate.stopping import PROMISING, StopRule
from navspider.navigate.totals import SHORTFALL, Totals
from navspider.navigate.trails import Trail, Trails
from navspider.navigate.yields import FLIPS, LIKELY_TARGET, Kind, Yields
from navspider.page import Link, Page
from navspider.page.content import heading_of
from navspider.page.url_parts import address_of
from navspider.store.state import SiteState

# What any next link of a site is worth, against other sites, while its targets keep coming.
ON_A_ROLL = 0.3
# The home page of a crawl that starts elsewhere.
HOME_PRIOR = 0.4
# So many links are kept for the next run; its listings and sitemaps lead to the others again.
MAX_LEFT_OVER = 20_000
# Ranking every group again costs about as much as a request does for each this many groups.
GROUPS_PER_RERANK = 40
_OWED_KINDS = (Kind.FLIP, Kind.OWED_FLIP)


@dataclass(frozen=True)
class Strategy:
    """The lab turns these off to show what each adds."""

    prior: bool = True
    learning: bool = True


class Navigator:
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
        self.chart = Chart(state)
        self.trails = Trails(state)
        self.aliases = Aliases(state)
        prior = Prior(target, models) if strategy.prior else None
        self.filer = Filer(state, self.frontier, self.yields, self.aliases, prior, admit, target)
        self._in_flight: dict[str, tuple[str, float]] = {}  # each key's group, and its estimate when it was picked
        self.totals = Totals(state, self.shown_by)
        self.promises = Promises(state, self.yields, self.aliases, target)
        self.listings = Listings(state, self.frontier, self.trails, self.yields, self.filer, self.aliases, self.totals)
        self._rewards = Rewards(self.frontier, self.yields, self.trails, self.listings)
        self._picks_since_rerank = 0

    def urge(self, key: str, url: str, purpose: str, source: str | None = None) -> None:
        """Puts a URL before all others."""
        group = self.yields.group(Kind.GIVEN, place=purpose)
        if key in self._in_flight:
            self.frontier.leads[key].group = group
        else:
            self.frontier.in_flight.discard(key)  # it may have been parked
            self.frontier.add(key, Lead(url, group, source=source, standing=Standing.MENU, urgent=True))

    def suggest(self, url: str) -> None:
        """A page that nothing may link to, and that is likely to lead everywhere."""
        if key := self.filer.key_of(url):
            self.frontier.add(
                key, Lead(url, self.yields.group(Kind.LINK), HOME_PRIOR, layouts=-1, standing=Standing.MENU)
            )

    def know(self, key: str, url: str, shows: str) -> None:
        """A target from an earlier run: links to it are not new."""
        self.frontier.close(key, shows)
        self.aliases.learn(address_of(url), "", shows)

    def useful_pages(self) -> list[str]:
        return [url for url, trail in self.trails.pages.items() if trail.is_useful]

    def promising_links(self) -> list[str]:
        leads = (lead for lead in self.frontier.leads.values() if not self.purpose(lead))
        promising = (lead.asked for lead in leads if expected_gain(self.yields, lead.group, lead.prior) >= PROMISING)
        return list(islice(promising, MAX_LEFT_OVER))

    def shown_by(self, key: str) -> str | None:
        """The target that a link showed, or surely would."""
        lead = self.frontier.leads.get(key)
        return (lead.alias_of if lead else self.frontier.done.get(key)) or None

    def leads_on(self, lead: Lead) -> bool:
        """Links like it are no targets, and have led to some. The stop rule ends them when they cease to."""
        tally = self.yields.of(self.yields.groups[lead.group].tally_keys[0])
        return self.stop_rule.enabled and tally.total > 0 and not tally.targets

    def label_of(self, lead: Lead) -> str:
        """What its page should be called: as the link is, or as the listing that it continues."""
        before = self.totals.pages.get(self.filer.key_of(lead.source) or "") if lead.source else None
        return before.name if before and self.is_next_page(lead) else lead.text

    def is_next_page(self, lead: Lead) -> bool:
        return self.yields.groups[lead.group].kind in FLIPS

    def found(self) -> set[str]:
        """The targets that links have shown."""
        return set(filter(None, self.frontier.done.values()))

    def has_target_of(self, lead: Lead) -> bool:
        """Another URL has shown what this link names."""
        alias = self.aliases.guess(address_of(lead.url), lead.text)
        return alias is not None and not alias.evidence.endswith("other-id")

    def sitemaps_fill_in(self, found: set[str]) -> bool:
        """Whether they have given what the listings hold back, as far as can be told."""
        keys = chain(self.frontier.done, self.frontier.leads)
        return self.totals.largest <= SHORTFALL * len(found) and self.totals.are_in_sitemaps(found, keys)

    def promised(self) -> Counter[Promise]:
        """What the links that wait would bring."""
        sizes = Counter(lead.group for lead in self.frontier.leads.values())
        counts: Counter[Promise] = Counter()
        for group, size in sizes.items():
            if (key := self.frontier.head(group)) and (promise := self.promises.of(self.frontier.leads[key])):
                counts[promise] += size
        return counts

    def still_wanted(self, failures: Counter[str]) -> list[tuple[str, Lead]]:
        """Links that the stop rule has left, though they surely lead to targets, or only failures put them off."""
        listed = {key for page in self.totals.pages.values() for key in page.items}
        return [
            (key, lead)
            for key, lead in self.frontier.leads.items()
            if (failures[lead.group] and self.promises.of(lead, Setbacks(failures[lead.group])))
            or (
                (key in listed or self._is_among_dead_links(lead))
                and self.promises.of(lead) == Promise.TARGET
                and not self.has_target_of(lead)
            )
        ]

    def try_again(self, key: str, lead: Lead) -> None:
        """Puts a link before all others, in its own group."""
        if key in self.frontier.done:
            del self.frontier.done[key]
        self.frontier.add(key, replace(lead, urgent=True, layouts=-1))

    def purpose(self, lead: Lead) -> str:
        """As given to `urge`; empty for a link of the navigator's own choice."""
        group = self.yields.groups[lead.group]
        return str(group.place) if group.kind == Kind.GIVEN else ""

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

    def promise(self) -> float:
        """How this site compares with others."""
        best = self.peek()
        return 0.0 if best is None else max(best[1], ON_A_ROLL) if self.stop_rule.dry < 1 else best[1]

    def has_room(self, key: str, estimate: float) -> bool:
        lead = self.frontier.leads[key]
        in_flight = self._in_flight.values()
        return lead.urgent or not in_flight or has_room(self.yields, self.stop_rule, lead.group, estimate, in_flight)

    def launch(self, key: str, estimate: float) -> Lead:
        lead: Lead = self.frontier.leads[key]
        self.frontier.in_flight.add(key)
        self._in_flight[key] = lead.group, estimate
        self._picks_since_rerank += 1
        return lead

    def park(self, key: str) -> None:
        """Keeps a launched link out of the ranking until it is launched again."""
        del self._in_flight[key]

    def drop(self, key: str, shows: str = "") -> None:
        """The link is dealt with, and says nothing about its group."""
        self._in_flight.pop(key, None)
        self.frontier.close(key, shows)

    def redirect(self, key: str, new_key: str, url: str, temporary: bool) -> None:
        lead = self.frontier.leads[key]
        self.drop(key)
        via, temporary = [*(lead.via or []), lead.url], temporary or lead.temporary
        self.frontier.add(
            new_key, replace(lead, url=url, layouts=-1, alias_of="", urgent=True, via=via, temporary=temporary)
        )

    def arrive_nowhere(self, key: str, dead: bool, excused: bool = False) -> None:
        """`excused`: the server failed, which says nothing against the links like this one."""
        lead: Lead = self.frontier.leads[key]
        if excused:
            self.drop(key)
        else:
            self._spend(key, Verdict())
            if dead:
                self.yields.note_dead(lead.group)
        group = self.yields.groups[lead.group]
        if group.kind in FLIPS and lead.source and (before := self.trails.pages.get(lead.source)):
            self.listings.bridge(lead.source, before, group.layout)

    def arrive_at_sitemap(self, key: str, sitemap: Sitemap) -> None:
        lead = self._spend(key, Verdict())
        lists_targets = any(map(self.frontier.done.get, sitemap.urls))
        self.trails.pages[lead.url] = Trail(
            lead.group, lead.source, Standing.SKELETON, lead.url, lists_targets=lists_targets
        )
        self.totals.note_sitemap(lead.url, self.filer.file_sitemap(lead.url, sitemap))

    def arrive(self, key: str, page: Page, layout: int, verdict: Verdict, links: list[Link], new_records: int) -> None:
        lead = self._spend(key, verdict, new_records)
        if verdict.shows and self.purpose(lead) != Purpose.NEEDED:
            self.aliases.learn(address_of(lead.url), lead.text or heading_of(page), verdict.shows)
            if page.canonical != lead.url and page.canonical in verdict.aliases:
                self.aliases.learn(address_of(page.canonical), "", verdict.shows)
        role: Role = "target" if verdict.shows else "listing" if verdict.listing else "other"
        group = self.yields.groups[lead.group]
        if role == "listing":
            self.promises.note_listing(lead.group)
        self.chart.arrive(group, layout, role, page.url, new_records)
        is_start = lead.source is None and self.purpose(lead) == Purpose.START
        trail, before = self.trails.leave(lead, group.kind) if role != "target" or is_start else (None, None)
        source = Source(page, layout, role, trail, Places(page.root))
        self.filer.file_links(source, links)
        if trail and links and role != "target":
            self.listings.turn(source, trail, before, gave_records=new_records > 0)
            if trail.lists_targets and role == "listing" and not before:
                self._rewards.note_branches(trail)

    def _is_among_dead_links(self, lead: Lead) -> bool:
        """It looks like a target, and URLs of its pattern have lost their worth to 404s, not to duplicates."""
        tally = self.yields.of(self.yields.groups[lead.group].tally_keys[0])
        return lead.prior >= LIKELY_TARGET and tally.dead > tally.repeats

    def _best(self) -> tuple[str, float] | None:
        while best := self.frontier.best():
            if not self.filer.set_aside_if_alias(best[0], self.frontier.leads[best[0]]):
                break
        return best

    def _allows(self, estimate: float) -> bool:
        return self.stop_rule.allows(estimate, self.listings.covered(self.stop_rule.targets))

    def _owed(self) -> tuple[str, float] | None:
        """What is fetched even when the audit is over."""
        owed = (group for group in self.frontier.groups() if self.yields.groups[group].kind in _OWED_KINDS)
        return next(((key, PROMISING) for group in owed if (key := self.frontier.head(group))), None)

    def _spend(self, key: str, verdict: Verdict, new_records: int = 0) -> Lead:
        lead: Lead = self.frontier.leads[key]
        _, estimate = self._in_flight.pop(key)
        self.frontier.close(key, verdict.shows or "")
        self.yields.spend(lead.group, lead.prior, verdict.shows is not None or verdict.new, verdict.new)
        for _ in range(new_records):
            self.stop_rule.found()
            self._rewards.found(lead)
        if not new_records and self.yields.groups[lead.group].kind != Kind.OWED_FLIP:
            self.stop_rule.spend(estimate)
        return lead
