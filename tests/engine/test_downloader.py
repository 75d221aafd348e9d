import time
from itertools import count, pairwise

import pytest

from navspider.engine.broken_pages import QUICK_TRIES
from navspider.engine.pace import MAX_TRIES
from navspider.page.urls import site_of
from tests.support.fetching import fetch
from tests.support.server import Answer, serving

PAGE = "<p>A page</p>"


def pages(server, count):
    return [f"{server.url}/{n}" for n in range(count)]


def gaps(hits):
    return [later.time - earlier.time for earlier, later in pairwise(hits)]


class Outage:
    """Serves five requests, and turns the next ones away for three seconds."""

    def __init__(self, answer):
        self.answer, self.hits, self.began = answer, 0, None

    def __call__(self, hit):
        self.hits += 1
        if self.hits > 5:
            self.began = self.began or hit.time
        return self.answer if self.began and hit.time < self.began + 3 else PAGE


def test_a_pause_loses_nothing_with_or_without_retry_after():
    asking, silent = Outage(Answer(status=429, headers={"Retry-After": "3"})), Outage(Answer(status=503))
    with serving(asking) as first, serving(silent) as second:
        fetched = fetch(pages(first, 15) + pages(second, 15), {"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert [result["status"] for result in fetched.results.values()] == [200] * 30
    assert fetched.stats["navspider/busy/429"] == 1
    assert fetched.stats["navspider/busy/503"] <= 2
    assert gaps(first.hits)[5] >= 3
    assert sum(gaps(first.hits)[6:]) > 1, "the site is still treated gently after its pause"


def test_a_site_that_asks_for_too_long_a_pause_is_left_alone():
    with serving(lambda hit: None if "robots" in hit.path else Answer("", 429, {"Retry-After": "86400"})) as server:
        fetched = fetch(pages(server, 8), {"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert len(server.hits) == 2
    assert [result["refusal"] for result in fetched.results.values()] == ["rate-limited"] * 8


def test_a_waiting_site_holds_up_neither_the_others_nor_the_end_of_the_crawl():
    with serving(lambda _: "User-agent: *\nCrawl-delay: 60") as slow, serving(lambda _: PAGE) as quick:
        limits = {"CONCURRENT_REQUESTS": 4, "CLOSESPIDER_ITEMCOUNT": 20}
        fetched = fetch(pages(slow, 4) + pages(quick, 20), limits)
    assert sorted(fetched.results) == sorted(pages(quick, 20))
    assert slow.paths == ["/robots.txt"]


def test_rising_latency_slows_the_site_down():
    def tiring(hit):
        time.sleep(0.5 * (hit.path == "/3"))
        return PAGE

    with serving(tiring) as server:
        fetch(pages(server, 6), {"AUTOTHROTTLE_ENABLED": 1, "AUTOTHROTTLE_START_DELAY": 0}, in_turn=True)
    assert gaps(server.hits)[-1] >= 0.1


@pytest.mark.parametrize("setting", ["NAVSPIDER_SITES", "DOWNLOAD_SLOTS"])
def test_a_site_has_its_own_delay_and_concurrency(setting):
    def slow(_):
        time.sleep(0.2)
        return PAGE

    with serving(slow) as single, serving(lambda _: PAGE) as delayed:
        entries = {"127.0.0.1": {"concurrency": 1}, site_of(delayed.url): {"delay": 0.4}}
        fetch(pages(single, 4) + pages(delayed, 5), {setting: entries, "DOWNLOAD_DELAY_JITTER": 0})
    assert min(gaps(single.hits)) >= 0.2
    assert sum(gaps(delayed.hits)) >= 4 * 0.4


class Rotator:
    """Gives each request the slot of one of several proxies."""

    turns = count()

    def process_request(self, request):
        request.meta["download_slot"] = f"proxy-{next(self.turns) % 4}"


ROTATING = {
    "DOWNLOADER_MIDDLEWARES_BASE": {"tests.engine.test_downloader.Rotator": 610},
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
}


def test_what_a_site_asks_for_holds_across_the_slots_of_a_proxy_rotator():
    with (
        serving(lambda _: "User-agent: *\nCrawl-delay: 0.4") as slow,
        serving(lambda _: PAGE) as delayed,
        serving(lambda _: PAGE) as quick,
    ):
        own = {"NAVSPIDER_SITES": {site_of(delayed.url): {"delay": 0.3}}}
        fetched = fetch(pages(slow, 6) + pages(delayed, 5) + pages(quick, 12), ROTATING | own)
    assert [result["status"] for result in fetched.results.values()] == [200] * 23
    assert min(gaps(slow.hits)) >= 0.4
    assert sum(gaps(delayed.hits)) >= 4 * 0.3 - 0.1
    assert quick.hits[-1].time < slow.hits[-1].time


def test_a_pause_holds_across_the_slots_of_a_proxy_rotator():
    with serving(Outage(Answer(status=429, headers={"Retry-After": "3"}))) as server:
        fetched = fetch(pages(server, 8), ROTATING, in_turn=True)
    assert fetched.stats["navspider/busy/429"] == 1


def test_a_page_that_always_answers_503_does_not_keep_the_others_waiting():
    with serving(lambda hit: Answer(status=503) if hit.path == "/5" else PAGE) as server:
        fetched = fetch(pages(server, 30), {"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert [url for url, result in fetched.results.items() if result["status"] != 200] == [f"{server.url}/5"]
    assert server.paths[6 : 7 + QUICK_TRIES] == ["/5"] * QUICK_TRIES + ["/6"]
    assert server.paths.count("/5") == MAX_TRIES
