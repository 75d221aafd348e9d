"""Checks a crawl's output files before its first request. Scrapy opens them only at the first record."""

import os
from collections.abc import Mapping
from pathlib import Path

from scrapy.settings import BaseSettings

from navspider.errors import UserError

WHOLE_DOCUMENTS = ("json", "xml")  # a second one in the same file would spoil both


def check_outputs(settings: BaseSettings, arguments: Mapping[str, str]) -> None:
    needed = {"the store": settings["NAVSPIDER_STORE"]}
    needed |= {f"the file in {name}": arguments.get(name) for name in ("start", "examples")}
    for uri, feed in settings.getdict("FEEDS").items():
        file = str(uri)
        if ":" in file or "%" in file:  # not a local file, or its name is not known yet
            continue
        path = Path(os.path.realpath(file))
        nearest = next(place for place in (path, *path.parents) if os.path.exists(place))
        is_stream = os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file))
        if not is_stream and (nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK)):
            raise UserError(f"Cannot write {file}.")
        for role, other in needed.items():
            if other and Path(os.path.realpath(os.path.expanduser(other))) == path:
                raise UserError(f"{file} is {role}; give the output another name.")
        appends = not feed.get("overwrite") and feed.get("mode", settings["FEED_MODE"]) == "append"
        if appends and feed.get("format") in WHOLE_DOCUMENTS and path.is_file() and path.stat().st_size:
            raise UserError(f"Appending to {file} would leave it unreadable; replace it with -O, or use .jsonl.")
