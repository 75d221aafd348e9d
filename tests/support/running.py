"""Crawls that a test interrupts, and what they leave in the store."""

import json
import math
import subprocess
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from time import sleep

from navspider.store import open_store
from tests.support.crawling import Crawled, command, environment
from tests.support.mongod import wait_until

HASTY = {"SCRAPY_SETTINGS_MODULE": "tests.support.hasty_settings", "PYTHONPATH": str(Path(__file__).parents[2])}


class Running:
    def __init__(self, process, folder):
        self.process = process
        self.folder = folder

    @property
    def log(self):
        return (self.folder / "log.txt").read_text()

    def until(self, condition, what):
        wait_until(lambda: condition() or self.process.poll() is not None, what)
        assert condition(), f"the crawl ended before {what}:\n{self.log}"

    def finish(self):
        status = self.process.wait(120)
        lines = (self.folder / "out.jsonl").read_bytes().splitlines()
        return Crawled(status, self.log, [json.loads(line) for line in lines])


@contextmanager
def running(folder, settings=None, **arguments):
    """Killed, if it is still there, at the end of the block."""
    folder.mkdir(exist_ok=True)
    with (folder / "log.txt").open("wb") as log:
        words = command(settings, **arguments)
        process = subprocess.Popen(words, cwd=folder, env=environment(**HASTY), stdout=log, stderr=log)
    try:
        yield Running(process, folder)
    finally:
        process.kill()
        process.wait()


def stored(location, **filters):
    with open_store(location) as store:
        (job,) = store.jobs()
        return list(store.records(job, **filters))


def names(records):
    return sorted(record["name"] for record in records)


def catalogue(*shops):
    return sorted(product.name for shop in shops for product in shop.products.values())


def pages(server):
    """The requests that count against a budget."""
    return [path for path in server.paths if path != "/robots.txt"]


class Pausable:
    """A site at which a crawl cannot run ahead of the test that is to interrupt it, however loaded the machine is."""

    def __init__(self, site, latency=0.0):
        self._site, self._latency = site, latency
        self._hits, self._limit = 0, math.inf
        self._released = Event()

    def __call__(self, hit):
        self._hits += 1
        if self._hits > self._limit:
            self._released.wait(120)
        sleep(self._latency)
        return self._site(hit)

    @contextmanager
    def after(self, requests, slack=0):
        """Gives a check that so many more requests have come. Beyond the slack, none is answered within the block."""
        goal = self._hits + requests
        self._released, self._limit = Event(), goal + slack - 1
        try:
            yield lambda: self._hits >= goal
        finally:
            self.release()

    def release(self):
        self._limit = math.inf
        self._released.set()
