"""The log of changes, and the history of offers, in either store."""

from contextlib import closing
from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.store import open_store
from navspider.store.change_log import Change, summed_up
from tests.support.storing import checkpoint, record, working


def day(run):
    return f"2025-03-{run:02}T12:00:00+00:00"


@pytest.fixture
def stored(location):
    """Stores one version in each run. Each is given as its change, its `previous` and its fields."""
    with open_store(location, write=True) as store:

        def save(*versions):
            changed_at = None
            for run, (change, previous, fields) in enumerate(versions, 1):
                changed_at = changed_at if change == "unchanged" else day(run)
                with closing(working(store, run=run)) as session:
                    one = record("a", run, change, previous, **fields)
                    session.save([checkpoint([one], run=run, changed_at=changed_at)])
            return store

        yield save


def since(store, run):
    return [(one["change"], one["previous"]) for one in store.records("job", since=datetime.fromisoformat(day(run)))]


def test_since_gives_the_values_of_that_time_after_any_number_of_runs(stored):
    store = stored(
        ("new", None, {"name": "Awl", "price": "5.00"}),
        ("changed", {"price": "5.00"}, {"name": "Awl", "price": "6.00"}),
        ("changed", {"name": "Awl", "price": "6.00"}, {"name": "Bradawl", "price": "7.00"}),
        ("unchanged", None, {"name": "Bradawl", "price": "7.00"}),
    )
    assert since(store, 1) == [("new", None)]
    assert since(store, 2) == [("changed", {"name": "Awl", "price": "5.00"})]
    assert since(store, 3) == [("changed", {"name": "Awl", "price": "6.00"})]
    assert since(store, 4) == []


def test_old_values_that_no_document_can_hold_come_back_too(stored):
    odd = [{"count": 10**30, "a\0b": 1}]
    store = stored(("new", None, {"schema": odd}), ("changed", {"schema": odd}, {"schema": []}))
    assert since(store, 2) == [("changed", {"schema": odd})]


def test_a_thread_that_grew_is_not_logged_whole_and_gives_its_old_posts(stored):
    def thread(texts):
        return {"type": "thread", "posts": [{"author": "ann", "text": text} for text in texts]}

    def grown(old, new):
        return "changed", {"posts": thread(old)["posts"]}, thread(new)

    store = stored(("new", None, thread("ab")), grown("ab", "abc"), grown("abc", "xbc"), grown("xbc", "xbcd"))
    assert [since(store, run)[0][1]["posts"] for run in (2, 3, 4)] == [
        thread(texts)["posts"] for texts in ("ab", "abc", "xbc")
    ]
    assert Change.of(record("a", 2, "changed", grown("ab", "abc")[1], **thread("abc")), day(2)).previous == {}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.fixed_dictionaries(dict.fromkeys("abc", st.integers(0, 2))), min_size=2))
def test_whatever_differs_from_the_first_version_is_given_with_its_first_value(states):
    changes = [
        Change(run, "", "changed", {name: old[name] for name in old if old[name] != new[name]})
        for run, (old, new) in enumerate(pairwise(states))
    ]
    first, last = states[0], states[-1]
    previous = summed_up(record("a", 2, "unchanged") | last, changes, day(2))["previous"]
    assert all(previous[name] == first[name] for name in first if first[name] != last[name])
    assert all(value != last[name] for name, value in previous.items())


def size(name, price, availability="InStock"):
    return {"options": {"size": name}, "sku": f"A-{name}", "gtin": None, "price": price, "availability": availability}


def test_each_variant_whose_offer_changes_gets_a_row_of_history(stored):
    before = [size("S", "5.00"), size("M", "6.00"), size("L", "7.0"), size("XL", "8.00")]
    after = [size("L", "7.00"), size("M", "6.50"), size("S", "5.00", "OutOfStock"), size("XS", "5.00")]
    store = stored(
        ("new", None, {"price": "5.00", "variants": before}),
        ("changed", {"variants": before}, {"price": "5.00", "variants": after}),
        ("changed", {"name": "Old"}, {"price": "5.00", "variants": after}),
    )
    rows = list(store.history("job"))
    assert [row["sku"] for row in rows if row["run"] == 1] == [None, "A-S", "A-M", "A-L", "A-XL"]
    assert [(row["options"]["size"], row["change"], row["price"], row["availability"]) for row in rows[5:]] == [
        ("M", "changed", "6.50", "InStock"),
        ("S", "changed", "5.00", "OutOfStock"),
        ("XS", "new", "5.00", "InStock"),
        ("XL", "gone", "8.00", "InStock"),
    ]
