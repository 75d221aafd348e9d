import json
import logging
import math
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest

from navspider.runs.job.ledger import Ledger
from navspider.store import journal
from navspider.store.data import Stored
from navspider.store.outcome import Outcome
from navspider.store.state import SiteState


class Site:
    """Runs one site's ledger, and resumes it from a checkpoint after every finding."""

    def __init__(self):
        self.stored, self.entries, self.number, self.delivered = {}, [], 0, 0

    def run(self, findings, is_delivered=True):
        self.number += 1
        records = [self._step(lambda ledger, one=one: [self._enter(ledger, *one)]) for one in findings]
        settled = self._step(lambda ledger: [self._enter(ledger, "read", one) for one in ledger.doubts.settle()])
        self.result = self._step(lambda ledger: ledger.result("a", Outcome("a", "complete", "", 0, 0)))
        self.delivered = self.number if is_delivered else self.delivered
        return {record["id"]: record for some in [*records, settled] for record in some if record}

    def _enter(self, ledger, kind, draft):
        return ledger.enter(kind, draft, self.stored.get(draft["id"]))

    def _step(self, action):
        state = SiteState(journal.replay(self.entries, self.number))
        ledger = Ledger(state, "job", self.number, self.delivered)
        result = action(ledger)
        self.stored |= {row.key: Stored(json.loads(row.record), row.changed_at) for row in ledger.take_rows()}
        self.entries.append(journal.entry(self.number, state.take_changes()))
        return result


def found(id, kind="read", **fields):
    fields = {"name": "Chisel", "price": "5.00", **fields} if kind == "read" else {}
    return kind, {"id": str(id), "type": "product", "url": f"/{id}", "site": "a", **fields}


def changes(records):
    return Counter(record["change"] for record in records.values())


@pytest.fixture
def site():
    site = Site()
    assert changes(site.run([found(n) for n in range(12)])) == {"new": 12}
    return site


def test_each_kind_of_finding_is_compared_with_the_stored_record(site):
    records = site.run([found(0), found(1, price="6.00"), found(2, "unchanged"), found(3, "gone"), found(99)])
    assert {id: (one["change"], one["price"], one["previous"]) for id, one in records.items()} == {
        "0": ("unchanged", "5.00", None),
        "1": ("changed", "6.00", {"price": "5.00"}),
        "2": ("unchanged", "5.00", None),
        "3": ("gone", "5.00", None),
        "99": ("new", "5.00", None),
    }
    assert (site.result.records, site.result.filled, site.result.alarm) == (4, {"name": 4, "price": 4}, None)


def test_what_is_gone_is_announced_once_and_is_new_when_it_returns(site):
    site.stored["3"].record["first_seen"] = "2020-01-01T00:00:00+00:00"
    site.run([found(3, "gone")])
    assert site.run([found(3, "gone"), found("never seen", "gone")]) == {}
    back = site.run([found(3)])["3"]
    assert (back["change"], back["first_seen"]) == ("new", "2020-01-01T00:00:00+00:00")


def test_a_few_emptied_prices_are_changes(site):
    records = site.run([found(n, price=None if n < 3 else "5.00") for n in range(12)])
    assert changes(records) == {"changed": 3, "unchanged": 9}
    assert site.result.outcome.status == "complete"


def test_a_redesign_that_empties_most_prices_flags_the_site_and_changes_nothing(site):
    records = site.run([found(n, price=None if n < 10 else "5.00") for n in range(12)])
    assert changes(records) == {"unchanged": 2}
    assert {one.record["price"] for one in site.stored.values()} == {"5.00"}
    assert site.result.outcome.status == "partial"
    assert "10 of 12 records lost their price" in site.result.alarm


@pytest.mark.parametrize("offer", [{"price": "500.00"}, {"price": "1.00"}, {"price": "0.00"}, {"currency": "USD"}])
def test_prices_that_mostly_jump_are_believed_only_when_the_next_run_agrees(offer):
    site, usual = Site(), {"currency": "GBP"}
    site.run([found(n, **usual) for n in range(12)])
    night = [found(n, **usual | (offer if n < 7 else {})) for n in range(12)]
    assert changes(site.run(night)) == {"unchanged": 5}
    assert (site.result.records, site.result.outcome.status) == (5, "partial")
    assert "7 of 12 prices" in site.result.alarm
    assert changes(site.run(night)) == {"changed": 7, "unchanged": 5}
    assert site.result.alarm is None


def test_a_second_jump_elsewhere_is_no_agreement_and_a_return_is_no_change(site):
    for price in ("500.00", "0.05"):
        assert site.run([found(n, price=price) for n in range(12)]) == {}
    assert changes(site.run([found(n) for n in range(12)])) == {"unchanged": 12}
    assert site.run([found(n, price="0.05") for n in range(12)]) == {}


@pytest.mark.parametrize(("size", "moved", "price"), [(12, 12, "1.50"), (12, 6, "500.00"), (9, 9, "500.00")])
def test_a_sale_or_a_few_jumps_pass_at_once(site, size, moved, price):
    records = site.run([found(n, price=price if n < moved else "5.00") for n in range(size)])
    assert (changes(records)["changed"], site.result.alarm) == (moved, None)


def test_beyond_those_that_can_be_held_no_jump_slips_through(site, monkeypatch):
    monkeypatch.setattr("navspider.runs.job.doubts.MAX_HELD", 10)
    night = [found(n, price="500.00") for n in range(12)]
    assert site.run(night) == {}
    assert changes(site.run(night)) == {"changed": 12}


def test_a_change_that_may_not_have_been_delivered_is_told_again_with_what_followed(site):
    site.run([found(0, price="6.00"), found(1, price="6.00"), found(2, price="6.00"), found(99)], is_delivered=False)
    night = [found(0, price="6.00"), found(1, price="7.00"), found(2), found(99, price="6.00")]
    assert [(one["change"], one["previous"]) for one in site.run(night).values()] == [
        ("changed", {"price": "5.00"}),
        ("changed", {"price": "5.00"}),
        ("changed", {"price": "6.00"}),
        ("new", None),
    ]
    assert changes(site.run(night)) == {"unchanged": 4}


def test_half_an_emoji_neither_loses_the_record_nor_changes_it():
    site, night = Site(), [found(1, name="Chisel \ud83d", variants=[{"options": {"\udc00": "L"}}])]
    assert site.run(night)["1"]["name"] == "Chisel ?"
    assert changes(site.run(night)) == {"unchanged": 1}


def test_a_thread_that_was_read_in_part_keeps_its_stored_posts():
    def thread(texts, complete):
        posts = [{"author": "ann", "text": text, "date": None, "url": None} for text in texts]
        fields = {"title": "Leeks", "board": None, "posts": posts, "pages": 2, "complete": complete}
        return "read", {"id": "t", "type": "thread", "url": "/t", "site": "a", **fields}

    site = Site()
    site.run([thread("abc", complete=True)])
    again = site.run([thread("a", complete=False)])["t"]
    assert (again["change"], [post["text"] for post in again["posts"]]) == ("unchanged", ["a", "b", "c"])


def test_a_record_of_an_undeclared_type_is_compared_by_its_values_as_json(site):
    def item(**fields):
        return "read", {"id": "i", "type": "item", "url": "/i", "site": "a", **fields}

    values = {"fee": Decimal("1.50"), "day": date(2020, 1, 2), "tags": {"b", "a"}, "size": (1, math.nan)}
    assert site.run([item(**values, note="soon")])["i"]["tags"] == ["a", "b"]
    assert site.run([item(**values, note="soon")])["i"]["change"] == "unchanged"
    assert site.run([item(**values | {"fee": Decimal(2)})])["i"]["previous"] == {"fee": "1.50", "note": "soon"}


def test_a_record_that_is_not_believed_is_logged_with_the_field_that_it_lost(site, caplog):
    caplog.set_level(logging.DEBUG, "navspider.runs.job.doubts")
    site.run([found(n, price=None) for n in range(12)])
    assert "Holding back the record of '/0' until its site's run ends, for: ['price']." in caplog.text
    assert "Keeping the stored record of '/0', because most records show this: 'price'." in caplog.text


def test_breadcrumbs_that_follow_a_listing_parameter_are_no_change(site):
    site.run([found(0, breadcrumbs=["Saws"])])
    ledger = Ledger(SiteState(), "job", 3, 2)
    assert ledger.enter(*found(0, breadcrumbs=["Sale"]), site.stored["0"], has_moved=True)["change"] == "unchanged"
