import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.polite.pace import MAX_PAUSES, MAX_RETRY_AFTER, Pace, retry_after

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
            pace.answered(sent_at=now)
        pace.was_busy(503, 0, sent_at=now, now=now + 1)
        pauses.append(pace.quiet_until - now - 1)
        now = pace.quiet_until
    assert pauses == [1, 2, 4, 1]


def test_requests_that_were_under_way_together_cause_one_pause():
    pace = Pace()
    for _ in range(20):
        pace.was_busy(429, 0, sent_at=0, now=1)
    assert pace.quiet_until == 2


def test_the_site_stays_slower_after_a_pause_and_then_recovers():
    pace = Pace()
    pace.was_busy(429, 100, sent_at=0, now=0)
    assert pace.quiet_until == 100
    assert pace.gap(100) > pace.gap(110) > pace.gap(200) == 0


def test_a_rate_limit_is_learned_so_that_few_requests_meet_it():
    pace, now, last_served, turned_away = Pace(), 0.0, -1.0, 0
    for _ in range(1000):
        if now - last_served < 0.5:
            turned_away += 1
            pace.was_busy(429, 0, sent_at=now, now=now)
        else:
            last_served = now
            pace.answered(sent_at=now)
        now = max(now + 0.01 + pace.gap(now), pace.quiet_until)
    assert turned_away < 100
    assert now < 1000


def test_a_site_is_given_up_for_too_long_a_pause_or_too_many():
    asking, silent = Pace(), Pace()
    asking.was_busy(429, MAX_RETRY_AFTER + 1, sent_at=0, now=0)
    assert "601 seconds" in asking.given_up(1)
    assert asking.given_up(MAX_RETRY_AFTER + 2) is None
    for _ in range(MAX_PAUSES + 1):
        now = silent.quiet_until
        assert silent.given_up(now) is None
        silent.was_busy(503, 0, sent_at=now, now=now)
    assert "still answered 503" in silent.given_up(now)
