import random
import sqlite3
from contextlib import closing

import pytest

from navspider.errors import UserError
from navspider.store import open_store
from tests.support.storing import checkpoint, record, working


def test_the_same_job_twice_is_refused_until_the_first_lets_go(tmp_path):
    with open_store(tmp_path / "s.db", write=True) as first, open_store(tmp_path / "s.db", write=True) as second:
        with closing(first.session("job")), pytest.raises(UserError, match="already running"):
            second.session("job")
        second.session("job").close()
    assert [path.name for path in tmp_path.iterdir()] == ["s.db"]


def test_a_checkpoint_that_finds_the_disk_full_leaves_no_part_of_itself(tmp_path):
    with open_store(tmp_path / "s.db", write=True) as store, closing(working(store)) as session:
        session.save([checkpoint([record("a")], {"queue": {"a": 1}})])
        store.db.execute("PRAGMA max_page_count = 40")
        with pytest.raises(UserError, match="disk is full"):
            session.save([checkpoint([record("b")], {"queue": {"b": random.Random(1).randbytes(500_000).hex()}})])
        assert [one["id"] for one in store.records("job")] == ["a"]
        assert session.load("a.example") == {"queue": {"a": 1}}


def test_other_peoples_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary, " * 20)
    with closing(sqlite3.connect(tmp_path / "theirs.db")) as db:
        db.execute("CREATE TABLE records (x)")
    for name, cause in [("notes.txt", "not a database"), ("theirs.db", "not a navspider store")]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UserError, match=cause):
            open_store(tmp_path / name, write=True)
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("place", [".", "file/store.db"])
def test_a_place_that_cannot_be_written_is_named(tmp_path, place):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="cannot be used"):
        open_store(tmp_path / place, write=True)


def test_another_databases_uri_is_not_taken_for_a_path_nor_repeated():
    with pytest.raises(UserError, match="mongodb://") as raised:
        open_store("postgres://me:hunter2@127.0.0.1/db", write=True)
    assert "hunter2" not in str(raised.value)
