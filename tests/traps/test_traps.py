import json
from copy import deepcopy

import pytest

from navspider.lab.demo.shop import shop
from navspider.store.state import LASTING, SiteState
from navspider.traps import known_traps
from tests.support.replaying import Memory, replay
from tests.traps.driver import START, crawl, navigate
from tests.traps.endless import (
    ALIASES,
    SESSIONS,
    TRAPS,
    aliases,
    invented_products,
    pager_of_invented_items,
    signed_prose,
    with_sessions,
)
from tests.traps.look_alikes import LOOK_ALIKES, calendar_with_quiet_months
from tests.traps.site import COLOURS, PRODUCT_URLS, PRODUCTS, SENTENCES, THINGS, Body, Site, anchors, prose, token

# Breadth first on plain markup; the real crawl on markup that hides the content, and on pages that never stay the same.
WAYS = [(crawl, "semantic"), (navigate, "soup"), (navigate, "portal")]
CRAWLS = pytest.mark.parametrize(("run", "theme"), WAYS)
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


@pytest.mark.parametrize(
    ("name", "run", "theme"),
    [(name, *way) for name in LOOK_ALIKES for way in WAYS[: 1 if name.startswith("long_listing_") else None]],
)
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
    assert len(crawled.requested) <= SHOP_PAGES + 60


@pytest.mark.parametrize("theme", ["semantic", "soup", "restless", "portal"])
@pytest.mark.parametrize("name", SESSIONS)
def test_a_session_id_in_every_link_is_learned(name, theme):
    crawled = navigate(with_sessions(Site(lambda path, query: None, [], theme), SESSIONS[name]))
    assert [trap.kind for trap in crawled.traps] == ["session-ids"]
    assert len(crawled.records) == SHOP_PAGES
    assert len(crawled.requested) <= SHOP_PAGES + 30


@CRAWLS
def test_a_calendars_empty_days_cost_none_of_its_events(run, theme):
    arguments, wanted = calendar_with_quiet_months()
    crawled = run(Site(**arguments, theme=theme))
    assert {START + path[1:] for path in wanted} <= set(crawled.records)
    assert sum("/whats-on/" in url for url in crawled.requested) < 60


@pytest.mark.parametrize(
    "content", [lambda n: f'<img src="/{n}.jpg">', lambda n: f"<q>{SENTENCES[n]}</q>"], ids=["photograph", "quotation"]
)
def test_content_is_not_taken_for_a_box_when_the_start_page_is_built_like_all_others(content):
    def site(url):
        n = int(url.rpartition("/")[2] or 0)
        onward = anchors((f"/{COLOURS[n % 5]}/{n + 1}", "Next")) if n < 40 else ""
        return f"<h1>Daily</h1><i>By</i><b>Ann</b><u>Share</u>{onward}<div>{content(n)}</div>" if n <= 40 else None

    assert len(crawl(site).records) == 41


def test_documents_with_random_ids_and_one_title_for_each_script_are_no_sessions():
    def exhibit(path, query):
        if path not in scripts:
            return None
        ids = [token(path, n) for n in range(10)]
        if not query:
            return Body(path, anchors(*(f"?id={name}" for name in ids)))
        return Body(path[1:], prose(10 * scripts.index(path) + ids.index(query["id"]))) if query["id"] in ids else None

    scripts = [f"/{name}.asp" for name in THINGS]
    crawled = navigate(Site(exhibit, scripts))
    assert sum("?id=" in url for url in crawled.records) == 10 * len(scripts)


def test_a_chain_of_invented_products_is_left():
    site = Site(**invented_products())
    crawled = navigate(site, target="product")
    assert crawled.ended
    assert set(crawled.records) >= PRODUCT_URLS
    assert len(outside_the_shop(site, crawled.requested)) <= 15


@pytest.mark.parametrize("target", ["page", "product"])
def test_an_endless_pager_of_invented_items_is_left(target):
    crawled = navigate(Site(**pager_of_invented_items()), target=target, limit=400)
    assert crawled.ended
    assert [trap.kind for trap in crawled.traps] == ["invented-items"]


def test_fresh_prose_that_refuses_invented_addresses_ends_with_its_vocabulary():
    crawled = navigate(Site(**signed_prose()), limit=800)
    assert crawled.ended
    assert "not one new word" in crawled.traps[0].evidence


def test_the_report_gives_pattern_evidence_example_and_cost():
    crawled = crawl(Site(**TRAPS["retold_chapters"]()))
    [trap] = crawled.traps
    assert (trap.kind, trap.pattern) == ("endless-chapters", "/saga/#")
    assert crawled.probes[0] in trap.evidence
    assert trap.example in crawled.requested
    assert trap.requests == sum("/saga/" in url for url in crawled.requested) - 1


def test_a_later_crawl_remembers_a_trap_until_it_expires(monkeypatch):
    site, state = Site(**TRAPS["salad_at_any_depth"]()), SiteState()
    crawl(site, state)
    lasting = saved(state, only=LASTING)
    again = crawl(site, SiteState(deepcopy(lasting)))
    assert [trap.kind for trap in again.traps] == ["tarpit"]
    assert len(outside_the_shop(site, again.requested)) == 2  # its entrance, and the probe once more
    assert outside_the_shop(site, again.records) == []
    now = known_traps.time()
    monkeypatch.setattr(known_traps, "time", lambda: now + known_traps.LIFETIME_SECONDS + 1)
    assert len(crawl(site, SiteState(deepcopy(lasting))).probes) == 2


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


@pytest.mark.parametrize("stored_without_template", [False, True])
def test_a_remembered_generator_that_only_shuffles_its_words_gives_no_later_records(stored_without_template):
    memory = Memory()
    first = replay(lambda hit: shop(hit.path), memory, target="page")
    if stored_without_template:  # as 0.1.0 did
        for trap in memory.tables["lasting.traps.convictions"].values():
            trap.pop("template", None)
    again = replay(lambda hit: shop(hit.path), memory, target="page")
    assert {finding.id for finding in again.findings} == {finding.id for finding in first.findings}
    assert again.count("/story/") <= first.count("/story/") < 10
