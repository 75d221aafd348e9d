"""Several workers on one job in one MongoDB."""

import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count

from pymongo import MongoClient

from tests.support.running import catalogue, names, running, stored
from tests.support.server import serving
from tests.support.shop import Shop


def agents(server):
    """The workers that fetched from it, in order, each stretch once."""
    seen = [hit.headers["User-Agent"] for hit in server.hits]
    return [agent for n, agent in enumerate(seen) if n == 0 or agent != seen[n - 1]]


def test_three_workers_one_of_them_killed_finish_twelve_sites_with_every_product_once(tmp_path, mongo_uri):
    all_joined, killed = threading.Event(), threading.Event()

    def site():
        """It answers nobody until all have joined, and the worker that is to die only twenty times."""
        shop, answers = Shop(40), count()

        def answer(hit):
            (killed if hit.headers["User-Agent"] == "b" and next(answers) > 20 else all_joined).wait(120)
            return shop(hit)

        return answer

    with ExitStack() as stack:
        servers = [stack.enter_context(serving(site())) for _ in range(12)]
        stack.callback(killed.set)
        stack.callback(all_joined.set)
        start, workers = ",".join(server.url for server in servers), {}
        db = stack.enter_context(MongoClient(mongo_uri)).get_default_database()
        for name in "abc":  # each is held until all have joined, however slowly they start
            settings = {"NAVSPIDER_STORE": mongo_uri, "USER_AGENT": name, "NAVSPIDER_LEASE": 300}
            worker = workers[name] = stack.enter_context(running(tmp_path / name, settings, start=start, resume="no"))
            worker.until(lambda name=name: any(name in agents(server) for server in servers), "it began")
            worker.process.send_signal(signal.SIGSTOP)
        all_joined.set()
        for worker in workers.values():
            worker.process.send_signal(signal.SIGCONT)
        mine = next(server for server in servers if agents(server) == ["b"])
        workers["b"].until(lambda: len(mine.hits) > 20, "it was to be killed")
        workers["b"].process.kill()
        killed.set()
        assert [workers[name].finish().status for name in "ac"] == [0, 0]
        assert [(run["number"], bool(run["ended_at"])) for run in db.runs.find()] == [(1, True)]

    records = stored(mongo_uri)
    assert Counter(names(records)) == dict.fromkeys(catalogue(Shop(40)), 12)
    assert agents(mine) in (["b", "a"], ["b", "c"])
    assert all(len(agents(server)) == 1 or agents(server)[0] == "b" for server in servers)


def test_a_worker_that_stalled_sends_nothing_to_a_site_that_was_taken_over(tmp_path, mongo_uri):
    shop, may_answer = Shop(60), threading.Event()

    def site(hit):
        if hit.headers["User-Agent"] == "heir":
            may_answer.wait(120)
        return shop(hit)

    store = {"NAVSPIDER_STORE": mongo_uri}
    # With a delay, requests wait in the downloader, where the stall finds them.
    slow = store | {"USER_AGENT": "sleeper", "NAVSPIDER_LEASE": 3, "DOWNLOAD_DELAY": 0.1}
    with serving(site) as server, running(tmp_path / "sleeper", slow, start=server.url) as sleeper:
        sleeper.until(lambda: len(server.hits) > 20, "it was to stall")
        time.sleep(0.02)
        sleeper.process.send_signal(signal.SIGSTOP)
        with running(tmp_path / "heir", store | {"USER_AGENT": "heir"}, start=server.url) as heir:
            heir.until(lambda: "heir" in agents(server), "it took over")
            sent = sum(hit.headers["User-Agent"] == "sleeper" for hit in server.hits)
            sleeper.process.send_signal(signal.SIGCONT)
            sleeper.until(lambda: "lease" in sleeper.log, "it noticed")
            may_answer.set()
            assert (heir.finish().status, sleeper.finish().status) == (0, 0)
    # One request may have been between its last check and the socket.
    assert sum(hit.headers["User-Agent"] == "sleeper" for hit in server.hits) <= sent + 1
    assert names(stored(mongo_uri)) == catalogue(shop)
