from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.kinds.thread.dates import find_date, iso_date, order_shown

NOW = datetime(2024, 3, 10, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("shown", "language", "expected"),
    [
        ("2020-04-18T23:31:12-0700", "en", "2020-04-18T23:31:12-07:00"),
        ("Wed Aug 07, 2019 4:19 pm", "en", "2019-08-07T16:19:00"),
        ("06-09-2018, 12:19 AM", "en", "2018-06-09T00:19:00"),
        ("06/09/2018", "en-gb", "2018-09-06"),
        ("30th March 2021, 16:26", "", "2021-03-30T16:26:00"),
        ("7. März 2020 um 23:45", "de", "2020-03-07T23:45:00"),
        ("04/02/2005, 12h25", "fr", "2005-02-04T12:25:00"),
        ("5 de enero de 2019", "es", "2019-01-05"),
        ("05 июля 2013, 14:31", "ru", "2013-07-05T14:31:00"),
        ("2024年2月3日 08:00", "zh", "2024-02-03T08:00:00"),
        ("03.12.12 14:09", "", "2012-12-03T14:09:00"),
        ("April 2", "en", "2023-04-02"),
        ("Yesterday, 09:15 PM", "en", "2024-03-09T21:15:00"),
        ("Today at 8:05 AM", "en", "2024-03-10T08:05:00"),
        ("2 hours ago", "en", "2024-03-10T10:30:00"),
        ("vor 3 Tagen", "de", "2024-03-07"),
        ("Jan. 7, 2021, 3 p.m.", "en", "2021-01-07T15:00:00"),
        ("Sept. 7, 2021, noon", "en", "2021-09-07T12:00:00"),
        ("May 7, 2021, midnight", "en", "2021-05-07T00:00:00"),
        ("31.02.2020", "de", None),
    ],
)
def test_dates_become_iso_8601(shown, language, expected):
    assert find_date(shown, language) is not None
    assert iso_date(shown, language, None, NOW) == expected


def test_an_unambiguous_date_settles_the_order_of_the_others():
    order = order_shown(["03/04/2020", "13/04/2020"])
    assert iso_date("03/04/2020", "en", order, NOW) == "2020-04-03"
    assert order_shown(["03/04/2020"]) is None


@pytest.mark.parametrize("text", ["Posts: 1,204", "Version 1.2.3", "Senior Member", "#12", "192.168.10.12", "Buy now"])
def test_counts_and_versions_are_no_dates(text):
    assert find_date(text, "en") is None


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["13", "0", "99", "2020", "/", ".", " ", ":", "May", "pm", "-", "T"]), max_size=9))
def test_any_text_gives_an_iso_date_or_none(pieces):
    found = iso_date("".join(pieces), "ja", None, NOW)
    assert found is None or found[:4].isdigit()
