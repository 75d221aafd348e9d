from navspider.lab.replay import Replayer
from tests.kinds.taught_shop import shop as shop_pages
from tests.runs.site.test_running_again import with_etags
from tests.support.replaying import HOME, Memory, answering, opened, products, replay
from tests.support.shop import Shop


def test_a_budget_that_ends_the_run_before_the_lesson_loses_no_record():
    run = replay(Shop(40), max_pages=12)
    assert run.paths()
    assert run.paths() == sorted(path for path in run.requested if path.startswith("/product/"))


def test_records_that_were_held_back_are_confirmed_by_a_304_in_the_next_run():
    shop, memory = Shop(20), Memory()
    replay(with_etags(shop), memory)
    assert replay(with_etags(shop), memory).paths("unchanged") == products(shop)


def test_no_304_vouches_for_a_record_that_an_abandoned_run_still_held():
    shop, memory = Shop(20), Memory()
    crawl, site = opened(memory.next_run())
    replayer = Replayer(answering(with_etags(shop)))
    while site.records < 3:
        request = crawl.next_request()
        assert crawl.receive(request, replayer.fetch(request.url)) == []
    memory.save(site.state)
    assert replay(with_etags(shop), memory).paths() == products(shop)


def test_a_list_of_urls_is_taught_too_and_each_input_keeps_its_row():
    pages = shop_pages(head='<meta property="og:image" content="/share.png">')
    paths = [f"/p/{number}" for number in range(len(pages))]
    inputs = [f"{paths[0]}?ref=mail", *paths]
    served = {path: page.html for path, page in zip(paths, pages, strict=True)}
    run = replay(lambda hit: served.get(hit.path.partition("?")[0], ""), start=inputs, scope="urls")
    assert [finding.read()["input"] for finding in run.findings] == [HOME + path for path in inputs]
    assert all("/photos/" in finding.read()["image"] for finding in run.findings)
