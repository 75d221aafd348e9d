from contextlib import closing
from dataclasses import replace

import pytest

from navspider.errors import UserError
from navspider.options.options import Options, Seed
from navspider.runs.job.runs import choose_run
from navspider.store import open_store
from tests.support.storing import NOON

OPTIONS = Options((Seed("a.example", ("https://a.example/",)),), job="job")


def begin(store, session, long_ago=False, **changes):
    beginning = choose_run(store, session, replace(OPTIONS, **changes))
    session.enter(replace(beginning.run, active_at=NOON) if long_ago else beginning.run, ["a.example"], 60)
    return beginning.run.number, beginning.resumed


@pytest.mark.parametrize(
    ("last_run", "resume", "expected"),
    [
        ("ended", "yes", (2, False)),
        ("recent", "auto", (1, True)),
        ("recent", "no", (2, False)),
        ("stale", "auto", (2, False)),
        ("stale", "yes", (1, True)),
    ],
)
def test_an_interrupted_run_is_resumed_while_it_is_fresh(tmp_path, caplog, last_run, resume, expected):
    with open_store(tmp_path / "s.db", write=True) as store, closing(store.session("job")) as session:
        begin(store, session, long_ago=last_run == "stale")
        if last_run == "ended":
            session.end_run()
        assert begin(store, session, resume=resume) == expected
    assert ("starting a new run" in caplog.text) == ((last_run, resume) == ("stale", "auto"))


def test_a_job_keeps_its_target(tmp_path):
    with open_store(tmp_path / "s.db", write=True) as store, closing(store.session("job")) as session:
        begin(store, session)
        with pytest.raises(UserError, match="another job name"):
            begin(store, session, target="thread")


def test_a_worker_never_starts_a_new_run_while_a_lease_is_live(mongo_uri):
    with open_store(mongo_uri, write=True) as store, closing(store.session("job")) as first:
        begin(store, first, long_ago=True)
        with closing(store.session("job")) as second:
            with pytest.raises(UserError, match="the same start"):
                begin(store, second, seeds=(Seed("b.example", ()),))
            assert begin(store, second, resume="no") == (1, False)
