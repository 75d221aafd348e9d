import socket
from contextlib import ExitStack
from itertools import pairwise, repeat
from types import SimpleNamespace

import pytest

from tests.support.fetching import fetch
from tests.support.server import Answer, serving

RULES = "User-agent: *\nDisallow: /private\nSitemap: https://shop.example/map.xml\n"


def site(robots):
    return lambda hit: robots(hit.path) if "robots" in hit.path else "<p>A page</p>"


def moved(to):
    return Answer(status=301, headers={"Location": to})


def after_redirects(count):
    return lambda path: RULES if path.count("x") > count else moved(f"{path}x")


ROBOTS = {
    "plain": lambda _: RULES,
    "missing": lambda _: None,
    "forbidden": lambda _: Answer(RULES, 403),
    "broken": lambda _: Answer(status=500),
    "busy": lambda _: Answer(status=503),
    "five redirects": after_redirects(5),
    "looping": lambda _: moved("/robots.txt"),
    "endless": lambda _: Answer(repeat(RULES.encode() * 1000)),
    "slow": lambda _: RULES + "Crawl-delay: 0.4",
    "too slow": lambda _: RULES + "Crawl-delay: 3600",
}
PATHS = ["/a", "/b", "/c", "/private"]


@pytest.fixture(scope="module")
def crawled():
    with ExitStack() as stack, socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        servers = {name: stack.enter_context(serving(site(robots))) for name, robots in ROBOTS.items()}
        servers["down"] = SimpleNamespace(url=f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        urls = [server.url + path for server in servers.values() for path in PATHS]
        fetched = fetch(urls, {"CONCURRENT_REQUESTS": 64})
    return SimpleNamespace(
        servers=servers, stats=fetched.stats, result=lambda name, path: fetched[servers[name].url + path]
    )


@pytest.mark.parametrize("name", ["plain", "five redirects", "endless"])
def test_a_forbidden_url_is_never_requested(crawled, name):
    assert crawled.result(name, "/private")["refusal"] == "robots"
    assert sorted(path for path in crawled.servers[name].paths if "robots" not in path) == ["/a", "/b", "/c"]


def test_the_rules_are_fetched_once_and_reach_the_spider(crawled):
    assert crawled.servers["plain"].paths.count("/robots.txt") == 1
    assert crawled.result("plain", "/a")["sitemaps"] == ["https://shop.example/map.xml"]


@pytest.mark.parametrize("name", ["missing", "forbidden", "looping"])
def test_without_a_file_everything_is_allowed(crawled, name):
    assert crawled.result(name, "/private")["status"] == 200


@pytest.mark.parametrize(
    ("name", "detail"),
    [("broken", "robots.txt answered 500"), ("busy", "robots.txt answered 503"), ("down", "connection refused")],
)
def test_nothing_is_fetched_while_the_file_cannot_be_had(crawled, name, detail):
    for path in PATHS:
        result = crawled.result(name, path)
        assert (result["refusal"], result["error"]) == ("robots-unavailable", detail)
    if name != "down":
        assert crawled.servers[name].paths == ["/robots.txt"] * (4 if name == "busy" else 3)


def test_a_crawl_delay_is_a_floor_from_the_first_page_on(crawled):
    hits = crawled.servers["slow"].hits
    assert len(hits) == 4
    assert min(later.time - earlier.time for earlier, later in pairwise(hits)) >= 0.4


def test_a_site_with_a_crawl_delay_past_the_maximum_is_skipped(crawled):
    assert crawled.result("too slow", "/a")["refusal"] == "crawl-delay"
    assert "3600 seconds" in crawled.result("too slow", "/a")["error"]
    assert crawled.servers["too slow"].paths == ["/robots.txt"]


def test_refusals_are_counted_by_reason(crawled):
    counts = [crawled.stats[f"navspider/refused/{why}"] for why in ("robots", "robots-unavailable", "crawl-delay")]
    assert counts == [5, 12, 3]


def test_the_rules_are_fetched_again_after_a_day():
    versions = iter(["", "User-agent: *\nDisallow: /"])
    with serving(site(lambda _: next(versions))) as server:
        urls = [f"{server.url}/today", f"{server.url}/tomorrow"]
        fetched = fetch(urls, {"EXTENSIONS": {"tests.support.spiders.mocks.DayPerPage": 0}}, in_turn=True)
    assert server.paths == ["/robots.txt", "/today", "/robots.txt"]
    assert fetched[urls[1]]["refusal"] == "robots"
