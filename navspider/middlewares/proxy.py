"""Scrapy's proxy handling, without reading the whole environment for `no_proxy` at every request."""

from functools import lru_cache
from urllib.request import proxy_bypass

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

_is_bypassed = lru_cache(maxsize=10_000)(proxy_bypass)


class ProxyMiddleware(HttpProxyMiddleware):
    def process_request(self, request: Request, spider: Spider | None = None) -> Request | Response | None:
        url = urlparse_cached(request)
        if "proxy" in request.meta or url.scheme not in self.proxies or _is_bypassed(url.hostname or ""):
            return super().process_request(request)
        login, proxy = self.proxies[url.scheme]
        self._set_proxy_and_creds(request, proxy, login, url.scheme)
        return None
