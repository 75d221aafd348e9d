"""Puts the spider's arguments into the names of its feeds: `-O '%(job)s.jsonl'`."""

import re
from collections.abc import Callable, Mapping
from hashlib import blake2b
from typing import Any, NoReturn

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.misc import load_object

from navspider.engine.feeds.file_checks import check_outputs
from navspider.engine.worker import worker_of
from navspider.errors import UserError
from navspider.options.suggestions import suggestion

# A file's name has at most 255 bytes, and may hold two values.
MAX_VALUE_BYTES = 100
# Scrapy fills these in, when it opens a file.
LATER = ("time", "batch_time", "batch_id", "run")

_PLACEHOLDER = re.compile(r"%\(([^)]+)\)[-+ #0]*\d*(?:\.\d+)?[a-zA-Z]")
_UNSAFE = re.compile(r'(?:[\x00-\x1f/\\:*?"<>|%#]|\.{2,})+')
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")

UriParams = Callable[[dict[str, Any], Spider], dict[str, Any] | None]


class FeedNames:
    """An extension that is built before those that read FEEDS, and has nothing to do afterwards."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> NoReturn:
        settings, spider, arguments = crawler.settings, crawler.spider, worker_of(crawler).options.arguments
        feeds = settings.getdict("FEEDS")
        if any("%(" in str(uri) for uri in feeds):
            values = {name: part_of_a_name(value) for name, value in arguments.items()}
            named = {}
            for uri, feed in feeds.items():
                if own := feed.get("uri_params", settings["FEED_URI_PARAMS"]):
                    named[uri] = {**feed, "uri_params": _after_ours(load_object(own), values)}
                else:
                    named[_filled(str(uri), values, spider)] = feed
            settings.set("FEEDS", named, settings.getpriority("FEEDS") or 0)
            check_outputs(settings, arguments)
        raise NotConfigured


def part_of_a_name(value: str) -> str:
    """It stays in its folder, and is allowed on every system."""
    safe = _UNSAFE.sub("_", _LOGIN.sub("", value))
    whole = (safe if safe == value and value != "." else safe.strip("_. ") or "_").encode(errors="replace")
    if len(whole) > MAX_VALUE_BYTES:
        whole = whole[: MAX_VALUE_BYTES - 9] + b"-" + blake2b(whole, digest_size=4).hexdigest().encode()
    return whole.decode(errors="ignore")


def _filled(uri: str, values: Mapping[str, str], spider: Spider | None) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        name = placeholder[1]
        if name in values:
            value = values[name]
            is_number = value.isdecimal() and placeholder[0].endswith("d")
            return placeholder[0] % {name: int(value)} if is_number else value
        if name in LATER or isinstance(getattr(spider, name, None), str | int):
            return placeholder[0]
        names = [*(known for known in values if known[0] != "_"), *LATER]
        advice = suggestion(name, names, {"date": "time"}) or f"it can have {', '.join(names)}."
        raise UserError(f"An output's name has {placeholder[0]}, which is no argument; {advice}")

    return _PLACEHOLDER.sub(fill, uri)


def _after_ours(own: UriParams, values: Mapping[str, str]) -> UriParams:
    """The user's function may give any name another value."""

    def uri_params(params: dict[str, Any], spider: Spider) -> dict[str, Any] | None:
        params.update(values)
        return own(params, spider)

    return uri_params
