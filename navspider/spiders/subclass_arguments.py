"""The arguments of a user's subclass of the navigator: its own, and its defaults for ours."""

import json
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from hashlib import blake2b
from inspect import signature
from typing import Any

from scrapy import Spider

from navspider.options.arguments import ARGUMENTS
from navspider.options.options import Options

MISSPELT = 0.8  # so alike is `max_page` to `max_pages`


def is_own(spider: type[Spider], name: str) -> bool:
    """Any but ours, as in Scrapy. A near miss of one of ours is a mistake, unless the class declares it."""
    if name in ARGUMENTS or name.startswith("_"):
        return False
    is_declared = hasattr(spider, name) or name in signature(spider).parameters
    return is_declared or not get_close_matches(name, ARGUMENTS, cutoff=MISSPELT)


def defaults_of(spider: Spider) -> dict[str, Any]:
    values = {name: getattr(spider, name, None) for name in ARGUMENTS} | {"start": spider.start_urls or None}
    return {name: value for name, value in values.items() if isinstance(value, str | int | list | tuple)}


def with_own_job(options: Options, spider: str, own: Mapping[str, Any]) -> Options:
    """Another spider, or other arguments, give other records: so they are another job."""
    if spider == "navigator" and not own:
        return options
    digest = blake2b(json.dumps([spider, own], sort_keys=True, default=str).encode(), digest_size=3).hexdigest()
    job = f"{options.job}-{digest}"
    return replace(options, job=job, arguments={**options.arguments, "job": job})
