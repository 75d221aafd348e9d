"""Keeps a public site from sending the navigator to loopback, private or link-local addresses."""

from collections.abc import Awaitable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from navspider.middlewares.base import Middleware, refuse
from navspider.middlewares.exchange import SERVES, crawl_request_of, request_origin
from navspider.options.seeds import WEB
from navspider.page.urls import site_of
from navspider.runs.site.messages import CrawlRequest

# IPv6 ranges whose last 32 bits are the IPv4 address that is really reached: compatible, mapped and NAT64.
_EMBEDDING = tuple(map(ip_network, ("::/96", "::ffff:0:0/96", "64:ff9b::/96")))


class AddressGuardMiddleware(Middleware):
    """Stands after the proxy middleware: behind a proxy, our own DNS says nothing about where a name leads."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._start_sites: set[str] = set()

    def process_request(self, request: Request) -> Awaitable[None] | None:
        planned: CrawlRequest | None = crawl_request_of(request) or request.meta.get(SERVES)
        if planned is None:
            return None
        if planned.chosen_by_user:
            self._start_sites.add(site_of(planned.url))
        site = site_of(request_origin(request))
        return None if site == planned.site or site in self._start_sites else self._check(request, planned)

    async def _check(self, request: Request, planned: CrawlRequest) -> None:
        proxied = bool(request.meta.get("proxy"))
        if not await _resolves_to_private(request.url, proxied):
            return
        try:
            source = _source(request, planned)
            source_is_private = source is not None and await _resolves_to_private(source, proxied)
        except CannotResolveHostError:
            source_is_private = False
        if not source_is_private:
            raise refuse(self.crawler, request, "private-address", "a public site points to a private address")


def _source(request: Request, planned: CrawlRequest) -> str | None:
    """Where the address came from. A private source has passed the guard, so it goes back to the user's choice."""
    if SERVES in request.meta and site_of(planned.url) != site_of(request.url):
        return planned.url
    return planned.referer or (None if planned.site == WEB else f"//{planned.site}")


async def _resolves_to_private(url: str, proxied: bool) -> bool:
    host = urlsplit(url).hostname or ""
    literal = is_private(host)
    if literal is not None or proxied:
        return bool(literal)
    return any(is_private(address) for address in await addresses_of(host))


def is_private(host: str) -> bool | None:
    """None for a name that only DNS can judge. The host is that of a resolved URL, so `0x7f.1` is spelled out."""
    host = host.strip("[]").rstrip(".")
    try:
        address = ip_address(host)
    except ValueError:
        return True if host.rpartition(".")[2] == "localhost" else None
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return True
        embeds = any(address in network for network in _EMBEDDING)
        address = IPv4Address(address.packed[-4:]) if embeds else address.sixtofour or address
    return not address.is_global or address.is_multicast


async def addresses_of(host: str) -> list[str]:
    """Through Scrapy's DNS cache, so that the connection goes to the address that was judged."""
    from twisted.internet import reactor

    lookup = _Lookup()
    reactor.nameResolver.resolveHostName(lookup, host)
    if not (addresses := await maybe_deferred_to_future(lookup.done)):
        raise CannotResolveHostError(host)
    return addresses


class _Lookup:
    """What Twisted calls a resolution receiver."""

    def __init__(self) -> None:
        self.done: Deferred[list[str]] = Deferred()
        self._addresses: list[str] = []

    def resolutionBegan(self, resolution: object) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._addresses.append(address.host)

    def resolutionComplete(self) -> None:
        self.done.callback(self._addresses)
