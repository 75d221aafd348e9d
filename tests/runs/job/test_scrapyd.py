"""The project as an egg, on a real Scrapyd."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from navspider.store import open_store
from tests.support.crawling import UNPACED, environment
from tests.support.mongod import free_port, is_listening, wait_until
from tests.support.running import Pausable, catalogue, names, pages, stored
from tests.support.server import serving
from tests.support.shop import Shop

ROOT = Path(__file__).parents[3]


class Scrapyd:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.env = {name: value for name, value in environment().items() if name != "SCRAPY_SETTINGS_MODULE"}

    def call(self, endpoint, *fields):
        data = urlencode([("project", "navspider"), *fields]).encode() if fields else None
        with build_opener(ProxyHandler({})).open(self.url + endpoint, data, timeout=120) as response:
            answer = json.load(response)
        assert answer["status"] == "ok", answer
        return answer

    def schedule(self, start):
        settings = [("setting", f"{name}={value}") for name, value in (UNPACED | {"LOG_LEVEL": "INFO"}).items()]
        return self.call("schedule.json", ("spider", "navigator"), ("start", start), *settings)["jobid"]

    def wait_for(self, job):
        wait_until(lambda: job in [one["id"] for one in self.call("listjobs.json")["finished"]], "the job finished")

    def deploy(self):
        """From a copy of the checkout, since building an egg leaves files behind."""
        copy = self.folder / "checkout"
        for name in ("navspider", "models"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
            if (ROOT / name).exists():
                shutil.copy(ROOT / name, copy)
        (copy / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text().replace("localhost:6800", self.url[7:-1]))
        assert self.url in (copy / "scrapy.cfg").read_text()
        with (copy / "navspider/settings.py").open("a") as settings:  # tells the egg from an installed navspider
            settings.write('from importlib.resources import files\nUSER_AGENT = str(files("navspider.models"))\n')
        words = [sys.executable, "-m", "scrapyd_client.deploy"]
        done = subprocess.run(words, cwd=copy, env=self.env, capture_output=True, text=True)
        assert '"status": "ok"' in done.stdout, done.stdout + done.stderr


@pytest.fixture
def scrapyd(tmp_path):
    server = Scrapyd(tmp_path)
    options = f"bind_address = 127.0.0.1\nhttp_port = {server.port}\npoll_interval = 0.2\nitems_dir = items\n"
    (tmp_path / "scrapyd.conf").write_text(f"[scrapyd]\n{options}")
    words = [sys.executable, "-m", "scrapyd", "--pidfile=", "--logfile=scrapyd.log"]
    with subprocess.Popen(words, cwd=tmp_path, env=server.env) as process:
        try:
            wait_until(lambda: is_listening(server.port), "Scrapyd listens")
            yield server
        finally:
            process.terminate()


def test_a_deployed_job_can_be_cancelled_and_resumed(scrapyd, tmp_path):
    scrapyd.deploy()
    shop = Shop(150)
    with serving(site := Pausable(shop, 0.03)) as server:
        with site.after(20) as reached:
            first = scrapyd.schedule(server.url)
            wait_until(reached, "the job was under way")
            scrapyd.call("cancel.json", ("job", first))
        scrapyd.wait_for(first)
        assert 0 < len(stored(tmp_path / "navspider.db")) < 150
        second = scrapyd.schedule(server.url)
        scrapyd.wait_for(second)

    items = (tmp_path / "items/navspider/navigator" / f"{second}.jl").read_text().splitlines()
    assert names(map(json.loads, items)) == names(stored(tmp_path / "navspider.db")) == catalogue(shop)
    assert ".egg" in server.hits[-1].headers["User-Agent"]
    assert len(pages(server)) == len(set(pages(server)))
    with open_store(tmp_path / "navspider.db") as store:
        assert len(store.runs(*store.jobs())) == 1
