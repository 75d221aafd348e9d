"""Gives any Scrapy spider navspider's robots.txt handling, pacing and trap protection.

ADDONS = {"navspider.addon.Addon": 100}
"""

from scrapy.settings import BaseSettings

from navspider.engine.compat import check_libraries
from navspider.middlewares.defaults import POLITE_MIDDLEWARES, POLITE_SETTINGS


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        """Whatever the project has set by itself stays as it is."""
        check_libraries()
        settings.setdict(POLITE_SETTINGS, "addon")
        settings.set("SCHEDULER_PRIORITY_QUEUE", "navspider.engine.downloader.PacedPriorityQueue", "addon")
        for middleware, priority in POLITE_MIDDLEWARES.items():
            settings["DOWNLOADER_MIDDLEWARES"].setdefault(middleware, priority)
