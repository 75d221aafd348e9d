from contextlib import closing
from datetime import datetime

import pytest
from bson.decimal128 import Decimal128
from pymongo import MongoClient
from pymongo.errors import AutoReconnect

from navspider.errors import UserError
from navspider.store import open_store
from navspider.store.interface import StoreUnavailable
from navspider.store.mongo_records import MongoRecords
from navspider.store.mongo_session import MongoSession
from tests.support.mongod import free_port, wait_until
from tests.support.storing import checkpoint, record, working


@pytest.fixture
def store(mongo_uri):
    with open_store(mongo_uri, write=True) as opened:
        yield opened


@pytest.fixture
def db(mongo_uri):
    with MongoClient(mongo_uri) as client:
        yield client.get_default_database()


def break_off(*_):
    raise AutoReconnect("the connection was lost")


def test_prices_are_decimals_and_times_are_dates(store, db):
    product = record("a", 1, "changed", {"price": "4.00"}, price="5.50", variants=[{"price": "6.00"}])
    with closing(working(store)) as session:
        session.save([checkpoint([product, record("t", type="thread", posts=[{"date": "2020-04-13"}])])])
    stored = db.records.find_one({"price": {"$gt": 5}})
    prices = [stored["price"], stored["previous"]["price"], stored["variants"][0]["price"]]
    assert prices == [Decimal128("5.50"), Decimal128("4.00"), Decimal128("6.00")]
    assert stored["crawled_at"] == datetime(2025, 3, 1, 12)
    assert db.records.find_one({"posts.date": datetime(2020, 4, 13)})["id"] == "t"
    assert db.history.find_one()["price"] == Decimal128("5.50")


def test_saving_a_checkpoint_again_changes_nothing(store, db):
    twice = checkpoint([record("a", price="1")], {"queue": {"a": 1}})
    with closing(working(store)) as session:
        session.save([twice])
        session.save([twice])
    assert [db[name].count_documents({}) for name in ("records", "history", "blobs")] == [1, 1, 1]
    assert db.sites.find_one()["journal"] == [twice.id]


@pytest.mark.parametrize(
    ("kind", "step", "committed"),
    [(MongoSession, "_own", False), (MongoRecords, "write", True)],
    ids=["before", "after"],
)
def test_a_checkpoint_that_is_cut_off_counts_whole_or_not_at_all(store, monkeypatch, kind, step, committed):
    with closing(working(store)) as session, monkeypatch.context() as patch:
        patch.setattr(kind, step, break_off)
        with pytest.raises(StoreUnavailable):
            session.save([checkpoint([record("a")], {"queue": {"a": 1}})])
    with closing(working(store)) as session:
        assert session.load("a.example") == ({"queue": {"a": 1}} if committed else {})
    assert len(list(store.records("job"))) == committed


def test_records_that_a_killed_worker_committed_are_there_when_another_ends_the_run(store, monkeypatch, caplog):
    caplog.set_level("DEBUG", "navspider")
    with closing(working(store)) as killed, monkeypatch.context() as patch:
        patch.setattr(MongoRecords, "write", break_off)
        with pytest.raises(StoreUnavailable):
            killed.save([checkpoint([record("a")])])
    with closing(working(store, claim=0)) as other:
        other.end_run()
    assert [one["id"] for one in store.records("job")] == ["a"]
    assert "of 'a.example', which its worker left pending" in caplog.text


def test_a_record_with_a_reserved_field_name_can_still_be_queried(store, db):
    with closing(working(store)) as session:
        session.save([checkpoint([record("a", price="5.50", seed="heirloom")])])
    assert db.records.find_one({"price": {"$gt": 5}})["seed"] == "a.example"


def test_workers_never_get_the_same_site(store):
    sites = ["a.example", "b.example", "c.example"]
    with closing(working(store, sites=sites, claim=2)), closing(working(store, sites=sites, claim=0)) as second:
        assert second.colleagues(1) == 1
        assert [claim.site for claim in second.claim((), 3)] == ["c.example"]


def test_a_worker_whose_lease_expired_can_write_nothing_more(store, caplog):
    caplog.set_level("DEBUG", "navspider")
    with closing(working(store, lease=0.05)) as stalled, closing(working(store, claim=0)) as other:
        wait_until(lambda: other.colleagues(1) == 0, "the lease expires")
        assert "Freeing the sites of worker" in caplog.text
        assert [claim.site for claim in other.claim((), 1)] == ["a.example"]

        assert not stalled.renew()
        assert not stalled.reserve("a.example", 5)
        assert stalled.save([checkpoint([record("a")], {"queue": {"a": 1}}, finished=True)]) == {"a.example"}
        assert (other.load("a.example"), other.unfinished(9), list(store.records("job"))) == ({}, 1, [])


def test_an_unreachable_server_is_named_without_its_password():
    port = free_port()
    with pytest.raises(UserError, match=f"127.0.0.1:{port}/shop cannot be reached") as raised:
        open_store(f"mongodb://me:hunter2@127.0.0.1:{port}/shop?serverSelectionTimeoutMS=50", write=True)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("login", ["me:hunter2", "me:hunter2@x", "me:hunter2/x", "me:hunter2?x", "me:x:hunter2%"])
def test_a_refused_or_malformed_login_is_not_repeated(mongod, login):
    with pytest.raises(UserError) as raised:
        open_store(f"mongodb://{login}@127.0.0.1:{mongod.port}/shop", write=True)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("option", ["tlsCAFile", "tlsCertificateKeyFile"])
@pytest.mark.parametrize(("content", "cause"), [(None, "ca.pem cannot be read: No such file"), ("text", "PEM format")])
def test_an_unusable_certificate_file_is_named_as_the_cause(tmp_path, option, content, cause):
    if content:
        (tmp_path / "ca.pem").write_text(content)
    with pytest.raises(UserError, match=f"{option} .*{cause}") as raised:
        open_store(f"mongodb://me:hunter2@127.0.0.1:{free_port()}/shop?{option}={tmp_path}/ca.pem", write=True)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "least", ["pymongo.common.MIN_SUPPORTED_WIRE_VERSION", "navspider.store.mongo_database.LEAST_WIRE_VERSION"]
)
def test_a_server_that_is_too_old_for_the_driver_or_for_us_is_refused(mongo_uri, monkeypatch, least):
    monkeypatch.setattr(least, 999)
    with pytest.raises(UserError, match=r"too old: navspider needs version 4\.4"):
        open_store(mongo_uri, write=True)


def test_a_password_with_a_bare_slash_is_refused_before_any_part_of_it_is_taken_for_a_host():
    with pytest.raises(UserError, match="percent-encode") as refused:
        open_store("mongodb://bob:S3kr@t/pw@127.0.0.1:1/crawls", write=True)
    assert "S3kr" not in str(refused.value)
