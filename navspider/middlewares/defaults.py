"""The Scrapy settings that put our downloader and its middlewares in place. Nothing heavy is imported here."""

from typing import Any

_OURS = "navspider.middlewares"
_STOCK = "scrapy.downloadermiddlewares"

# For any spider. Among Scrapy's own, retries are at 550, decompression at 590, redirects at 600, cookies at 700,
# the proxy at 750 and the cache at 900.
POLITE_MIDDLEWARES: dict[str, int | None] = {
    f"{_STOCK}.robotstxt.RobotsTxtMiddleware": None,
    f"{_OURS}.trap_guard.TrapMiddleware": 90,
    f"{_OURS}.robots.RobotsMiddleware": 100,
    f"{_OURS}.busy.BusyMiddleware": 555,
    f"{_OURS}.sites.SiteSettingsMiddleware": 650,
}
POLITE_SETTINGS: dict[str, Any] = {
    "DOWNLOADER": "navspider.engine.downloader.PacedDownloader",
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "RESPONSE_ROUGH_SIZE": 0,  # or requests that wait for their site would count as memory in use, and stall others
}

NAVIGATOR_SETTINGS: dict[str, Any] = {
    **POLITE_SETTINGS,
    "DOWNLOADER_MIDDLEWARES": {
        **POLITE_MIDDLEWARES,
        f"{_OURS}.download_limits.DownloadLimitsMiddleware": 560,
        f"{_OURS}.cookies.OfflineCookiesMiddleware": 700,
        f"{_OURS}.cookies.DefaultCookieMiddleware": 710,
        f"{_OURS}.cache.WholePagesMiddleware": 890,
        f"{_OURS}.address_guard.AddressGuardMiddleware": 950,
        f"{_STOCK}.cookies.CookiesMiddleware": None,
        # The crawl decides by itself what is on the site.
        f"{_STOCK}.offsite.OffsiteMiddleware": None,
    },
    "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https"), "navspider.engine.handler.HttpHandler"),
    "HTTPCACHE_POLICY": f"{_OURS}.cache.CachePolicy",
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    "DOWNLOAD_MAXSIZE": 10 * 1024 * 1024,
    "DOWNLOAD_TIMEOUT": 30,
    "DNS_TIMEOUT": 20,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",  # the summary reports what failed
}
