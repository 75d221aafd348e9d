"""Sends a signal about an item to one receiver after the other."""

import logging
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from pydispatch.robustapply import robustApply
from scrapy.crawler import Crawler
from scrapy.utils.defer import ensure_awaitable

logger = logging.getLogger(__name__)


async def send_in_turn(crawler: Crawler, signal: object, **arguments: Any) -> list[OSError]:
    """Gives the receivers' failures to write, and logs their other errors.

    Scrapy's own way makes a task of each receiver, which costs more than storing the record.
    """
    failures = []
    for receiver in liveReceivers(getAllReceivers(crawler, signal)):
        try:
            if (result := robustApply(receiver, signal=signal, sender=crawler, **arguments)) is not None:
                await ensure_awaitable(result)
        except OSError as failure:
            failures.append(failure)
        except Exception:
            logger.exception("Error caught on signal handler: %s", receiver)
    return failures
