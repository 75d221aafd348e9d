import random
from collections import Counter, deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.engine.pace import MAX_PAUSES, MAX_RETRY_AFTER, MAX_TRIES, Pace, retry_after

NOON = "Wed, 01 Jan 2020 12:00:00 GMT"


@pytest.mark.parametrize(
    ("header", "date", "seconds"),
    [
        (" 120 ", "", 120),
        ("1.5", "", 1.5),
        ("Wed, 01 Jan 2020 12:00:30 GMT", NOON, 30),
        ("Wed Jan  1 12:00:30 2020", NOON, 30),
        (NOON, "", 0),
        (NOON, "broken", 0),
        ("-5", "", 0),
        ("soon", NOON, 0),
    ],
)
def test_retry_after_is_seconds_or_a_date_on_the_servers_clock(header, date, seconds):
    assert retry_after(header, date) == seconds


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=30) | st.from_regex(r"\d{1,3} Jan \d{1,12} \d\d:\d\d [+-]\d{4}", fullmatch=True))
def test_no_header_asks_for_a_negative_pause(header):
    assert retry_after(header, NOON) >= 0


def test_pauses_double_until_the_site_answers():
    pace, now, pauses = Pace(), 0.0, []
    for answers_first in (False, False, False, True):
        if answers_first:
            pace.answered("/a", sent_at=now)
        pace.was_busy("/a", 503, 0, sent_at=now, now=now + 1)
        pauses.append(pace.quiet_until - now - 1)
        now = pace.quiet_until
    assert pauses == [1, 2, 4, 1]


def test_requests_that_were_under_way_together_cause_one_pause():
    pace = Pace()
    for _ in range(20):
        pace.was_busy("/a", 429, 0, sent_at=0, now=1)
    assert pace.quiet_until == 2


def test_the_site_stays_slower_after_a_pause_and_then_recovers():
    pace = Pace()
    pace.was_busy("/a", 429, 100, sent_at=0, now=0)
    assert pace.quiet_until == 100
    assert pace.gap(100) > pace.gap(110) > pace.gap(200) == 0


def test_a_rate_limit_is_learned_so_that_few_requests_meet_it():
    pace, now, last_served, failed = Pace(), 0.0, -1.0, 0
    for _ in range(1000):
        if now - last_served < 0.5:
            failed += 1
            pace.was_busy("/a", 429, 0, sent_at=now, now=now)
        else:
            last_served = now
            pace.answered("/a", sent_at=now)
        now = max(now + 0.01 + pace.gap(now), pace.quiet_until)
    assert failed < 100
    assert now < 1000


def test_a_site_is_given_up_for_too_long_a_pause_or_too_many():
    asking, silent = Pace(), Pace()
    asking.was_busy("/a", 429, MAX_RETRY_AFTER + 1, sent_at=0, now=0)
    assert "601 seconds" in asking.given_up(1)
    assert asking.given_up(MAX_RETRY_AFTER + 2) is None
    for _ in range(MAX_PAUSES + 1):
        now = silent.quiet_until
        assert silent.given_up(now) is None
        silent.was_busy("/a", 503, 0, sent_at=now, now=now)
    assert "still answered 503" in silent.given_up(now)


def simulated(answer, pages=120, in_flight=2, can_wait=True):
    """A crawl on a clock of its own, which tries a failed page again at its end.

    `answer(page, now)` gives a status and a Retry-After. The result: the pages served, the seconds, the requests.
    """
    pace, now, served, asked = Pace(), 0.0, set(), Counter()
    waiting, queue = deque((page, can_wait) for page in range(pages)), deque()
    while (waiting or queue) and not pace.given_up(now):
        while waiting and len(queue) < in_flight:
            queue.append((*waiting.popleft(), 1))
        page, has_second_try, tries = queue.popleft()
        now = max(now + 0.01 + pace.gap(now), pace.quiet_until)
        asked[page] += 1
        status, pause = answer(page, now)
        if status == 200:
            pace.answered(str(page), now)
            served.add(page)
            continue
        queued = [str(other) for other, *_ in queue]
        if pace.was_busy(str(page), status, pause, now, now, can_wait=can_wait, queued=queued) and tries < MAX_TRIES:
            (queue.appendleft if pace.pages.goes_first(str(page)) else queue.append)((page, has_second_try, tries + 1))
        elif has_second_try:
            waiting.append((page, False))
    return served, now, asked.total()


@pytest.mark.parametrize("in_flight", [1, 2, 8])
@pytest.mark.parametrize(
    ("broken", "pause", "seconds"),
    [({20}, 0, 15), ({20, 21, 22}, 0, 30), (set(range(5, 120, 10)), 0, 50), ({20}, 30, 45), ({20}, 3600, 15)],
)
def test_broken_pages_do_not_stall_a_healthy_site(broken, pause, seconds, in_flight):
    served, took, _ = simulated(lambda page, _: (503, pause) if page in broken else (200, 0), in_flight=in_flight)
    assert served == set(range(120)) - broken
    assert took < seconds


@pytest.mark.parametrize("status", [429, 503])
def test_a_broken_page_that_cannot_wait_holds_the_site_up_only_briefly(status):
    served, took, _ = simulated(lambda page, _: (status if page == 20 else 200, 0), can_wait=False)
    assert len(served) == 119
    assert took < 30


@pytest.mark.parametrize("in_flight", [1, 2, 8])
@pytest.mark.parametrize("seconds", [2, 10, 60, 180])
def test_an_outage_costs_few_requests_and_no_page(seconds, in_flight):
    served, _, requests = simulated(lambda _, now: (503 if 0.3 < now < seconds else 200, 0), in_flight=in_flight)
    assert len(served) == 120
    assert requests <= 120 + 24


@pytest.mark.parametrize("in_flight", [1, 2, 8])
@pytest.mark.parametrize(("quota", "window"), [(1, 0.5), (1, 3), (10, 5), (20, 10), (50, 60)])
@pytest.mark.parametrize("status", [429, 503])
def test_a_rate_limit_is_not_taken_for_broken_pages(status, quota, window, in_flight):
    times = []

    def limited(_, now):
        if len(times) >= quota and now - times[-quota] < window:
            return status, 0
        times.append(now)
        return 200, 0

    served, _, requests = simulated(limited, in_flight=in_flight)
    assert len(served) == 120
    assert requests < 190


def test_an_outage_of_a_minute_at_the_last_page_is_outlasted():
    assert len(simulated(lambda page, now: (503 if page == 119 and now < 60 else 200, 0))[0]) == 120


@pytest.mark.parametrize("seed", range(5))
def test_an_overloaded_site_loses_no_page(seed):
    chance = random.Random(seed)
    assert len(simulated(lambda *_: (503 if chance.random() < 0.3 else 200, 0))[0]) == 120


def test_a_site_that_goes_down_for_good_is_given_up():
    assert simulated(lambda page, _: (503 if page >= 20 else 200, 0))[2] <= 20 + 24
    assert simulated(lambda page, _: (503, 3600) if page >= 20 else (200, 0))[2] == 20 + 2
