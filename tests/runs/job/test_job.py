"""A job without Scrapy, whose crawl has faults."""

import asyncio

import pytest

from navspider.options.arguments import parse_arguments
from navspider.options.site_settings import Sites
from navspider.page import Page
from navspider.runs.job.job import Job, JobSettings
from navspider.runs.job.output import Feeds, Origin
from navspider.runs.site.messages import CrawlResponse
from navspider.runs.site.site import SiteCrawl
from navspider.store import open_store
from tests.support.server import Hit
from tests.support.shop import Shop


async def run(store, note=None):
    """Crawls two shops of five products, and gives each one's status and count of records."""

    async def deliver(item, response):
        await job.recorder.keep(item)

    options = parse_arguments({"start": "a.example,b.example"}, Sites())
    job = Job(options, store, JobSettings(open_sites=2, lease=60, patience=0, feeds=Feeds()), deliver)
    working = asyncio.create_task(job.work(wake=lambda: None))
    while not working.done():
        if visit := job.traffic.next_request():
            html = Shop(5)(Hit(visit.url, None, 0))
            reply = CrawlResponse(200, page=Page(html, visit.url)) if html else CrawlResponse(404)
            await job.traffic.receive(visit, reply, Origin(visit.url), note=note if visit.site == "a.example" else None)
        await asyncio.sleep(0)
    await job.stop(at_limit=False)
    return [(site.outcome.status, site.records) for site in store.site_runs(options.job, 1)]


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store.db", write=True) as opened:
        yield opened


def break_down(monkeypatch, method, when):
    sound = getattr(SiteCrawl, method)

    def faulty(site, *arguments):
        result = sound(site, *arguments)
        if site.seed.key == "a.example" and when(site, *arguments):
            raise RuntimeError("a fault")
        return result

    monkeypatch.setattr(SiteCrawl, method, faulty)


def test_a_site_with_pages_that_could_not_be_rendered_is_partial(store):
    assert asyncio.run(run(store, note="No browser was found.")) == [("partial", 5), ("complete", 5)]


def test_a_fault_on_one_page_costs_only_that_page(store, monkeypatch, caplog):
    break_down(monkeypatch, "_process", lambda site, download: download.link.url.endswith("/product/2"))
    assert [records for _, records in asyncio.run(run(store))] == [4, 5]
    assert "Could not read https://a.example/product/2" in caplog.text


@pytest.mark.parametrize(("method", "status"), [("next_request", "partial"), ("close", "failed")])
def test_a_fault_in_one_sites_crawl_costs_only_that_site(store, monkeypatch, method, status):
    break_down(monkeypatch, method, lambda site: site.requests > 2)
    broken, other = asyncio.run(run(store))
    assert (broken[0], other) == (status, ("complete", 5))
