import asyncio

import pytest
from scrapy import signals
from scrapy.exceptions import StopDownload
from scrapy.extensions.feedexport import FeedExporter
from scrapy.signalmanager import SignalManager

from navspider.engine.signals import Signals


class Crawler:
    """Only the sender of the signals."""


class FullFeeds(FeedExporter):
    def __init__(self):
        pass

    async def item_scraped(self):
        raise OSError("disk full")


def test_every_receiver_is_reached_and_only_a_feeds_failure_to_write_is_given_back(caplog):
    manager, seen = Signals(Crawler()), []

    def faulty():
        raise ValueError("a user's mistake")

    def cut_off():
        raise ConnectionRefusedError("a user's webhook is down")

    async def slow(item):
        await asyncio.sleep(0)
        seen.append(item)

    feeds = FullFeeds()
    for receiver in (faulty, cut_off, feeds.item_scraped, slow):
        manager.connect(receiver, signals.item_scraped)
    failures = asyncio.run(manager.send_in_turn(signals.item_scraped, item="saw", spider=None))
    assert ([str(failure) for failure in failures], seen) == (["disk full"], ["saw"])
    assert "a user's mistake" in caplog.text
    assert "a user's webhook is down" in caplog.text


@pytest.mark.parametrize("kind", [Signals, SignalManager])
def test_receivers_get_and_give_what_they_do_in_scrapy(kind, caplog):
    manager = kind(crawler := Crawler())

    def stops():
        raise StopDownload

    def fails():
        raise ValueError("a user's mistake")

    receivers = [lambda data, sender: (data, sender), lambda **sent: sorted(sent), stops, fails]
    for receiver in receivers:
        manager.connect(receiver, signals.bytes_received)
    some, every, *failures = dict(manager.send_catch_log(signals.bytes_received, data=b"<", spider=None)).values()
    assert (some, every) == ((b"<", crawler), ["data", "sender", "signal", "spider"])
    assert [failure.type for failure in failures] == [StopDownload, ValueError]
    assert [record.exc_info[0] for record in caplog.records] == [ValueError]


def test_a_receiver_may_come_and_go_between_two_signals():
    manager = Signals(Crawler())

    def receiver():
        return "heard"

    def answers():
        return [answer for _, answer in manager.send_catch_log(signals.scheduler_empty)]

    assert answers() == []
    manager.connect(receiver, signals.scheduler_empty)
    assert answers() == ["heard"]
    manager.disconnect(receiver, signals.scheduler_empty)
    assert answers() == []
