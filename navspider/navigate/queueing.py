"""Scores a page's new links in one batch, and queues each in its group."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from navspider.kinds.identity.aliases import Aliases
from navspider.kinds.registry import kind_named
from navspider.navigate.cards import Cards
from navspider.navigate.frontier import Frontier, QueuedLink
from navspider.navigate.link_features import Role, SeenLink
from navspider.navigate.link_kinds import LinkKinds, centrality_of, level_of
from navspider.navigate.places import Places, Region, words_in
from navspider.navigate.prior import Prior, seen_links
from navspider.navigate.referring_pages import Referrer
from navspider.navigate.sitemaps import Sitemap
from navspider.navigate.yields import LIKELY_TARGET, PAGINATION, LinkKind, Yields
from navspider.page import Link, Page
from navspider.page.links import find_links
from navspider.page.url_parts import address_of
from navspider.page.urls import origin_of
from navspider.store.state import SiteState
from navspider.words import words

logger = logging.getLogger(__name__)


# However sure the model is, a new kind of link stays worth one look in the audit.
LEAST_PRIOR = 0.03
# The worth of the kinds that are told by their structure rather than by the model.
PRIORS = {
    LinkKind.NEXT_PAGE: 0.5,
    LinkKind.REQUIRED_PAGE: 0.15,
    LinkKind.OPTIONAL_PAGE: 0.04,
    LinkKind.ALIAS: 0.06,
    LinkKind.SITEMAP: 0.55,
    LinkKind.FILTER: 0.3,
}
# The main navigation is read whatever else is, so other ways to the same targets wait for the audit.
DISCOUNTS: dict[str, float] = {LinkKind.SIDE: 0.3, LinkKind.VARIANT: 0.15, LinkKind.FOREIGN: 0.1}
# To the model, a blog's cards look like a shop's. Once targets are known, such a page's links count for less.
OFF_TOPIC_DISCOUNT = 0.4
# A sitemap that is named after the target, and its URLs.
NAMED_SITEMAP_PRIOR = 0.7
# Any other part of a sitemap index.
UNNAMED_SITEMAP_PRIOR = 0.2
# For every link, when the lab turns the model off.
FLAT_PRIOR = 0.3
# After this many requests a group's own record speaks, so its new links need not be scored.
WELL_KNOWN = 5
# Nor need those on targets' pages, once the model has given so many of their group nearly the same prior.
STEADY_LINKS, STEADY_RANGE = 12, 0.05
BATCH = 2_000
REMEMBERED_DEAD_ENDS = 20_000
_DIGITS = re.compile(r"\d+")
# Menus are far smaller; what fills it are the links to related items.
MAX_REMEMBERED = 5_000


class SourcePage(NamedTuple):
    """The page whose links are being queued."""

    page: Page
    layout: int
    role: Role
    referrer: Referrer | None
    places: Places


class LinkQueuer:
    def __init__(
        self,
        state: SiteState,
        frontier: Frontier,
        yields: Yields,
        aliases: Aliases,
        prior: Prior | None,
        admit: Callable[[str], str | None],
        target: str,
    ) -> None:
        """`admit` gives a URL's key, or None if it is not to be fetched."""
        self.kinds = LinkKinds(state, frontier)
        self._frontier, self._yields, self._aliases, self._prior, self._admit = frontier, yields, aliases, prior, admit
        self._target_words = words(kind_named(target).link_words)
        self._keys: dict[str, str | None] = {}
        self._last_prior: dict[str, float] = {}
        self._steady: dict[str, int] = {}

    def key_of(self, url: str) -> str | None:
        if url in self._frontier.done or url in self._frontier.queue:
            return url
        if url not in self._keys:
            if len(self._keys) >= REMEMBERED_DEAD_ENDS:
                self._keys.clear()
            self._keys[url] = self._admit(url)
        return self._keys[url]

    def queue_links(self, source: SourcePage, links: list[Link]) -> None:
        done, queue, layout_bit = self._frontier.done, self._frontier.queue, 1 << source.layout
        fresh, keys = [], []
        for link in links:
            url = link.url
            if url in done or (key := url if url in queue else self.key_of(url)) is None or key in done:
                continue
            if (queued := queue.get(key)) is None or not (
                queued.layouts & layout_bit or queued.urgent or queued.alias_of
            ):
                fresh.append(link)
                keys.append(key)
        if not fresh:
            return
        seen = seen_links(source.page, fresh, source.places, source.role)
        here = address_of(source.page.url)
        kinds = [self.kinds.of(link, here, source.referrer) for link in seen]
        groups = [self._group_of(link, kind, source) for kind, link in zip(kinds, seen, strict=True)]
        priors = self._priors(seen, groups, source.page.url, source.role)
        if source.role == "other" and source.referrer and source.referrer.depth and self._aliases.knows_targets:
            priors = [
                prior if self._aliases.looks_like_target(one.address) else max(prior * OFF_TOPIC_DISCOUNT, LEAST_PRIOR)
                for one, prior in zip(seen, priors, strict=True)
            ]
        for key, one, kind, group, prior in zip(keys, seen, kinds, groups, priors, strict=True):
            standing = centrality_of(one, kind, source.referrer)
            self._offer(key, QueuedLink(one.url, group, prior, source.page.url, one.text, layout_bit, standing))

    def queue_sitemap(self, url: str, sitemap: Sitemap) -> list[str]:
        """Gives the keys of the pages that it names."""
        if sitemap.is_index:
            self.queue_sitemap_urls(sitemap.urls, url)
            return []
        named = []
        least = NAMED_SITEMAP_PRIOR if self._names_target(url) else 0.0
        name = _DIGITS.sub("", address_of(url).path)
        for start in range(0, len(sitemap.urls), BATCH):
            keyed = {key: found for found in sitemap.urls[start : start + BATCH] if (key := self._admit(found))}
            named += list(keyed)
            keyed = {key: found for key, found in keyed.items() if key not in self._frontier.done}
            seen = [SeenLink(found, address_of(found)) for found in keyed.values()]
            kinds = [LinkKind.FOREIGN if self.kinds.is_foreign(link.address) else LinkKind.LINK for link in seen]
            groups = [
                self._yields.group(kind, -1, name, link.address.pattern) for kind, link in zip(kinds, seen, strict=True)
            ]
            for key, link, group, prior in zip(
                keyed, seen, groups, self._priors(seen, groups, None, None, least), strict=True
            ):
                self._offer(key, QueuedLink(link.url, group, prior, url))
        return named

    def queue_sitemap_urls(self, urls: list[str], source: str | None) -> None:
        for url in urls:
            if url not in self._frontier.done and url not in self._frontier.queue:
                name = _DIGITS.sub("", address_of(url).path)
                prior = (
                    NAMED_SITEMAP_PRIOR
                    if self._names_target(url)
                    else UNNAMED_SITEMAP_PRIOR
                    if source
                    else PRIORS[LinkKind.SITEMAP]
                )
                self._frontier.add(
                    url, QueuedLink(url, self._yields.group(LinkKind.SITEMAP, -1, name, name), prior, source)
                )

    def queue_next_page(
        self, url: str, kind: LinkKind, source: str, layout: int, standing: int, length: int = 0
    ) -> str | None:
        """Queues a listing's next page, wherever it stood before, and gives its key. Longer listings go first."""
        key = self.key_of(url)
        if key is None or key in self._frontier.done or key in self._frontier.in_flight:
            return None
        old = self._frontier.queue.get(key)
        outranks = old and self._yields.groups[old.group].kind in PAGINATION[: PAGINATION.index(kind)]
        if not old or not (old.urgent or outranks):
            group = self._yields.group(kind, layout, "pager", address_of(url).pattern)
            self._frontier.add(
                key,
                QueuedLink(
                    url, group, PRIORS[kind] + 0.01 * length / (length + 100), source, layouts=-1, standing=standing
                ),
            )
        return key

    def queue_filters(self, source: SourcePage) -> None:
        """The listing does not show all that it has, so its filters and sort orders are a way on."""
        for key in map(self.key_of, (link.url for link in source.page.links)):
            queued = self._frontier.queue.get(key or "")
            if key and queued and key not in self._frontier.in_flight:
                group = self._yields.groups[queued.group]
                if group.kind == LinkKind.VARIANT:
                    queued.group, queued.prior = (
                        self._yields.group(LinkKind.FILTER, source.layout, "", group.pattern),
                        PRIORS[LinkKind.FILTER],
                    )
                    self._frontier.add(key, queued)

    def set_aside_if_alias(self, key: str, queued: QueuedLink) -> bool:
        if queued.alias_of or self._yields.groups[queued.group].kind not in (LinkKind.LINK, *DISCOUNTS):
            return False
        alias = self._aliases.guess(address_of(queued.url), queued.text)
        if alias:
            logger.debug("Set %r aside: by its %r, an alias of a known target.", queued.url, alias.evidence)
            queued.group = self._yields.group(LinkKind.ALIAS, -1, alias.evidence, alias.evidence)
            queued.prior, queued.alias_of = PRIORS[LinkKind.ALIAS], alias.target
            self._frontier.add(key, queued)
        return alias is not None

    def _group_of(self, link: SeenLink, kind: LinkKind, source: SourcePage) -> str:
        assert link.place and link.node is not None
        groups, level = self._yields.groups, level_of(link, kind, source.referrer)
        known = len(groups)
        name = self._yields.group(kind, source.layout, link.place.name, link.address.pattern, level)
        if len(groups) > known:
            groups[name].in_footer = bool(link.place.regions & Region.FOOTER)
            groups[name].priced = link.alike > 1 and Cards().is_offer(link.node)
        return name

    def _offer(self, key: str, queued: QueuedLink) -> None:
        """A link seen in several places stays in the group that promises most."""
        old = self._frontier.queue.get(key)
        if old is None:
            if not self.set_aside_if_alias(key, queued):
                self._frontier.add(key, queued)
            return
        queued.layouts = old.layouts = queued.layouts | old.layouts
        queued.standing = old.standing = max(queued.standing, old.standing)
        queued.text = old.text = old.text or queued.text
        self._frontier.queue.touch(key)
        if old.alias_of or key in self._frontier.in_flight:
            return
        if self._yields.estimate(queued.group, queued.prior) > self._yields.estimate(old.group, old.prior):
            self._frontier.add(key, queued)

    def _priors(
        self, links: list[SeenLink], groups: list[str], source: str | None, role: Role | None, least: float = 0.0
    ) -> list[float]:
        priors = [self._settled_prior(group) for group in groups]
        unsettled = [n for n, prior in enumerate(priors) if not prior]
        if self._prior is None:
            worths = [FLAT_PRIOR] * len(unsettled)
        else:
            worths = self._prior.worths([links[n] for n in unsettled], source, role) if unsettled else []
        for n, worth in zip(unsettled, worths, strict=True):
            kind = self._yields.groups[groups[n]].kind
            discount = 1.0 if kind == LinkKind.SIDE and worth >= LIKELY_TARGET else DISCOUNTS.get(kind, 1.0)
            priors[n] = round(max(max(worth, least) * discount, LEAST_PRIOR), 3)
            if role == "target":
                is_alike = abs(priors[n] - self._last_prior.get(groups[n], 0.0)) <= STEADY_RANGE
                self._steady[groups[n]] = self._steady.get(groups[n], 0) + 1 if is_alike else 0
            self._last_prior[groups[n]] = priors[n]
        return priors

    def _settled_prior(self, group: str) -> float:
        """0 if the model must be asked."""
        if self._yields.groups[group].kind == LinkKind.OPTIONAL_PAGE:
            return PRIORS[LinkKind.OPTIONAL_PAGE]
        tally = self._yields.of(group)
        one_sided = tally.requests >= WELL_KNOWN and (not tally.total or tally.targets > 0.9 * tally.requests)
        return self._last_prior.get(group, 0.0) if one_sided or self._steady.get(group, 0) >= STEADY_LINKS else 0.0

    def _names_target(self, url: str) -> bool:
        said = set(words_in(address_of(url).path))
        return not said.isdisjoint(self._target_words) and said.isdisjoint({"cat", "category", "tag", "brand"})


class FreshLinks:
    """A link is judged once from each layout. This is only a cache: the frontier knows that too."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, str], set[str]] = defaultdict(set)

    def of(self, page: Page, layout: int) -> list[Link]:
        known = self._known[layout, origin_of(page.base_url)]
        if len(known) > MAX_REMEMBERED:
            known.clear()
        return find_links(page.root, page.base_url, page.encoding, known)
