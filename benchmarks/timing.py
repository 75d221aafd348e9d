"""Runs commands as users do, and measures the CPU time and memory of each."""

import ctypes
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

from tests.support.commands import NAVSPIDER, QUICKLY
from tests.support.crawling import UNPACED, command, environment
from tests.support.server import serving

CHECKOUT = Path(__file__).parents[1]
SETTINGS = {**UNPACED, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
BREADTH_FIRST = {"DEPTH_PRIORITY": 1, "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue"}
QUIET = {"LOG_LEVEL": "INFO", "TELNETCONSOLE_ENABLED": 0, "REMOTE_CONTROL_ENABLED": 0}
SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds, with start-up and any browser
    peak_mb: float | None  # without a browser's
    work: int = 1  # requests, records or pages
    records: int | None = None

    def doing(self, work):
        return replace(self, work=work)


def measured(words, folder, variables=None, meanwhile=None) -> Cost:
    """`meanwhile` is called with the running process; one that it interrupts may end with any status."""
    with TemporaryFile() as output:
        variables = variables or environment(PYTHONPATH=str(CHECKOUT))
        child = subprocess.Popen(words, cwd=folder, env=variables, stdout=output, stderr=output)
        if meanwhile:
            meanwhile(child)
        peak = None
        while not (ending := os.wait4(child.pid, os.WNOHANG))[0]:
            peak = _peak_mb(child.pid) or peak
            time.sleep(0.02)
        _, status, usage = ending
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode and not meanwhile:
            output.seek(0)
            sys.exit(f"{' '.join(map(str, words))} failed:\n{output.read().decode(errors='replace')[-3000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, peak)


def _peak_mb(pid):
    """Linux only. `ru_maxrss` would not do: it starts at the size of this process, which holds whole sites."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) / 1024
    return None


def with_orphans(measure) -> Cost:
    """Chromium does not wait for its renderers, so on Linux we adopt them and add their CPU time. No other child
    may be running."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    cost = measure()
    with suppress(ChildProcessError):
        while usage := os.wait4(-1, 0)[2]:
            cost = replace(cost, cpu=cost.cpu + usage.ru_utime + usage.ru_stime)
    return cost


def navspider(folder, *words) -> Cost:
    return measured([*NAVSPIDER, *map(str, words)], folder)


class Served:
    def __init__(self, server, start, **variables):
        self.server = server
        self.start = start
        self.variables = environment(**variables)

    def navigator(self, folder, settings=None, meanwhile=None, **arguments) -> Cost:
        words = command({**SETTINGS, **(settings or {})}, **{"start": self.start, **arguments})
        return self._crawl(words, folder, self.variables, meanwhile)

    def stock(self, folder, max_pages=0, meanwhile=None) -> Cost:
        settings = {**SETTINGS, **BREADTH_FIRST, **QUIET, "ROBOTSTXT_OBEY": 1, "CLOSESPIDER_PAGECOUNT": max_pages}
        words = [sys.executable, "-m", "scrapy", "runspider", CHECKOUT / "benchmarks" / "stock_spider.py"]
        words += ["-a", f"url={self.start}", "-O", "out.jsonl", *(f"-s{k}={v}" for k, v in settings.items())]
        return self._crawl(words, folder, self.variables | {"SCRAPY_SETTINGS_MODULE": ""}, meanwhile)

    def record(self, folder, max_pages):
        words = [*NAVSPIDER, "record", self.start, "-o", folder, f"--max-pages={max_pages}", *QUICKLY]
        measured(words, folder.parent, self.variables)

    def _crawl(self, words, folder, variables, meanwhile):
        folder.mkdir(parents=True, exist_ok=True)
        self.server.hits.clear()
        cost = measured(words, folder, variables, meanwhile)
        feed = folder / "out.jsonl"
        return replace(cost, work=len(self.server.hits), records=feed.read_bytes().count(b"\n") if feed.exists() else 0)


@contextmanager
def served(site, start="http://site.test/"):
    """Behind a proxy on loopback, so that no request leaves this machine, whatever its host."""
    with serving(site) as server:
        yield Served(server, start, http_proxy=server.url, https_proxy=server.url)
