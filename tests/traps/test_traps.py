import json

import pytest

from navspider.state import LASTING, SiteState
from navspider.traps import convictions
from tests.traps.driver import START, crawl, navigate
from tests.traps.endless import ALIASES, SESSIONS, TRAPS, aliases, invented_products, with_sessions
from tests.traps.look_alikes import LOOK_ALIKES
from tests.traps.site import PRODUCT_URLS, PRODUCTS, Site

# Breadth first on plain markup, and the real crawl on markup that hides where the content is.
CRAWLS = pytest.mark.parametrize(("run", "theme"), [(crawl, "semantic"), (navigate, "soup")], ids=["plain", "soup"])
SHOP_PAGES = 67


def outside_the_shop(site, urls):
    return [url for url in urls if not site.is_shop(url)]


def saved(state, only=""):
    changes = json.loads(json.dumps(state.take_changes()))
    tables = {name: table for name, table in changes.items() if name.startswith(only)}
    return {name: {key: value for key, value in table.items() if value is not None} for name, table in tables.items()}


@CRAWLS
@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_named_and_left_after_few_requests_and_fewer_records(name, run, theme):
    site = Site(**TRAPS[name](), theme=theme)
    crawled = run(site, limit=300)
    assert crawled.ended
    assert crawled.traps
    assert set(crawled.records) >= PRODUCT_URLS
    assert len(outside_the_shop(site, crawled.requested)) <= 40
    assert len(outside_the_shop(site, crawled.records)) <= 5


@CRAWLS
@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_the_real_thing_is_read_to_its_end(name, run, theme):
    arguments, wanted = LOOK_ALIKES[name]()
    crawled = run(Site(**arguments, theme=theme), limit=2_500)
    assert crawled.ended
    assert {START + path[1:] for path in wanted} - set(crawled.records) == set()
    assert crawled.traps == []


@pytest.mark.parametrize("name", ALIASES)
def test_ever_new_aliases_cost_few_requests_and_no_product(name):
    site = Site(**aliases(ALIASES[name]))
    crawled = navigate(site, target="product")
    assert len(crawled.records) == len(PRODUCTS)
    assert crawled.ended
    if name != "a short link":  # nothing in it says which product it shows, so it is tried until nearly all are known
        assert len(crawled.requested) <= SHOP_PAGES + 60


@pytest.mark.parametrize("name", SESSIONS)
def test_a_session_id_in_every_link_is_learned(name):
    crawled = navigate(with_sessions(Site(lambda path, query: None, []), SESSIONS[name]))
    assert [trap.kind for trap in crawled.traps] == ["session-ids"]
    assert len(crawled.records) == SHOP_PAGES
    assert len(crawled.requested) <= SHOP_PAGES + 20


def test_a_chain_of_invented_products_is_left():
    site = Site(**invented_products())
    crawled = navigate(site, target="product")
    assert crawled.ended
    assert set(crawled.records) >= PRODUCT_URLS
    assert len(outside_the_shop(site, crawled.requested)) <= 15


def test_the_report_gives_pattern_evidence_example_and_cost():
    crawled = crawl(Site(**TRAPS["retold_chapters"]()))
    [trap] = crawled.traps
    assert (trap.kind, trap.pattern) == ("endless-chapters", "/saga/#")
    assert crawled.probes[0] in trap.evidence
    assert trap.example in crawled.requested
    assert trap.requests == sum("/saga/" in url for url in crawled.requested) - 1


def test_a_later_crawl_remembers_the_verdict_until_it_expires(monkeypatch):
    site, state = Site(**TRAPS["salad_at_any_depth"]()), SiteState()
    crawl(site, state)
    lasting = saved(state, only=LASTING)
    again = crawl(site, SiteState(lasting))
    assert [trap.kind for trap in again.traps] == ["tarpit"]
    assert len(outside_the_shop(site, again.requested)) == 2  # its entrance, and the probe once more
    assert outside_the_shop(site, again.records) == []
    now = convictions.time()
    monkeypatch.setattr(convictions, "time", lambda: now + convictions.LIFETIME_SECONDS + 1)
    assert len(crawl(site, SiteState(lasting)).probes) == 2


def test_a_real_book_that_took_a_generators_place_is_read_in_a_later_crawl():
    arguments, wanted = LOOK_ALIKES["book"]()
    generator = TRAPS["retold_chapters"]()["exhibit"]

    def exhibit(path, query):
        body = generator(path.replace("/book/", "/saga/"), query)
        return body and type(body)(body.heading, body.html.replace("/saga/", "/book/"))

    state = SiteState()
    assert crawl(Site(exhibit, ["/book/1"]), state).traps
    later = crawl(Site(**arguments), SiteState(saved(state, only=LASTING)))
    assert {START + path[1:] for path in wanted} <= set(later.records)
    assert later.traps == []
