"""Reads what a job needs from Scrapy's settings."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scrapy.settings import BaseSettings

from navspider.errors import UserError
from navspider.kinds.overrides import check_overrides
from navspider.kinds.registry import kind_named, register_kinds, target_names
from navspider.options.arguments import parse_arguments
from navspider.options.options import Options
from navspider.options.site_settings import Sites, parse_sites
from navspider.runs.job.job import JobSettings
from navspider.spiders.feed_files import read_feeds


def read_sites(settings: BaseSettings, target: str = "") -> Sites:
    """With their selectors checked for that target. The user's kinds come first, because an entry may name one."""
    register_kinds(settings.get("NAVSPIDER_KINDS"))
    sites = parse_sites(settings.get("NAVSPIDER_SITES"))
    for entry in sites.entries.values():
        check_overrides(kind_named(entry.target or target), entry.fields)
    return sites


def read_options(arguments: Mapping[str, Any], settings: BaseSettings) -> Options:
    target = "examples" if arguments.get("examples") else arguments.get("target") or target_names()[0]
    sites = read_sites(settings, str(target).strip().lower())
    concurrency = math.ceil(_number(settings, "CONCURRENT_REQUESTS_PER_DOMAIN", least=1))
    options = parse_arguments(arguments, sites, settings.get("NAVSPIDER_MODELS"), concurrency)
    components = (
        name for kind in ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES") for name in map(str, settings.getdict(kind))
    )
    return replace(options, reading=" ".join(sorted(name for name in components if not name.startswith("navspider."))))


def read_job_settings(settings: BaseSettings, options: Options) -> JobSettings:
    requests = _number(settings, "CONCURRENT_REQUESTS", least=0) or 1000  # to Scrapy, 0 is no limit
    return JobSettings(
        open_sites=math.ceil(requests / options.concurrency),
        lease=_number(settings, "NAVSPIDER_LEASE", least=1),
        patience=_number(settings, "NAVSPIDER_STORE_PATIENCE", least=0),
        feeds=read_feeds(settings),
    )


def _number(settings: BaseSettings, name: str, least: float) -> float:
    try:
        number = float(settings[name])
    except (TypeError, ValueError):
        number = math.nan
    if not least <= number < math.inf:
        raise UserError(f"{name} must be a number, {least} or more, not {settings[name]!r}.")
    return number
