"""Runs the crawler as users do: in a process of its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

UNPACED = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 4}


@dataclass
class Crawled:
    status: int
    log: str
    records: list[dict]


def environment(**extra):
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return {**inherited, "SCRAPY_SETTINGS_MODULE": "navspider.settings", **extra}


def command(settings=None, spider="navigator", **arguments):
    """Writes `out.jsonl`, and by default the store, into the working directory."""
    words = [sys.executable, "-m", "scrapy", "crawl", spider, "-O", "out.jsonl"]
    for name, value in arguments.items():
        words += ["-a", f"{name}={value}"]
    for name, value in {**UNPACED, **(settings or {})}.items():
        words += ["-s", f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    return words


def crawl(folder: Path, settings=None, env=None, **arguments) -> Crawled:
    feed = folder / "out.jsonl"
    feed.unlink(missing_ok=True)
    words, variables = command(settings, **arguments), environment(**(env or {}))
    done = subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True, timeout=300)
    lines = feed.read_bytes().splitlines() if feed.exists() else []
    return Crawled(done.returncode, done.stdout + done.stderr, [json.loads(line) for line in lines])
