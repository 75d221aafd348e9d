"""The Scrapy components that the navigator cannot do without, and those that it has no use for."""

from typing import Any

_UNUSED_SPIDER_MIDDLEWARES = (
    "start.StartSpiderMiddleware",
    "httperror.HttpErrorMiddleware",
    "referer.RefererMiddleware",
    "urllength.UrlLengthMiddleware",
    "depth.DepthMiddleware",
    "metacopy.MetaCopyDetectionMiddleware",
    "stickymeta.StickyMetaParamsMiddleware",
)
_UNUSED_EXTENSIONS = (
    "closespider.CloseSpider",
    "logstats.LogStats",
    "memdebug.MemoryDebugger",
    "remote_control.RemoteControl",
    "spiderstate.SpiderState",
    "telnet.TelnetConsole",
)

WIRING: dict[str, Any] = {
    "SCHEDULER": "navspider.scheduler.Scheduler",
    "ITEM_PROCESSOR": "navspider.pipelines.processor.Processor",
    "LOG_FORMATTER": "navspider.spiders.quiet_log.QuietLog",
    "SPIDER_MIDDLEWARES": {
        "navspider.middlewares.navigation.NavigationMiddleware": 1000,
        **{f"scrapy.spidermiddlewares.{name}": None for name in _UNUSED_SPIDER_MIDDLEWARES},
    },
    "ITEM_PIPELINES": {
        "navspider.pipelines.extract.ExtractPipeline": 100,
        "navspider.pipelines.store.StorePipeline": 500,
    },
    "EXTENSIONS": {
        "navspider.spiders.limits.Limits": 0,
        "navspider.report.extension.Reporter": 0,
        **{f"scrapy.extensions.{name}": None for name in _UNUSED_EXTENSIONS},
    },
    "FEED_EXPORTERS": {"csv": "navspider.report.feeds.CsvFeed"},
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # it counts responses until they are collected; a job has limits of its own
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}
