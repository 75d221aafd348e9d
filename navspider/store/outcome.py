"""How a site's crawl went, as plain data for the summary, the store and the report."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["running", "complete", "partial", "blocked", "failed"]


@dataclass(frozen=True)
class Trap:
    kind: str
    pattern: str
    evidence: str
    example: str
    requests: int


@dataclass(frozen=True)
class Skipped:
    """Links that the stop rule left."""

    pattern: str
    links: int
    reason: str
    example: str


@dataclass(frozen=True)
class Unread:
    """A wanted URL that gave no page, with the evidence."""

    url: str
    state: Literal["absent", "refused", "failed"]
    cause: str  # in a few words
    status: int = 0  # 0: there was no response
    title: str = ""


@dataclass(frozen=True)
class Cluster:
    """Pages of one layout: a node of the site map."""

    id: int
    role: Literal["target", "listing", "other"]
    pages: int
    example: str


@dataclass(frozen=True)
class Route:
    """Links followed from one cluster to another: an edge of the site map."""

    source: int  # -1: the start URLs and sitemaps
    destination: int
    requests: int
    targets: int
    page_flipping: bool


@dataclass(frozen=True)
class Progress:
    """Cheap enough to ask for every second."""

    site: str
    status: Status
    requests: int
    records: int
    traps: int
    queued: int


@dataclass(frozen=True)
class Outcome:
    site: str
    status: Status
    reason: str  # a sentence; for a crawl that found nothing, why, and what to try
    requests: int
    records: int
    refusals: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    traps: list[Trap] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    clusters: list[Cluster] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    curve: list[tuple[int, int]] = field(default_factory=list)  # (requests, targets), thinned out
    missing: int = 0  # about so many records were wanted and not read; what a budget left over is not counted
    unread: list[Unread] = field(default_factory=list)
