"""Sends given visits through the navigator's downloader, in a process of its own, and says what became of each."""

import json
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support.crawling import UNPACED, environment

ROOT = Path(__file__).parents[2]
MEMORY_CAP = 1024**3


@dataclass
class Fetched:
    results: dict[str, dict]  # by URL: status, body and note, or refusal and error
    stats: dict
    log: str

    def __getitem__(self, url):
        return self.results[url]


def run_spider(spider: str, settings: dict, *arguments: str, env=None, capped=False):
    """Runs a spider of tests/support outside our project, and gives its items and its log."""
    variables = environment(PYTHONPATH=str(ROOT), **(env or {}))
    variables["SCRAPY_SETTINGS_MODULE"] = "tests.support.spiders.no_settings"
    words = [sys.executable, "-m", "scrapy", "runspider", str(ROOT / "tests/support/spiders" / spider), *arguments]
    for name, value in {**UNPACED, **settings}.items():
        words += ["-s", f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    cap = (lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))) if capped else None
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [*words, "-O", "out.jsonl"],
            cwd=folder, env=variables, capture_output=True, text=True, timeout=240, preexec_fn=cap,
        )  # fmt: skip
        assert done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return [json.loads(line) for line in Path(folder, "out.jsonl").read_bytes().splitlines()], done.stderr


def fetch(visits, settings=None, *, in_turn=False, **how) -> Fetched:
    """A visit is a URL on the user's own site, or the fields of a Visit."""
    visits = [{"url": visit} if isinstance(visit, str) else visit for visit in visits]
    arguments = ["-a", f"visits={json.dumps(visits)}", "-a", f"in_turn={'1' * in_turn}"]
    items, log = run_spider("visitor.py", settings or {}, *arguments, **how)
    stats = json.loads(log.rpartition("STATS ")[2].partition("\n")[0])
    return Fetched({item["url"]: item for item in items}, stats, log)
