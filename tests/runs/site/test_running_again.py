import random
from collections import Counter

import pytest

from navspider.lab.demo.forum import Forum
from navspider.lab.replay import Replayer
from navspider.options.options import SiteSettings
from tests.support.replaying import Memory, answering, opened, products, replay
from tests.support.server import Answer
from tests.support.shop import Product, Shop


def with_etags(shop):
    def site(hit):
        page = shop(hit)
        tag = f'"{hash(page)}"'
        return page and Answer(*(("", 304) if hit.headers["If-None-Match"] == tag else (page, 200)), {"ETag": tag})

    return site


@pytest.fixture
def memory():
    return Memory()


def test_a_second_run_asks_conditionally_and_finds_exactly_the_edits(memory):
    shop = Shop(60)
    replay(with_etags(shop), memory)
    shop.products[5].price = "1.00"
    del shop.products[8]
    shop.products |= {n: Product(f"Adze {n}", "9.00") for n in (61, 62, 63)}
    again = replay(with_etags(shop), memory)
    assert again.paths("read") == ["/product/5", "/product/61", "/product/62", "/product/63"]
    assert again.paths("gone") == ["/product/8"]
    assert len(again.paths("unchanged")) == 58
    assert max(Counter(again.requested).values()) == 1
    assert replay(with_etags(shop), memory).paths("gone") == []


def test_a_product_that_redirects_to_its_category_or_successor_is_gone(memory):
    shop = Shop(20)
    replay(shop, memory)
    del shop.products[3], shop.products[4]
    moves = {"/product/3": "/category/1", "/product/4": "/product/6"}
    again = replay(
        lambda hit: Answer("", 301, {"Location": moves[hit.path]}) if hit.path in moves else shop(hit), memory
    )
    assert again.paths("gone") == ["/product/3", "/product/4"]
    assert again.paths("read") == products(shop)


def test_a_renamed_product_keeps_its_id_and_is_not_gone(memory):
    shop = Shop(20)
    before = {finding.id for finding in replay(shop, memory).findings}

    def renamed(hit):
        if hit.path == "/product/7":
            return None
        hit.path = hit.path.replace("/product/new-7", "/product/7")
        page = shop(hit)
        return page and page.replace('/product/7"', '/product/new-7"')

    again = replay(renamed, memory)
    assert ({finding.id for finding in again.findings}, again.paths("gone")) == (before, [])


@pytest.mark.parametrize("answer", [Answer("", 500), Answer("", 403), Answer("", 302, {"Location": "/login"})])
def test_an_outage_or_a_wall_marks_nothing_gone(memory, answer):
    shop = Shop(8)
    replay(shop, memory)
    login = '<title>Sign in</title><h1>Please log in</h1><form><input name="user"><input type="password"></form>'
    again = replay(
        lambda hit: answer if "product" in hit.path else login if hit.path == "/login" else shop(hit), memory
    )
    assert again.findings == []


def test_a_catalogue_that_halves_is_flagged_and_only_a_second_run_confirms_it(memory):
    replay(Shop(60), memory)
    halved = replay(Shop(20), memory)
    assert (halved.paths("gone"), halved.outcome.status) == ([], "partial")
    assert len(replay(Shop(20), memory).paths("gone")) == 40


def test_runs_under_a_budget_get_round_the_whole_site_and_mark_nothing_gone(memory):
    shop = Shop(60)
    runs = [replay(shop, memory, max_pages=25) for _ in range(8)]
    assert not any(run.paths("gone") for run in runs)
    assert sorted({path for run in runs[:4] for path in run.paths()}) == products(shop)
    assert sorted({path for run in runs[4:] for path in run.paths()}) == products(shop)


def test_a_forum_is_re_read_only_where_it_has_news(memory):
    forum = Forum(200)
    first = replay(lambda hit: forum(hit.path), memory, target="thread")
    for run, grown in enumerate(([4, 57, 99, 150], [], [57, 3])):
        for thread in grown:
            forum.reply(thread, f"A late word, number {run}, on this matter.")
        again = replay(lambda hit: forum(hit.path), memory, target="thread")
        texts = [finding.read()["posts"][-1]["text"] for finding in again.findings if finding.kind == "read"]
        assert texts.count(f"A late word, number {run}, on this matter.") == len(grown)
        assert {finding.id for finding in again.findings} == {finding.id for finding in first.findings}
        assert len(again.requested) < 0.15 * len(first.requested)


def test_new_and_deleted_threads_are_noticed(memory):
    forum = Forum(30)
    replay(lambda hit: forum(hit.path), memory, target="thread")
    latest = max(forum.threads, key=lambda n: forum.threads[n].posts[-1].id)
    forum.threads[31] = type(forum.threads[1])("Slugs again", forum.threads.pop(latest).board)
    for text in ("They ate every lettuce.", "Try a ring of grit around each plant."):
        forum.reply(31, text)
    again = replay(lambda hit: forum(hit.path), memory, target="thread")
    assert again.paths("gone") == [f"/thread/{latest}"]
    assert "/thread/31" in again.paths("read")


@pytest.mark.parametrize("options", [{}, {"target": "thread"}, {"scope": "web", "max_pages": 999}, {"target": "page"}])
def test_a_crawl_resumed_from_its_tables_at_any_moment_finds_the_same(options):
    forum, shop, chance = Forum(20), Shop(40), random.Random(0)
    site = (lambda hit: forum(hit.path)) if options.get("target") == "thread" else shop
    memory, replayer, found = Memory(), Replayer(answering(site)), []
    while True:
        crawl, unit = opened(memory.resumed(), **options)
        if not (requests := list(iter(crawl.next_request, None))):
            break
        for request in requests[: chance.randint(1, len(requests))]:
            found += crawl.receive(request, replayer.fetch(request.url))
        memory.save(unit.state)
    found += crawl.close_site(unit)
    assert sorted(finding.id for finding in found) == sorted(finding.id for finding in replay(site, **options).findings)


OTHER = "http://other.example"


def moved_to_other_host(shop):
    def site(hit):
        if not hit.path.startswith(OTHER):
            return Answer("", 302, {"Location": OTHER + hit.path})
        hit.path = hit.path.removeprefix(OTHER)
        return shop(hit)

    return site


@pytest.mark.parametrize("other_host", ["<title>Parked</title><p>This domain is parked.", Answer("", 503), None])
def test_a_site_that_returns_from_another_host_is_checked_on_its_own(memory, other_host):
    shop = Shop(20)
    ids = {finding.url: finding.id for finding in replay(shop, memory).findings}
    replay(moved_to_other_host(shop), memory)
    del shop.products[8]
    back = replay(lambda hit: other_host if hit.path.startswith(OTHER) else shop(hit), memory)
    assert back.paths("gone") == ["/product/8"]
    assert {finding.url: finding.id for finding in back.findings} == ids
    assert (back.count(OTHER), back.outcome.status) == (0, "complete")


def test_a_moved_site_that_redirects_to_a_notice_for_one_run_loses_nothing(memory):
    moved, notice = moved_to_other_host(Shop(8)), "http://status.example/"
    replay(moved, memory)
    pages = {"/": Answer("", 302, {"Location": notice}), notice: "<title>Status</title><p>We are back soon."}
    away = replay(lambda hit: moved(hit) if hit.path.startswith(OTHER) else pages.get(hit.path), memory)
    assert away.paths("gone") == []


def test_pages_are_read_whole_once_when_an_earlier_release_has_read_them():
    shop, memory = Shop(4), Memory()
    replay(with_etags(shop), memory)
    del memory.tables["lasting.site"]["reading"]
    assert len(replay(with_etags(shop), memory).paths("read")) == 4
    assert len(replay(with_etags(shop), memory).paths("unchanged")) == 4


@pytest.mark.parametrize("change", [{"settings": SiteSettings(fields={"brand": "h2"})}, {"reading": "mine.Pipeline"}])
def test_pages_are_read_whole_once_after_the_way_of_reading_them_has_changed(memory, change):
    site = with_etags(Shop(4))
    replay(site, memory)
    assert [len(replay(site, memory, **change).paths("read")) for _ in range(2)] == [4, 0]
