import asyncio

from scrapy import signals
from scrapy.signalmanager import SignalManager

from navspider.pipelines.signalling import send_in_turn


class Crawler:
    """Only the sender of the signals."""


def test_every_receiver_is_reached_whatever_the_others_raise(caplog):
    crawler, seen = Crawler(), []

    def faulty():
        raise ValueError("a user's mistake")

    async def disk_full():
        raise OSError("disk full")

    async def slow(item):
        await asyncio.sleep(0)
        seen.append(item)

    for receiver in (faulty, disk_full, slow):
        SignalManager(crawler).connect(receiver, signals.item_scraped)
    failures = asyncio.run(send_in_turn(crawler, signals.item_scraped, item="saw", spider=None))
    assert ([str(failure) for failure in failures], seen) == (["disk full"], ["saw"])
    assert "a user's mistake" in caplog.text
