"""A real MongoDB server on a free loopback port."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest


def require(program):
    """Skips the test where the program is missing, except in CI."""
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.01)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Mongod:
    def __init__(self, folder: Path):
        self.folder = folder
        self.port = free_port()

    def uri(self, database):
        return f"mongodb://127.0.0.1:{self.port}/{database}"

    def start(self):
        options = ["--dbpath", self.folder, "--bind_ip", "127.0.0.1", "--port", str(self.port), "--nounixsocket"]
        options += ["--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false"]
        log = self.folder / "mongod.log"
        self.process = subprocess.Popen(
            [require("mongod"), *options, "--logpath", log, "--logappend"], stdout=subprocess.DEVNULL
        )
        wait_until(lambda: is_listening(self.port) or self.process.poll() is not None, "mongod listens")
        assert self.process.poll() is None, log.read_text()[-2000:]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)
