"""What a job knows of the middlewares, pipelines and feeds to which its records go."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from navspider.items import Record
from navspider.page import Page


class SpiderOutput(NamedTuple):
    """What has come out of the user's spider and spider middlewares."""

    items: list[Any]
    error: str | None  # the cause in a few words, if they raised


@dataclass(slots=True)
class Origin:
    """Where findings and the user's own items come from."""

    url: str
    response: object = None  # for Scrapy's signals
    page: Page | None = None
    request: str | None = None  # names it from run to run; None unless it has given all the items that it has
    middlewares: Callable[[list[Record]], Awaitable[SpiderOutput]] | None = None


@dataclass(frozen=True)
class Compared:
    """A record that needs only the pipelines after the store's."""

    record: Record


class Undelivered(Exception):
    """A pipeline or a feed raised, which has been logged. The message gives the cause in a few words."""


@dataclass(frozen=True)
class Feeds:
    """All of a process's feeds together."""

    name: str = ""  # the same for the same feeds; empty for none
    can_flush: bool = False  # each is readable after a kill, up to the last checkpoint
    appends: bool = False  # each keeps what earlier processes wrote
    has_earlier: bool = False  # and that is still there
