"""Hard rules: URLs that are malformed or that act. They need no evidence, so they must never fit a real page."""

from collections.abc import Callable
from functools import lru_cache

from navspider.page.url_parts import SplitUrl, split_url
from navspider.traps.url_rules.action import acts
from navspider.traps.url_rules.growing_query import query_grows
from navspider.traps.url_rules.overlong import is_overlong
from navspider.traps.url_rules.repeating_path import path_repeats

RULES: dict[str, Callable[[SplitUrl], bool]] = {
    "overlong-url": is_overlong,
    "repeating-path": path_repeats,
    "growing-query": query_grows,
    "action": acts,
}


@lru_cache(maxsize=2_000)
def hard_refusal(url: str) -> str | None:
    """The name of the first rule that the URL breaks."""
    address = split_url(url)
    for reason, refuses in RULES.items():
        if refuses(address):
            return reason
    return None
