"""What a crawl was asked to do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Scope = Literal["site", "section", "urls", "web"]
Render = Literal["auto", "never", "always"]


@dataclass(frozen=True)
class SiteSettings:
    """One entry of NAVSPIDER_SITES. None leaves the matter to the crawl's own options."""

    start: tuple[str, ...] = ()
    target: str | None = None
    max_pages: int | None = None
    delay: float | None = None
    concurrency: int | None = None
    allow: tuple[re.Pattern[str], ...] = ()
    deny: tuple[re.Pattern[str], ...] = ()
    render: Render | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cookies: str | None = None
    proxy: str | None = field(default=None, repr=False)
    locale: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)  # a CSS or XPath expression per record field


@dataclass(frozen=True)
class Seed:
    """A site to crawl: the unit of politeness, learning, checkpoints and distribution."""

    key: str  # `site_of` its start URLs, before any redirect
    start: tuple[str, ...]
    examples: tuple[str, ...] = ()
    settings: SiteSettings = field(default_factory=SiteSettings)
    inputs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # with scope=urls: each URL as it was typed


@dataclass(frozen=True)
class Options:
    """The spider's arguments, and the settings that steer a crawl."""

    seeds: tuple[Seed, ...]
    job: str = ""
    target: str = "product"  # "examples" when examples were given
    scope: Scope = "site"
    max_pages: int | None = None
    thorough: bool = False
    resume: Literal["auto", "yes", "no"] = "auto"
    emit: Literal["all", "changes"] = "all"
    models: str | None = None
    concurrency: int = 1  # requests in flight per site
    sites: Mapping[str, SiteSettings] = field(default_factory=dict)  # NAVSPIDER_SITES, by domain
    reading: str = ""  # names the user's pipelines and spider middlewares, which may change a record
    # Every argument's value as text, the defaults too: for the names of feeds.
    arguments: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
