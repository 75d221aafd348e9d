"""One function for each feature. It yields a name, a cost, and the name and cost of what it is compared with."""

import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import certifi
import trustme

from benchmarks.sites import HELP_PAGES, HeavyShop, ScriptedShop, TinyShop, forum, replayed, start_of
from benchmarks.stock_spider import structured_data
from benchmarks.stores import fill_store
from benchmarks.timing import Cost, Served, measured, navspider, served, with_orphans
from navspider import extract as read_page
from navspider.lab.recording import Recording
from tests.support.mongod import Mongod, require
from tests.support.server import serving

FEATURES = {}


@dataclass(frozen=True)
class Job:
    folder: Path  # empty, for this feature alone
    size: int
    recordings: list[Path]


def feature(size):
    """`size` is the default: products, threads, pages, sites or records."""

    def register(function):
        FEATURES[function.__name__] = (function, size)
        return function

    return register


def beside_stock(name, site, folder, start="http://site.test/", **arguments):
    """The peer stops after as many requests as we needed."""
    with served(site, start) as web:
        ours = web.navigator(folder / "ours", **arguments)
        return name, ours, "stock spider", web.stock(folder / "stock", max_pages=ours.work)


@feature(size=1000)
def product(job):
    yield beside_stock("product, 150 kB pages", HeavyShop(job.size), job.folder)


@feature(size=5000)
def tiny(job):
    yield beside_stock("product, 1 kB pages", TinyShop(job.size), job.folder)


@feature(size=1000)
def thread(job):
    yield beside_stock("thread", forum(job.size), job.folder, target="thread")


@feature(size=1000)
def page(job):
    yield beside_stock("page", HeavyShop(job.size), job.folder, target="page")


@feature(size=1000)
def examples(job):
    shown = ",".join(f"http://site.test/product/{n}" for n in (1, 2, 3))
    yield beside_stock("examples", HeavyShop(job.size), job.folder, examples=shown)


@feature(size=1000)
def recordings(job):
    for number, folder in enumerate(job.recordings):
        recording = Recording(folder)
        target = {"forum": "thread", "content": "page"}.get(recording.truth.get("kind"), "product")
        arguments = {"target": target, "max_pages": job.size, "settings": {"NAVSPIDER_RENDER": "never"}}
        yield beside_stock(
            recording.name, replayed(recording), job.folder / str(number), start_of(recording), **arguments
        )


@feature(size=1)
def startup(job):
    def until_first_request(child):
        _wait_for(web, child, requests=1)
        os.kill(child.pid, signal.SIGKILL)

    with served(TinyShop(100)) as web:
        ours = web.navigator(job.folder / "ours", meanwhile=until_first_request)
        stock = web.stock(job.folder / "stock", meanwhile=until_first_request)
    yield "start-up", Cost(ours.cpu, ours.peak_mb), "stock spider", Cost(stock.cpu, stock.peak_mb)


@feature(size=100_000)
def scale(job):
    with served(TinyShop(job.size)) as large, served(TinyShop(job.size // 10)) as small:
        yield (
            "a large shop",
            large.navigator(job.folder / "large"),
            "a tenth of it",
            small.navigator(job.folder / "small"),
        )


@feature(size=1000)
def sites(job):
    (start := job.folder / "sites.txt").write_text("\n".join(f"http://shop{n}.test/" for n in range(job.size)))
    with served(TinyShop(10), start) as many, served(TinyShop(10 * job.size)) as one:
        yield "many sites", many.navigator(job.folder / "many"), "as one site", one.navigator(job.folder / "one")


@feature(size=5000)
def https(job):
    authority = trustme.CA()
    (trusted := job.folder / "trusted.pem").write_bytes(Path(certifi.where()).read_bytes() + authority.cert_pem.bytes())

    def crawl(name, certificate=None):
        with serving(TinyShop(job.size), certificate) as server:
            return Served(server, server.url, SSL_CERT_FILE=str(trusted)).navigator(job.folder / name)

    yield "crawl over HTTPS", crawl("https", authority.issue_cert("127.0.0.1")), "over HTTP", crawl("http")


@feature(size=5000)
def mongodb(job):
    with served(TinyShop(job.size)) as web, Mongod(job.folder) as server:
        ours = web.navigator(job.folder / "mongo", {"NAVSPIDER_STORE": server.uri("benchmark")})
        yield "crawl into MongoDB", ours, "into SQLite", web.navigator(job.folder / "sqlite")


@feature(size=5000)
def resume(job):
    def until_halfway(child):
        _wait_for(web, child, requests=job.size // 2)
        os.kill(child.pid, signal.SIGTERM)

    with served(TinyShop(job.size)) as web:
        first = web.navigator(job.folder / "broken", meanwhile=until_halfway)
        second = web.navigator(job.folder / "broken")
        both = Cost(first.cpu + second.cpu, second.peak_mb, first.work + second.work, second.records)
        yield "stop halfway and resume", both, "unbroken", web.navigator(job.folder / "unbroken")


@feature(size=1000)
def recrawl(job):
    shop = HeavyShop(job.size)
    with served(shop) as web:
        first = web.navigator(job.folder)
        for number in range(1, job.size, 50):
            shop.products[number].price = "7.77"
        yield "re-crawl, 2 % changed", web.navigator(job.folder), "first crawl", first


@feature(size=200)
def render(job):
    require("chromium")
    with served(ScriptedShop(job.size)) as scripted, served(TinyShop(job.size)) as plain:
        ours = with_orphans(lambda: scripted.navigator(job.folder / "scripted"))
        yield "script-built listings", ours, "plain listings", plain.navigator(job.folder / "plain")


@feature(size=500)
def extract(job):
    shop = HeavyShop(job.size)
    pages = [(shop(SimpleNamespace(path=f"/product/{n}")), f"http://site.test/product/{n}") for n in shop.products]
    yield "navspider.extract", _each(read_page, pages), "extruct", _each(structured_data, pages)


@feature(size=500)
def train(job):
    folders, pages = _recordings(job)
    ours = navspider(job.folder, "train", *folders, "-o", "models")
    yield "train", ours.doing(pages), "parsing the pages", _parsing(job, folders).doing(pages)


@feature(size=500)
def evaluate(job):
    folders, pages = _recordings(job)
    ours = navspider(job.folder, "evaluate", *folders)
    yield "evaluate", ours.doing(pages), "parsing the pages", _parsing(job, folders).doing(pages)


@feature(size=100_000)
def export(job):
    variants = {"JSON Lines": ["-o", "out.jsonl"], "CSV": ["-o", "out.csv"], "variants": ["-o", "v.csv", "--variants"]}
    yield from _reading(job, "export", variants)


@feature(size=100_000)
def report(job):
    yield from _reading(job, "report", {"HTML": [], "JSON": ["--json"]})


def _reading(job, command, variants):
    for kind, store in _stores(job):
        fill_store(store, job.size)
        script = f"from navspider.store import open_store\nfor _ in open_store({str(store)!r}).records('job'): pass"
        reading = measured([sys.executable, "-c", script], job.folder).doing(job.size)
        for name, words in variants.items():
            cost = navspider(job.folder, command, "--store", store, *words).doing(job.size)
            yield f"{command} {name}, {kind}", cost, "reading the records", reading


def _stores(job):
    yield "SQLite", job.folder / "store.db"
    with Mongod(job.folder) as server:
        yield "MongoDB", server.uri("benchmark")


def _wait_for(web, child, requests):
    while len(web.server.hits) < requests:
        if child.poll() is not None:
            sys.exit(f"The crawl ended with status {child.returncode} before request {requests}.")
        time.sleep(0.002)


def _each(read, pages):
    read(*pages[0])  # imports and models
    started = time.process_time()
    for html, url in pages:
        read(html, url)
    return Cost(time.process_time() - started, None, len(pages))


def _recordings(job):
    """The user's, or else the one that `navspider record` makes of a generated shop."""
    folders = job.recordings or [job.folder / "shop"]
    if not job.recordings:
        with served(HeavyShop(job.size)) as web:
            web.record(folders[0], 2 * job.size + HELP_PAGES)
    return folders, sum(len(Recording(folder).responses) for folder in folders)


def _parsing(job, folders):
    script = (
        "import pathlib, sys\nfrom navspider.lab.recording import Recording\n"
        "for recording in map(Recording, map(pathlib.Path, sys.argv[1:])):\n"
        "    for url in recording.responses: (page := recording.reply(url).page) and page.links"
    )
    return measured([sys.executable, "-c", script, *folders], job.folder)
