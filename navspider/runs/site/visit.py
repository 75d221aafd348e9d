"""What a crawl asks of the network, and what it gets back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from navspider.page import Page


class RobotRules(Protocol):
    @property
    def sitemaps(self) -> list[str]: ...

    def allows(self, url: str) -> bool: ...


@dataclass(slots=True, eq=False)
class Visit:
    """One GET. A redirect is not followed by the downloader: it comes back as a reply, and leads to another visit."""

    url: str
    site: str  # the key of the site's Seed
    group: str = ""  # the link group that it comes from
    referer: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    chosen_by_user: bool = False  # a start or example URL, so it may have a private address


@dataclass(frozen=True, slots=True)
class Reply:
    status: int = 0  # 0: there was no response
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""
    page: Page | None = None  # for HTML, whatever the status
    error: str | None = None  # why there was no response, in a few words: "DNS lookup failed"
    refusal: str | None = None  # or why no request was sent: "robots", "robots-unavailable", "crawl-delay", ...
    robots: RobotRules | None = None  # of the URL's origin, once they are known

    @property
    def is_unanswered(self) -> bool:
        """The server gave no response, or no robots.txt to go by. A refusal of our own is not that."""
        return not self.status and self.refusal in (None, "robots-unavailable")

    @property
    def good_page(self) -> Page | None:
        return self.page if self.status == 200 else None
