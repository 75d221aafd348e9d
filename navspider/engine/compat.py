"""The one file that touches other libraries' private names. It gives them public ones, and checks that they exist."""

import inspect
import sys
from collections.abc import Awaitable, Callable, Coroutine
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from scrapy import Request
from scrapy.commands import BaseRunSpiderCommand
from scrapy.core.downloader import Downloader, Slot, contextfactory
from scrapy.core.downloader.handlers import http11
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.extensions.closespider import CloseSpider
from scrapy.http import Response
from twisted.web import http

from navspider.errors import UserError

if TYPE_CHECKING:
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

T = TypeVar("T")

_HTTP11 = "scrapy.core.downloader.handlers.http11"
_COOKIES = "scrapy.downloadermiddlewares.cookies:CookiesMiddleware"
_DOWNLOADER_STEPS = ("_get_slot", "_enqueue_request", "_process_queue", "_download", "_end_transfer")

# What a module or a class must define. Undocumented methods are here too: if renamed, our override would not run.
DEFINED = {
    "scrapy.commands:BaseRunSpiderCommand": ("_create_crawler",),
    "scrapy.core.downloader:Downloader": (*_DOWNLOADER_STEPS, "get_slot_key", "needs_backout"),
    "scrapy.core.downloader:Slot": ("download_delay", "free_transfer_slots"),
    "scrapy.core.downloader.contextfactory": ("_get_creator_context",),
    _HTTP11: ("_LenientHTTPClientParser", "_BoundedHTTP11ClientFactory", "_TrackedHTTP11ClientProtocol"),
    f"{_HTTP11}:_BoundedHTTPConnectionPool": ("_factory",),
    f"{_HTTP11}:_LenientHTTPClientParser": ("_transferDecoders",),
    "scrapy.extensions.closespider:CloseSpider": ("_close_spider",),
    "twisted.web.http": ("_ChunkedTransferDecoder",),
    "twisted.web.http:_ChunkedTransferDecoder": (
        "_dataReceived_CHUNK_LENGTH",
        "_dataReceived_CRLF",
        "_dataReceived_TRAILER",
    ),
}
# What a class's own methods must use: its instances' attributes, its meta keys, and the methods that we override.
USED = {
    "scrapy.core.downloader:Downloader": _DOWNLOADER_STEPS,
    "scrapy.core.downloader.middleware:DownloaderMiddlewareManager": ("_unscheduled_requests",),
    "scrapy.core.engine:ExecutionEngine": ("_slot", "nextcall"),
    "scrapy.downloadermiddlewares.httpproxy:HttpProxyMiddleware": ("_auth_proxy", "_scheme_proxy"),
    "scrapy.extensions.closespider:CloseSpider": ("_close_spider",),
    f"{_HTTP11}:HTTP11DownloadHandler": ("_pool", "_contextFactory"),
    f"{_HTTP11}:_LenientHTTP11ClientProtocol": ("_parser",),
    "twisted.web.http:_ChunkedTransferDecoder": ("_buffer", "_start"),
}
# Looked for in the source: these take long to import, and a crawl may never need them.
DEFINED_IN_SLOW_MODULES = {
    _COOKIES: ("_process_cookies",),
    "scrapy_playwright.handler:ScrapyPlaywrightDownloadHandler": (
        "_download_request",
        "_maybe_future_from_coro",
        "_maybe_launch_browser",
        "_maybe_launch_in_thread",
    ),
}


def check_libraries() -> None:
    """Raises UserError for the first name that is gone."""
    for table, has in ((DEFINED, _defines), (USED, _uses), (DEFINED_IN_SLOW_MODULES, _defines_without_import)):
        for owner, names in table.items():
            for name in names:
                if not has(owner, name):
                    raise UserError(_missing(owner, name))


def _find(owner: str) -> object:
    try:
        return resolve_name(owner)
    except (ImportError, AttributeError):
        return None


def _defines(owner: str, name: str) -> bool:
    return hasattr(_find(owner), name)


def _uses(owner: str, name: str) -> bool:
    methods = (inspect.unwrap(one) for one in getattr(_find(owner), "__dict__", {}).values() if inspect.isfunction(one))
    return any(name in method.__code__.co_names or name in method.__code__.co_consts for method in methods)


def _defines_without_import(owner: str, name: str) -> bool:
    module = owner.partition(":")[0]
    package = None if module in sys.modules else find_spec(module.rpartition(".")[0])
    spec = package and PathFinder.find_spec(module, package.submodule_search_locations)
    source = spec.loader.get_source(module) if spec and isinstance(spec.loader, SourceFileLoader) else None
    return f"def {name}(" in source if source else _defines(owner, name)


def _missing(owner: str, name: str) -> str:
    from importlib.metadata import version

    library = owner.partition(".")[0].replace("_", "-")
    return (
        f"navspider needs {owner.replace(':', '.')}.{name}, which {library} {version(library)} does not have; "
        f"install an older {library}, or a newer navspider."
    )


check_libraries()  # the classes below are built on those names

# What Scrapy's proxy middleware adds to a request's meta.
PROXY_META_KEYS = ("_auth_proxy", "_scheme_proxy")

create_crawler = BaseRunSpiderCommand._create_crawler
tls_context = contextfactory._get_creator_context


def wake_engine(engine: ExecutionEngine) -> None:
    """Has it ask the scheduler now. Left alone, an idle engine asks again only after five seconds."""
    if slot := engine._slot:
        slot.nextcall.schedule()


def came_from_scheduler(engine: ExecutionEngine, request: Request) -> bool:
    """And not from `download_async`."""
    return request not in engine.downloader.middleware._unscheduled_requests


class CloseSpiderBase(CloseSpider):
    """Override `close_spider` to learn of a limit before the engine does."""

    close_spider = CloseSpider._close_spider

    def _close_spider(self, reason: str, *, error: bool = False) -> None:
        self.close_spider(reason, error=error)


class DownloaderBase(Downloader):
    """The steps of a download, in their order, under names that a subclass may override."""

    enqueue_request = Downloader._enqueue_request
    get_slot = Downloader._get_slot
    process_queue = Downloader._process_queue
    download = Downloader._download
    end_transfer = Downloader._end_transfer

    def _enqueue_request(self, request: Request) -> Any:
        return self.enqueue_request(request)

    def _get_slot(self, request: Request, spider: object = None) -> tuple[str, Slot]:
        return self.get_slot(request)

    def _process_queue(self, slot: Slot) -> None:
        self.process_queue(slot)

    def _download(self, slot: Slot, request: Request) -> Any:
        return self.download(slot, request)

    def _end_transfer(self, slot: Slot, request: Request) -> None:
        self.end_transfer(slot, request)


class _LenientChunkDecoder(http._ChunkedTransferDecoder):
    """Takes spaces around a chunk's size, and a bare line feed for the end of a line."""

    def _dataReceived_CHUNK_LENGTH(self) -> bool:
        self._tidy_line(lambda line: line.partition(b";")[0].strip())
        return super()._dataReceived_CHUNK_LENGTH()

    def _dataReceived_CRLF(self) -> bool:
        self._tidy_line(bytearray.strip)
        return super()._dataReceived_CRLF()

    def _dataReceived_TRAILER(self) -> bool:
        self._tidy_line(bytearray.strip)
        return super()._dataReceived_TRAILER()

    def _tidy_line(self, tidy: Callable[[bytearray], bytearray]) -> None:
        if (end := self._buffer.find(b"\n")) >= 0:
            self._buffer[:end] = tidy(self._buffer[:end]) + b"\r"
            self._start = 0


class ResponseParserBase(http11._LenientHTTPClientParser):
    _transferDecoders: ClassVar[dict[bytes, Any]] = {b"chunked": _LenientChunkDecoder}  # type: ignore[misc]


def use_response_parser(handler: http11.HTTP11DownloadHandler, parser: type[ResponseParserBase]) -> None:
    """Twisted hard-codes these classes, so the objects change theirs, as they do for Scrapy's own parser."""

    class Protocol(http11._TrackedHTTP11ClientProtocol):
        def request(self, request: Any) -> Any:
            answered = super().request(request)
            self._parser.__class__ = parser
            return answered

    class Factory(http11._BoundedHTTP11ClientFactory):
        def buildProtocol(self, addr: Any) -> Any:
            protocol = super().buildProtocol(addr)
            protocol.__class__ = Protocol
            return protocol

    handler._pool._factory = Factory


def tls_policy(handler: http11.HTTP11DownloadHandler) -> Any:
    """Twisted's IPolicyForHTTPS."""
    return handler._contextFactory


def cookies_middleware(crawler: Crawler, store_cookies: Callable[..., None]) -> "CookiesMiddleware":
    """Scrapy's, with a function that chooses what goes into a jar."""
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

    if not _uses(_COOKIES, "_process_cookies"):
        raise UserError(_missing(_COOKIES, "_process_cookies"))
    middleware = CookiesMiddleware.from_crawler(crawler)
    middleware._process_cookies = store_cookies  # type: ignore[method-assign]
    return middleware


class PlaywrightHandler:
    """scrapy-playwright's download handler, which starts when we say so and not with the engine."""

    def __init__(self, crawler: Crawler) -> None:
        from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

        self._handler = handler = ScrapyPlaywrightDownloadHandler(crawler)
        self.config, self.context_wrappers, self.close = handler.config, handler.context_wrappers, handler.close
        self.start = handler._maybe_launch_in_thread
        # These two must be awaited within `in_its_loop`.
        self.launch_browser = handler._maybe_launch_browser
        self.download: Callable[[Request], Coroutine[Any, Any, Response]] = handler._download_request

    async def in_its_loop(self, work: Awaitable[T]) -> T:
        """On Windows, Playwright has an event loop in a thread of its own, and may be used only there."""
        result: T = await self._handler._maybe_future_from_coro(work)
        return result
