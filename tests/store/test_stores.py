"""What both stores must do alike."""

import random
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest

from navspider.errors import UserError
from navspider.store import journal, open_store
from navspider.store.data import Claim, SiteRun
from navspider.store.outcome import Cluster, Outcome, Route, Skipped, Trap
from tests.support.storing import NOON, checkpoint, record, working

LATER = "2025-03-02T12:00:00+00:00"


@pytest.fixture
def store(location):
    with open_store(location, write=True) as opened:
        yield opened


def save(store, *checkpoints, **options):
    with closing(working(store, **options)) as session:
        for one in checkpoints:
            assert session.save([one]) == set()


def test_records_come_back_exactly_as_they_went_in(store):
    deep = {"end": 1}
    for _ in range(200):
        deep = {"in": deep}
    posts = [{"author": "é", "date": date} for date in ("2020-04-13", "2020-04-13T09:30:00+05:30", None, "soon")]
    records = [
        record("a", price="2879.20", regular_price=None, variants=[{"price": "0.000001", "options": {"$a.b": "L"}}]),
        record("b", price="9" * 50, name="$where \0 日本"),
        record("c", type="thread", posts=posts),
        record("d", type="page", schema=[{"count": 10**30, "a\0b": 1}]),
        record("e", type="page", schema=[deep]),
        record("f", type="page", schema=[{"$ref": "x", "$id": 1}]),
    ]
    save(store, checkpoint(records))
    assert list(store.records("job")) == [one | {"checked_at": NOON} for one in records]


@pytest.mark.parametrize(
    "fields",
    [
        {"key": "C minor", "seed": "heirloom", "changed_at": "spring"},
        {"overflow": "chrome"},
        {"_id": "the same"},
        {"$rate": 1},
        {"started_at": "last May", "ended_at": "2025-03-01", "active_at": 5},
        {"spec": {"$ref": "x", "$id": 1}},
    ],
    ids=str,
)
def test_a_users_field_of_any_name_is_kept_with_its_change(store, fields):
    first = [record(name, checked_at=NOON, **fields) for name in "ab"]
    save(store, checkpoint(first))
    assert list(store.records("job")) == first

    changed = record("a", 2, "changed", fields, checked_at=NOON, **dict.fromkeys(fields, "other"))
    save(store, checkpoint([changed], run=2, changed_at=LATER), run=2)
    assert list(store.records("job", since=datetime.fromisoformat(LATER))) == [changed]


def test_a_number_that_json_lacks_does_not_hide_the_types_of_the_records(store):
    save(store, checkpoint([record("a", ratio=float("nan")), record("t", type="thread")]))
    assert [one["type"] for one in store.records("job")] == ["product", "thread"]


def test_a_thread_too_large_for_one_document_is_stored_whole(store):
    noise = random.Random(1)
    thread = record("t", type="thread", posts=[{"text": noise.randbytes(9_000).hex()} for _ in range(1_000)])
    save(store, checkpoint([thread]))
    with closing(working(store, run=2)) as session:
        assert session.look_up(["t", "missing"]) == {"t": (thread | {"checked_at": NOON}, NOON)}
        store.mark_delivered("job", 1, ["a.example"])
        session.save([checkpoint(run=2, finished=True)])
    assert list(store.records("job")) == [thread | {"checked_at": NOON, "change": "unchecked"}]


def test_gone_and_old_records_are_left_out_on_request(store):
    save(store, checkpoint([record("a"), record("b"), record("c")]))
    save(store, checkpoint([record("b", 2, "gone"), record("c", 2, "changed")], run=2, changed_at=LATER), run=2)

    def ids(**filters):
        return [one["id"] for one in store.records("job", **filters)]

    assert ids() == ["a", "c"]
    assert ids(gone=True) == ["a", "b", "c"]
    assert ids(gone=True, since=datetime.fromisoformat(LATER)) == ["b", "c"]


def test_history_has_each_change_of_an_offer_and_nothing_else(store):
    versions = [
        record("a", 1, price="5.00"),
        record("a", 2, "unchanged", price="5.00"),
        record("a", 3, "changed", {"name": "Old"}, price="5.00"),
        record("a", 4, "changed", {"price": "5.00"}, price="6.00"),
        record("a", 5, "gone", price="6.00"),
    ]
    for version in versions:
        save(store, checkpoint([version], run=version["run"]), run=version["run"])
    history = [(offer["run"], offer["change"], offer["price"]) for offer in store.history("job")]
    assert history == [(1, "new", "5.00"), (4, "changed", "6.00"), (5, "gone", "6.00")]


def test_two_inputs_that_show_one_product_are_two_rows(store):
    save(store, checkpoint([record("a", input="one", error=None), record("a", input="two", error=None)]))
    assert sorted(row["input"] for row in store.records("job")) == ["one", "two"]


def test_a_resumed_run_finds_its_tables_and_a_new_run_only_the_lasting_ones(store):
    first = checkpoint(tables={"queue": {"a": 1, "b": [2]}, "lasting.map": {"x": {"n": 1}}})
    save(store, first, checkpoint(tables={"queue": {"a": None, "c": 0}}))
    with closing(working(store)) as session:
        assert session.load("a.example") == {"queue": {"b": [2], "c": 0}, "lasting.map": {"x": {"n": 1}}}
    with closing(working(store, run=2)) as session:
        assert session.load("a.example") == {"lasting.map": {"x": {"n": 1}}}


def test_compaction_keeps_the_state(store, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ENTRIES", 6)
    monkeypatch.setattr(journal, "KEYS_PER_ENTRY", 10)
    dice, expected = random.Random(2), {}
    with closing(working(store)) as session:
        for step in range(25):
            changes = {str(dice.randrange(30)): dice.choice([None, step]) for _ in range(8)}
            expected = {key: value for key, value in (expected | changes).items() if value is not None}
            session.save([checkpoint(tables={"queue": changes})])
            assert session.load("a.example").get("queue", {}) == expected


def test_a_finished_site_is_not_claimed_again_and_keeps_its_outcome(store):
    outcome = Outcome(
        *("a.example", "partial", "Why.", 9, 2, {"robots": 1}, ["A note."], [Trap("calendar", "/c/*", "e", "u", 3)]),
        *([Skipped("/s/*", 4, "r", "u")], [Cluster(0, "target", 2, "u")], [Route(-1, 0, 2, 2, False)], [(1, 1)]),
    )
    result = SiteRun("a.example", outcome, 2, {"price": 1}, {"new": 2}, "An alarm.")
    sites = ["a.example", "b.example"]
    save(store, replace(checkpoint(finished=True), result=result), sites=sites)
    with closing(working(store, sites=sites, claim=0)) as session:
        assert session.unfinished(9) == 1
        assert session.claim((), 5) == [Claim("b.example", 0)]
        assert session.claim({"b.example"}, 5) == []
        assert store.runs("job")[0].ended_at is None
        session.end_run()
    assert store.site_runs("job", 1) == [result, SiteRun.unreached("b.example")]
    assert store.runs("job")[0].ended_at is not None


def test_the_site_that_has_waited_longest_comes_first(store):
    sites = ["a.example", "b.example"]
    save(store, checkpoint(finished=True), sites=sites)
    with closing(working(store, run=2, sites=sites, claim=0)) as session:
        assert [claim.site for claim in session.claim((), 2)] == ["b.example", "a.example"]


def test_a_site_dropped_from_the_list_is_not_waited_for(store):
    save(store, sites=["a.example", "b.example"])
    with closing(working(store, sites=["b.example"])) as session:
        assert session.unfinished(9) == 1


def test_a_reservation_lasts_for_its_run(store):
    with closing(working(store)) as session:
        assert session.reserve("a.example", 40)
    for run, reserved in [(1, 40), (2, 0)]:
        with closing(working(store, run=run, claim=0)) as session:
            assert session.claim((), 1) == [Claim("a.example", reserved)]


def test_a_runs_records_are_read_page_by_page(store):
    save(store, checkpoint([record("old")]))
    with closing(working(store, run=2)) as session:
        session.save([checkpoint([record(f"{n:04}", 2) for n in range(620)], run=2)])
        first = session.site_records("a.example", "", range(2, 3))
        rest = session.site_records("a.example", first[-1][0], range(2, 3))
    assert rest
    assert [one["id"] for _, one in first + rest] == [f"{n:04}" for n in range(620)]


def test_jobs_share_a_store_without_seeing_each_other(store, location):
    with open_store(location, write=True) as other, closing(working(other, job="$other")) as session:
        save(store, checkpoint([record("a")], {"queue": {"a": 1}}))
        assert session.load("a.example") == {}
        assert session.look_up(["a"]) == {}
    assert store.jobs() == ["$other", "job"]
    assert list(store.records("$other")) == []


def test_reading_never_creates_a_store(location):
    for _ in range(2):
        with pytest.raises(UserError, match=r"There is no (navspider )?store"):
            open_store(location)


def test_a_store_of_a_later_format_is_refused(store, location, monkeypatch):
    monkeypatch.setattr("navspider.store.interface.FORMAT", 0)
    with pytest.raises(UserError, match="from a newer navspider"):
        open_store(location)
