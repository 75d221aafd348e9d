"""A server that answers for an invented sibling just as it does for its own links.

A real site says 404, shows one notice for all that it lacks, or repeats a page of its own. In each case the two
invented pages stand out from the real ones. Those of a generator pass for two more of the family.
"""

import re
from collections.abc import Sequence
from itertools import combinations, product
from statistics import mean

from navspider.page.layout import likeness
from navspider.page.pagination.page_urls import numbers_in
from navspider.traps.evidence_rules.trap_kinds import kind_of
from navspider.traps.family import Detection, Family, PageSummary, distance
from navspider.traps.siblings import FAR_NUMBERS

MIN_PAGES = 3
# A real listing can show known items for a few pages, and a real calendar nothing.
MIN_BARREN_PAGES = 6
# A list of new things is worth its requests, so it is probed only when it has this many pages.
LONG_LISTING = 50
INVENTED_ITEMS = "invented-items"
MIN_LIKENESS = 0.6
# Measured against how much the family's own pages differ from each other.
MAX_DISTANCE_FROM_FAMILY = 1.4
MIN_DISTANCE_BETWEEN_PROBES = 0.45
MAX_PRIVATE_OVERLAP = 2
# An invented word or date that the page repeats.
ECHO = 2
_DIGITS = re.compile(r"\d+")


def answers_invented_siblings(family: Family) -> Detection | None:
    pages = pages_to_probe(family) if len(family.probes) > 1 else []
    if not pages or not all(passes_for(probe, pages, family) for probe in family.probes):
        return None
    repeats = _repeat_the_family(family.probes, pages)
    if not (repeats or _vary_like_the_family(family.probes, pages)):
        return None
    evidence = f"the invented address {family.probes[0].fetched.url} got a page like the others, with links to more"
    kind = INVENTED_ITEMS if _is_a_long_list(family, pages) else kind_of(family, pages, "tarpit")
    # Pages that shuffle a few words have one digest, and still each reads as fresh.
    invents = not repeats or all(page.fresh for page in pages)
    return Detection(kind, evidence, pages, invents=invents, probe=family.probes[0].fetched.url)


def pages_to_probe(family: Family) -> list[PageSummary]:
    """The latest pages, if they keep bringing links and are not a short list of new things."""
    if family.pattern.sort == "dated":
        pages = family.latest(MIN_BARREN_PAGES)
        return pages if all(page.fresh and page.new_links and not page.listing for page in pages) else []
    pages = family.latest(MIN_PAGES)
    if family.pattern.sort == "folder":  # it may hold real listings and products too
        pages = [page for page in family.sample if page.fetched.content_type == family.sample[-1].fetched.content_type][
            -MIN_PAGES:
        ]
    if len(pages) < MIN_PAGES:
        return []
    if _is_a_long_list(family, pages):
        return pages
    if any(page.listing and not page.fresh for page in pages):
        pages = family.barren_pages(MIN_BARREN_PAGES)
    if any(page.listing and page.exits for page in pages):
        return []
    return pages if sum(page.new_links > 0 for page in pages) * 2 > len(pages) else []


def _is_a_long_list(family: Family, pages: list[PageSummary]) -> bool:
    return family.pattern.sort == "counter" and family.pages >= LONG_LISTING and all(page.exits for page in pages)


def passes_for(probe: PageSummary, pages: list[PageSummary], family: Family) -> bool:
    """Whether the invented page is worth a closer look: it is built like the others, and leads on as they do."""
    if not probe.new_links or likeness(probe.fetched.layout, pages[-1].fetched.layout) < MIN_LIKENESS:
        return False
    if all(page.listing for page in pages) and probe.items < min(page.items for page in pages) - 1:
        return False  # the list has run out
    if probe.notice and not all(page.notice for page in pages):
        return False
    return family.pattern.sort != "counter" or _counts_on(probe, pages)


def _counts_on(probe: PageSummary, pages: list[PageSummary]) -> bool:
    """A page past the end of a real list links back, or to real pages, but not onward."""
    invented = max(map(len, _DIGITS.findall(probe.fetched.url)), default=0)
    far = [link for link in probe.onward_links if any(len(n) >= invented - 1 for n in _DIGITS.findall(link))]
    usual = {step for page in pages for step in _directions(page.fetched.url, page.onward_links)}
    is_a_clock = len(far) == 1 and invented > len(str(FAR_NUMBERS.start))  # its numbers come from elsewhere
    return len(far) > 1 or is_a_clock or bool(_directions(probe.fetched.url, far) & usual)


def _directions(url: str, links: list[str]) -> set[bool]:
    return {numbers_in(link) > numbers_in(url) for link in links}


def _repeat_the_family(probes: list[PageSummary], pages: list[PageSummary]) -> bool:
    digests = [page.digest for page in pages]
    return all(digests.count(probe.digest) * 2 > len(digests) for probe in probes)


def _vary_like_the_family(probes: list[PageSummary], pages: list[PageSummary]) -> bool:
    if len({probe.heading for probe in probes}) == 1 and len({page.heading for page in pages}) == len(pages):
        return False  # one notice with changing suggestions, or the last chapter twice
    everyone = [*probes, *pages]
    usual = max(_shared_only_by(pair, everyone) for pair in combinations(pages, 2))
    if _shared_only_by(probes, everyone) > MAX_PRIVATE_OVERLAP * usual + 2 * ECHO:
        return False  # they have a text of their own, under whatever else the site shows at random
    among_pages = mean(distance(*pair) for pair in combinations(pages, 2))
    to_pages = mean(distance(*pair) for pair in product(probes, pages))
    among_probes = mean(distance(*pair) for pair in combinations(probes, 2))
    return (
        to_pages <= MAX_DISTANCE_FROM_FAMILY * among_pages + ECHO
        and among_probes >= MIN_DISTANCE_BETWEEN_PROBES * among_pages
    )


def _shared_only_by(group: Sequence[PageSummary], everyone: list[PageSummary]) -> int:
    shared = set.intersection(*(set(page.features.tolist()) for page in group))
    return len(shared.difference(*(page.features.tolist() for page in everyone if page not in group)))
