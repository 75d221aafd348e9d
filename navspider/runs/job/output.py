"""What a job knows of the pipelines and feeds to which its records go."""

from dataclasses import dataclass

from navspider.items import Record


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
