"""Stand-ins for the clock and for DNS, in a spider's process."""

import time

from scrapy import signals
from scrapy.resolver import CachingThreadedResolver
from twisted.internet import defer
from twisted.internet.error import DNSLookupError

from navspider.middlewares import robots


class DayPerPage:
    """For the age of robots.txt, each item takes a day."""

    days = 0

    @classmethod
    def from_crawler(cls, crawler):
        clock = cls()
        robots.monotonic = lambda: time.monotonic() + clock.days * 24 * 60 * 60
        crawler.signals.connect(clock.tick, signals.item_scraped)
        return clock

    def tick(self):
        self.days += 1


class LoopbackResolver(CachingThreadedResolver):
    """Every name under .test is this machine, and no other name exists."""

    def getHostByName(self, name, timeout=()):
        known = name.endswith(".test") or name == "127.0.0.1"
        return defer.succeed("127.0.0.1") if known else defer.fail(DNSLookupError(name))
