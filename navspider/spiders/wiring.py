"""The Scrapy components that the navigator cannot do without, and those that it has no use for."""

from typing import Any

from scrapy.settings import BaseSettings

from navspider import settings as project_settings
from navspider.middlewares.defaults import NAVIGATOR_SETTINGS

_STOCK = "scrapy.spidermiddlewares"
_UNUSED_SPIDER_MIDDLEWARES = ("start.StartSpiderMiddleware", "depth.DepthMiddleware")
# These act only on requests that a user's own code gives.
_FOR_USER_CODE = {
    "SPIDER_MIDDLEWARES": (
        f"{_STOCK}.httperror.HttpErrorMiddleware",
        f"{_STOCK}.referer.RefererMiddleware",
        f"{_STOCK}.urllength.UrlLengthMiddleware",
        f"{_STOCK}.metacopy.MetaCopyDetectionMiddleware",
        f"{_STOCK}.stickymeta.StickyMetaParamsMiddleware",
    ),
    "DOWNLOADER_MIDDLEWARES": (
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware",
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware",
    ),
}

WIRING: dict[str, Any] = {
    "SCHEDULER": "navspider.engine.scheduler.Scheduler",
    "ITEM_PROCESSOR": "navspider.pipelines.processor.Processor",
    "SPIDER_MIDDLEWARES": {
        "navspider.middlewares.navigation.NavigationMiddleware": -1000,
        **{f"{_STOCK}.{name}": None for name in _UNUSED_SPIDER_MIDDLEWARES},
    },
    "ITEM_PIPELINES": {
        "navspider.pipelines.store.StorePipeline": 500,
    },
    "EXTENSIONS": {
        "navspider.engine.feeds.file_names.FeedNames": -100,
        "navspider.spiders.unused_sites.UnusedSites": 0,
        "navspider.spiders.limits.Limits": 0,
        "navspider.report.extension.Reporter": 0,
        "scrapy.extensions.closespider.CloseSpider": None,
    },
    "FEED_EXPORTERS": {
        "csv": "navspider.report.feeds.CsvFeed",
        "xml": "navspider.report.feeds.XmlFeed",
    },
    "FEED_STORAGES": {
        **dict.fromkeys(("", "file"), "navspider.engine.feeds.storages.FileStorage"),
        "stdout": "navspider.engine.feeds.storages.StdoutStorage",
    },
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # it counts responses until they are collected; a job has limits of its own
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}


def wire(settings: BaseSettings) -> None:
    """At a priority below the project's, and merged with its components, so that users can add their own."""
    own = {name: value for name, value in vars(project_settings).items() if name.startswith("NAVSPIDER_")}
    for name, value in (*own.items(), *NAVIGATOR_SETTINGS.items(), *WIRING.items()):
        if not isinstance(settings[name], BaseSettings):
            settings.set(name, value, priority="addon")
            continue
        for key, entry in value.items():
            if entry is None:
                _leave_out(settings, name, key)
            else:
                settings[name].set(key, entry, priority="addon")
    if not settings.getbool("REMOTE_CONTROL_ENABLED"):
        _leave_out(settings, "EXTENSIONS", "scrapy.extensions.remote_control.RemoteControl")


def leave_out_unused(settings: BaseSettings, is_a_subclass: bool) -> None:
    """Once the settings are final."""
    if not is_a_subclass and settings["SPIDER_MIDDLEWARES"].keys() <= WIRING["SPIDER_MIDDLEWARES"].keys():
        for name, components in _FOR_USER_CODE.items():
            for component in components:
                _leave_out(settings, name, component)


def _leave_out(settings: BaseSettings, name: str, component: str) -> None:
    """Scrapy imports even a component that is switched off, and some of them take a tenth of a second."""
    if component in settings[f"{name}_BASE"]:
        del settings[f"{name}_BASE"][component]
