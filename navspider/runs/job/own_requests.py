"""The requests that a user's spider or spider middleware adds to one site's crawl."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from navspider.runs.site.messages import OWN_GROUP, CrawlRequest
from navspider.store.state import SiteState


@dataclass(slots=True, eq=False)
class OwnRequest(CrawlRequest):
    fingerprint: str = ""
    saved: dict[str, Any] | None = None  # as JSON data, if it can be
    original: object = None  # Scrapy's request; a resumed run has only `saved`
    number: str = ""


class OwnRequests:
    """They are kept in the site's state until they are answered, so a resumed run sends them too."""

    def __init__(self, state: SiteState, site: str) -> None:
        self.failures = state.table("own.failures")  # the cause, by URL
        self.in_flight = 0
        self._seen = state.table("own.seen")
        self._unanswered = state.table("own.unanswered")
        self._waiting: deque[OwnRequest] = deque()
        for number in sorted(self._unanswered, key=int):
            url, referer, fingerprint, saved = self._unanswered[number]
            if saved is None:
                self.failures[url] = "lost in the interruption, as its callback or meta cannot be saved"
                del self._unanswered[number]
            else:
                self._waiting.append(
                    OwnRequest(url, site, OWN_GROUP, referer, fingerprint=fingerprint, saved=saved, number=number)
                )
        self._last = max(map(int, self._unanswered), default=0)

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, request: OwnRequest, dont_filter: bool) -> bool:
        """False for a duplicate."""
        if request.fingerprint in self._seen and not dont_filter:
            return False
        self._seen[request.fingerprint] = True
        self._last += 1
        request.number = str(self._last)
        self._unanswered[request.number] = [request.url, request.referer, request.fingerprint, request.saved]
        self._waiting.append(request)
        return True

    def take(self) -> OwnRequest:
        self.in_flight += 1
        return self._waiting.popleft()

    def answered(self, request: OwnRequest) -> None:
        self.in_flight -= 1
        del self._unanswered[request.number]

    def shortfalls(self) -> list[str]:
        """Sentences for a site that is not complete."""
        sentences = [f"Requests of your own spider that were left unsent: {len(self):,}."] if self else []
        if self.failures:
            url, cause = next(iter(self.failures.items()))
            sentences.append(f"URLs on which your own spider failed: {len(self.failures):,}, such as {url} ({cause}).")
        return sentences
