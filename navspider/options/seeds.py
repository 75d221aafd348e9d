"""Groups start and example URLs into the sites of a job."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from navspider.errors import UserError
from navspider.options.addresses import Address
from navspider.options.options import Scope, Seed
from navspider.options.site_settings import Sites
from navspider.options.url_lists import read_addresses
from navspider.page.urls import origin_of, site_of

WEB = "web"  # with scope=web, all sites share one frontier and one budget
NOT_URLS = "(not URLs)"  # with scope=urls, the inputs that cannot be fetched: they too get a row each

Given = str | Iterable[str] | None


def make_seeds(start: Given, examples: Given, scope: Scope, sites: Sites) -> tuple[Seed, ...]:
    if examples and scope == "urls":
        raise UserError("scope=urls cannot learn from examples; give it a target, such as page.")
    shown = _urls(read_addresses("examples", examples or ()))
    addresses = read_addresses("start", start) if start else _implied_start(shown, sites, scope)
    faulty = tuple(dict.fromkeys(address.typed for address in addresses if not address.url))
    if scope == "urls" and any(address.url for address in addresses):
        addresses = [address for address in addresses if address.url]
    if not _urls(addresses):
        raise UserError("There is nothing to crawl: give -a start=URL, or name sites in NAVSPIDER_SITES.")

    by_site: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for address in addresses:
        assert address.url
        by_site[WEB if scope == "web" else site_of(address.url)][address.url].append(address.typed)
    seeds = _with_examples([_seed(key, typed, scope, sites) for key, typed in by_site.items()], shown)
    return (*seeds, Seed(NOT_URLS, (), inputs={"": faulty})) if faulty else tuple(seeds)


def _urls(addresses: list[Address]) -> list[str]:
    for address in addresses:
        if not address.url:
            raise UserError(address.problem)
    return list(dict.fromkeys(address.url for address in addresses if address.url))


def _implied_start(examples: list[str], sites: Sites, scope: Scope) -> list[Address]:
    if examples and scope == "section":
        raise UserError("scope=section needs a start URL, beside the examples.")
    if examples:
        homes = {site_of(url): sites.of(url).start or (f"{origin_of(url)}/",) for url in reversed(examples)}
    else:
        homes = {site: entry.start or (sites.homes[site],) for site, entry in sites.entries.items()}
    return read_addresses("NAVSPIDER_SITES", [url for urls in homes.values() for url in urls])


def _seed(key: str, typed: dict[str, list[str]], scope: Scope, sites: Sites) -> Seed:
    inputs = {
        url: tuple(dict.fromkeys(texts))
        for url, texts in typed.items()
        if scope == "urls" or not any("://" in text for text in texts)
    }
    seed = Seed(key, tuple(typed), inputs=inputs)
    return seed if scope == "web" else replace(seed, settings=sites.of(seed.start[0]))


def _with_examples(seeds: list[Seed], examples: list[str]) -> list[Seed]:
    if not examples:
        return seeds
    if len(seeds) == 1:  # its start URL may redirect to the examples' host
        return [replace(seeds[0], examples=tuple(examples))]
    by_site = defaultdict(list)
    for url in examples:
        by_site[site_of(url)].append(url)
    if strays := by_site.keys() - {seed.key for seed in seeds}:
        raise UserError(f"The example {by_site[min(strays)][0]} is on none of the sites in start.")
    if bare := [seed.key for seed in seeds if seed.key not in by_site]:
        raise UserError(f"None of the examples is on {bare[0]}; give examples for each site in start.")
    return [replace(seed, examples=tuple(by_site[seed.key])) for seed in seeds]
