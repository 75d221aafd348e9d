"""Training rows for the distance model."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from navspider.lab.answer_key import AnswerKey
from navspider.lab.labelled_pages import Labelled
from navspider.lab.link_graph import FAR, LinkGraph
from navspider.lab.recording import Recording
from navspider.navigate.link_features import Role, SeenLink, link_features
from navspider.navigate.places import Places
from navspider.navigate.prior import seen_links
from navspider.page.url_parts import address_of
from navspider.page.urls import resolve
from navspider.perceptron import Matrix

SOURCES_PER_PATTERN = 8
# The navigator chooses between groups, so a group of a thousand links must not outweigh one of ten.
LINKS_PER_GROUP = 20
# For each target: the page types at distance 0 and 1.
NEAR_TYPES = {"product": ("product", "category"), "thread": ("thread", "board")}


@dataclass(frozen=True)
class Samples:
    rows: Matrix
    distances: list[int]
    weights: list[float]


def recorded_samples(recording: Recording, key: AnswerKey) -> Samples | None:
    """Each link also appears as a sitemap would show it, and as if the kind of target were unknown."""
    graph = LinkGraph(recording, key)
    rows, distances = [], []
    taken: dict[tuple[str, str, int], set[str]] = defaultdict(set)
    groups = []
    for url in _sources(graph):
        page = recording.reply(url).page
        if page is None:
            continue
        role: Role = (
            "target" if graph.vertices[url].shows else "listing" if graph.distance(key.start, url) == 1 else "other"
        )
        chosen = []
        for link in seen_links(page, page.links, Places(page.root), role):
            if link.url != url and link.place and (distance := graph.distance(url, link.url)) is not None:
                group = link.place.name, link.address.pattern, distance
                if len(taken[group]) < LINKS_PER_GROUP and link.url not in taken[group]:
                    taken[group].add(link.url)
                    chosen.append((link, distance, group))
        if chosen:
            links = [link for link, _, _ in chosen]
            bare = [SeenLink(link.url, link.address) for link in links]
            rows += [link_features(links, address_of(url), role, target) for target in (key.target, "")]
            rows.append(link_features(bare, None, None, key.target))
            distances += [distance for _, distance, _ in chosen] * 3
            groups += [(group, share) for share in (1.0, 0.4, 0.2) for _, _, group in chosen]
    if not rows:
        return None
    weights = np.array([share / len(taken[group]) ** 0.5 for group, share in groups])
    return Samples(np.vstack(rows), distances, (weights / weights.sum()).tolist())


def labelled_samples(pages: Iterable[Labelled]) -> Samples | None:
    """Many domains' URLs with their page types."""
    rows, distances = [], []
    for page in pages:
        url = resolve(page["url"], page["url"])
        if url is None or page.get("url_is_site_root") or not page.get("page_type") or len(address_of(url).path) < 2:
            continue
        for target, near in NEAR_TYPES.items():
            rows.append(link_features([SeenLink(url, address_of(url))], None, None, target))
            distances.append(near.index(page["page_type"]) if page["page_type"] in near else FAR)
    if not rows:
        return None
    counts = Counter(distances)
    weights = np.array([counts[distance] ** -0.5 for distance in distances])
    return Samples(np.vstack(rows), distances, (weights / weights.sum()).tolist())


def _sources(graph: LinkGraph) -> list[str]:
    by_pattern = defaultdict(list)
    for url, vertex in graph.vertices.items():
        if vertex.links:
            by_pattern[address_of(url).pattern, vertex.shows is None].append(url)
    chance = random.Random(0)
    return [url for urls in by_pattern.values() for url in chance.sample(urls, min(len(urls), SOURCES_PER_PATTERN))]
