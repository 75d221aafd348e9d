"""`complete` is said only when nothing wanted is outstanding, and is said then."""

import random
import re
from collections import Counter
from itertools import count

import pytest

from navspider.lab.demo.forum import Forum
from tests.support.replaying import HOME, Memory, products, replay
from tests.support.server import Answer, Hit
from tests.support.shop import KINDS, Product, Shop

FRAME = Shop(0, departments=6)
# None of these is in a language or a wording that a word list has.
UNKNOWN_NOTICE = "Palvelu on tilapäisesti pois käytöstä. Yritä hetken kuluttua uudelleen."
FAULTS = {
    "status 500": Answer("<h1>Oh no</h1>", 500),
    "status 400": Answer("", 400),
    "empty": "",
    "empty tags": "<html><head></head><body> </body></html>",
    "maintenance": "<title>Down for maintenance</title><p>We are updating the shop.</p>",
    "error in the site's frame": FRAME.page("Es ist ein Fehler aufgetreten", "<p>Bitte später versuchen.</p>"),
    "bare notice": f"<title>Huolto</title><p>{UNKNOWN_NOTICE}</p>",
    "notice in the site's frame": FRAME.page("Huolto", f"<p>{UNKNOWN_NOTICE}</p>"),
    "temporary redirect": Answer("", 302, {"Location": "/huolto"}),
}
each_fault = pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)


def failing(shop, paths, fault, times=1_000):
    asked = Counter()

    def site(hit):
        asked[hit.path] += 1
        if hit.path == "/huolto":
            return FAULTS["notice in the site's frame"]
        return fault if hit.path in paths and asked[hit.path] <= times else shop(hit)

    return site


def every_third(shop):
    return {f"/product/{n}" for n in shop.products if n % 3 == 0}


FIRST_CATEGORIES = {f"/category/{n}" for n in (0, 1, 3, 4)}


@each_fault
def test_products_that_fail_once_are_read_later(fault):
    shop = Shop(90, 6)
    crawled = replay(failing(shop, every_third(shop), fault, times=1))
    assert (crawled.paths(), crawled.outcome.status, crawled.outcome.unread) == (products(shop), "complete", [])


@each_fault
def test_products_that_keep_failing_are_counted_and_cost_no_others(fault):
    shop = Shop(90, 6)
    crawled = replay(failing(shop, every_third(shop), fault))
    outcome = crawled.outcome
    assert (len(crawled.findings), outcome.status, outcome.missing) == (60, "partial", 30)
    assert {unread.url.removeprefix(HOME) for unread in outcome.unread} == every_third(shop)
    assert "About 30 records are missing" in outcome.reason


@each_fault
def test_categories_that_fail_once_are_read_later(fault):
    shop = Shop(120, 6)
    crawled = replay(failing(shop, FIRST_CATEGORIES, fault, times=1))
    assert (crawled.paths(), crawled.outcome.status) == (products(shop), "complete")


@each_fault
def test_categories_that_keep_failing_cost_no_others(fault):
    crawled = replay(failing(Shop(120, 6), FIRST_CATEGORIES, fault))
    assert (len(crawled.findings), crawled.outcome.status, crawled.outcome.missing) == (40, "partial", 80)


@pytest.mark.parametrize("name", [name for name in FAULTS if name != "temporary redirect"])
def test_one_page_of_a_listing_that_fails_makes_the_site_partial(name):
    outcome = replay(failing(Shop(60), {"/category/1?page=2"}, FAULTS[name])).outcome
    assert (outcome.status, "/category/1?page=2" in outcome.reason) == ("partial", True)


@pytest.mark.parametrize("name", [name for name in FAULTS if name != "temporary redirect"])
def test_one_product_that_fails_makes_the_site_partial(name):
    outcome = replay(failing(Shop(60), {"/product/17"}, FAULTS[name])).outcome
    assert (outcome.status, outcome.missing) == ("partial", 1)


def test_the_evidence_has_the_status_and_the_title():
    wall = Answer("<title>Pääsy estetty</title><p>Odota.</p>", 403)
    outcome = replay(failing(Shop(30), {"/product/17"}, wall)).outcome
    assert [(one.state, one.status, one.title) for one in outcome.unread] == [("refused", 403, "Pääsy estetty")]
    assert 'HTTP 403, titled "Pääsy estetty"' in outcome.reason


def test_pages_that_fail_at_random_are_tried_while_that_helps():
    shop, chance = Shop(90), random.Random(1)
    crawled = replay(lambda hit: "" if "product" in hit.path and chance.random() < 0.3 else shop(hit))
    assert (crawled.paths(), crawled.outcome.status) == (products(shop), "complete")


def test_pages_that_never_come_back_are_not_all_asked_for_twice():
    shop = Shop(300)
    crawled = replay(failing(shop, every_third(shop), FAULTS["status 500"]))
    assert sum(path in every_third(shop) for path in crawled.requested) == 125


@each_fault
def test_a_menu_that_fails_as_a_whole_is_not_made_good_by_the_home_pages_offers(fault):
    shop = Shop(60, 6)
    site = failing(
        failing(shop, {"/"}, shop.page("Welcome", shop.cards([1, 2, 3, 4]))),
        {f"/category/{n}" for n in range(6)},
        fault,
    )
    outcome = replay(site).outcome
    assert (outcome.records, outcome.status) == (4, "partial")


def test_a_pager_that_leads_one_page_too_far_raises_no_alarm():
    shop = Shop(40)

    def site(hit):
        if not (page := shop(hit)):
            return shop.page(f"Department {hit.path[10]}", "<p>Nothing more.</p>") if "page=3" in hit.path else None
        return page.replace('"pager"></div>', f'"pager"><a href="{hit.path[:-1]}3">Next</a></div>')

    crawled = replay(site)
    assert (crawled.outcome.status, crawled.count("page=3")) == ("complete", 2)


class WithSidePages(Shop):
    def page(self, title, main):
        footer = '<footer><a href="/jobs-2019">Jobs</a> <a href="/imprint">Imprint</a></footer></body>'
        menu = '<li><a href="/contact">Contact</a></li></ul></nav>'
        return super().page(title, main).replace("</body>", footer).replace("</ul></nav>", menu)


@pytest.mark.parametrize("fault", [*FAULTS.values(), None, Answer("", 403)], ids=[*FAULTS, "404", "403"])
def test_broken_side_pages_raise_no_alarm(fault):
    outcome = replay(failing(WithSidePages(40), {"/jobs-2019", "/imprint", "/contact", "/sitemap.xml"}, fault)).outcome
    assert (outcome.status, outcome.records, outcome.missing) == ("complete", 40, 0)


def test_dead_links_and_empty_categories_raise_no_alarm():
    shop = Shop(60, 6)
    empty = {f"/category/{n}": shop.page(f"Department {n}", "<p>Nothing here yet.</p>") for n in (4, 5)}
    outcome = replay(lambda hit: empty.get(hit.path) or (None if hit.path.endswith("t/7") else shop(hit))).outcome
    assert (outcome.status, outcome.records) == ("complete", 39)
    assert [(unread.url, unread.state) for unread in outcome.unread] == [(f"{HOME}/product/7", "absent")]


@pytest.mark.parametrize(("articles", "status"), [(1, "complete"), (12, "partial")])
def test_pages_that_are_fetched_as_targets_and_rejected_are_counted(articles, status):
    shop = Shop(60)
    texts = {
        f"/product/{n}": shop.page(
            f"Our story, part {'abcdefghijklm'[n]}", f"<p>{'We began in a shed by the river. ' * 30}</p>"
        )
        for n in range(1, articles + 1)
    }
    outcome = replay(lambda hit: texts.get(hit.path) or shop(hit)).outcome
    assert outcome.status == status
    assert any(f"rejected: {articles} page" in note and f"{HOME}/product/" in note for note in outcome.notes)


def test_merges_are_counted():
    shop = Shop(20)

    def site(hit):
        hit.path = hit.path.replace("/offer/x", "/product/3")
        return (page := shop(hit)) and page.replace("</main>", '<a href="/offer/x">Offer</a></main>')

    assert any("Merged" in note and "1 page" in note and "/offer/x" in note for note in replay(site).outcome.notes)


@pytest.mark.parametrize("fault", [*FAULTS.values(), None], ids=[*FAULTS, "404"])
@pytest.mark.parametrize("runs_before", [0, 1])
@pytest.mark.parametrize("good_answers", [30, 66])
def test_a_site_that_breaks_in_mid_crawl_is_partial_and_loses_no_record(fault, runs_before, good_answers):
    shop, memory, hits = Shop(64, 1), Memory(), []
    for _ in range(runs_before):
        replay(shop, memory)

    def site(hit):
        hits.append(hit)
        if hit.path == "/huolto":
            return FAULTS["notice in the site's frame"]
        return shop(hit) if len(hits) <= good_answers else fault

    crawled = replay(site, memory)
    assert (crawled.outcome.status, crawled.paths("gone")) == ("partial", [])


@each_fault
@pytest.mark.parametrize("runs_before", [0, 1])
def test_a_site_that_shows_nothing_but_a_notice_has_failed(fault, runs_before):
    shop, memory = Shop(30, 6), Memory()
    for _ in range(runs_before):
        replay(shop, memory)
    crawled = replay(failing(shop, {"/", *products(shop), *(f"/category/{n}" for n in range(6))}, fault), memory)
    assert (crawled.outcome.status, crawled.findings) == ("failed", [])


@pytest.mark.parametrize("name", ["status 500", "empty", "maintenance", "error in the site's frame"])
def test_a_notice_is_no_record_where_every_page_is_wanted(name):
    crawled = replay(failing(Shop(20), {"/product/3", "/product/4"}, FAULTS[name]), target="page")
    assert ("/product/3" in crawled.paths(), crawled.outcome.status, crawled.outcome.missing) == (False, "partial", 2)


def test_a_listing_that_failed_last_time_is_still_owed():
    memory, site = Memory(), failing(Shop(60, 6), {"/category/2"}, FAULTS["status 500"])
    assert [replay(site, memory).outcome.status for _ in range(3)] == ["partial"] * 3
    assert replay(Shop(60, 6), memory).outcome.status == "complete"


def test_a_product_that_robots_txt_forbids_is_refused():
    robots = Answer("User-agent: *\nDisallow: /product/1", headers={"Content-Type": "text/plain"})
    outcome = replay(failing(Shop(30), {"/robots.txt"}, robots)).outcome
    assert (outcome.status, outcome.missing, "robots.txt" in outcome.reason) == ("partial", 11, True)


def with_sitemap(site, shop):
    urls = "".join(f"<url><loc>{HOME}{path}</loc></url>" for path in products(shop))
    return failing(site, {"/sitemap.xml"}, Answer(f"<urlset>{urls}</urlset>", headers={"Content-Type": "text/xml"}))


def test_a_forbidden_pager_is_a_loss_unless_a_sitemap_stands_in():
    shop = Shop(60)
    site = failing(
        shop, {"/robots.txt"}, Answer("User-agent: *\nDisallow: /*?page=", headers={"Content-Type": "text/plain"})
    )
    assert (replay(site).outcome.status, replay(with_sitemap(site, shop)).outcome.status) == ("partial", "complete")


def capped(statement, pages, count=120):
    shop = Shop(count, 4)

    def site(hit):
        if not (page := shop(hit)) or "category" not in hit.path:
            return page
        number = int(hit.path.partition("=")[2] or 1)
        page = page.replace("</h1>", f"</h1><p>{statement.format(number)}</p>")
        return page.partition('<div class="pager">')[0] if number >= pages else page

    return shop, site


@pytest.mark.parametrize(
    "statement", ["30 results", "<b>30</b> Artikel", "Showing 1–10 of 30", "Items 1 to 10 (of 30)", "Page {} of 3"]
)
@pytest.mark.parametrize("pages", [1, 2])
@pytest.mark.parametrize("runs_before", [0, 1])
def test_a_listing_that_says_there_is_more_makes_the_site_partial(statement, pages, runs_before):
    memory, (shop, site) = Memory(), capped(statement, pages)
    outcome = [replay(site, memory).outcome for _ in range(runs_before + 1)][-1]
    assert (outcome.status, outcome.records + outcome.missing) == ("partial", 120)
    assert replay(with_sitemap(site, shop)).outcome.status == "complete"


@pytest.mark.parametrize(
    "statement",
    [
        "30 results",
        "32 products",
        "Page {} of 3",
        "Show 48 items per page",
        "We have been selling tools since 1952, and keep more than 5,000 products in stock at our warehouse.",
    ],
)
def test_a_listing_that_shows_what_it_says_raises_no_alarm(statement):
    memory, (_, site) = Memory(), capped(statement, 3)
    assert [replay(site, memory).outcome.status for _ in range(2)] == ["complete", "complete"]


@pytest.mark.parametrize("statement", ["30 results", "Page {} of 3"])
def test_a_missing_page_of_a_listing_that_states_its_size_is_a_loss(statement):
    outcome = replay(failing(capped(statement, 3)[1], {"/category/1?page=3"}, None)).outcome
    assert (outcome.status, outcome.missing) == ("partial", 10)


def test_one_short_listing_is_noticed_among_whole_ones():
    shop, site = capped("30 results", 2)
    outcome = replay(lambda hit: site(hit) if "category/1" in hit.path else shop(hit)).outcome
    assert (outcome.status, outcome.missing) == ("partial", 10)


def test_a_listing_in_changing_order_is_read_to_its_end_and_reported():
    shop, chance = Shop(120, 4), random.Random(0)

    def site(hit):
        shop.products = dict(chance.sample(sorted(shop.products.items()), 120))
        return (page := shop(hit)) and page.replace("</h1><ul", "</h1><p>30 products</p><ul")

    crawled = replay(site)
    assert (crawled.outcome.status, crawled.count("page=3")) == ("partial", 4)
    assert crawled.outcome.records + crawled.outcome.missing == 120


@pytest.mark.parametrize(
    ("home", "other"), [(HOME, "outlet.shop.example"), ("http://uk.shop.example", "sale.shop.example")]
)
def test_products_on_another_host_of_the_site_are_reported(home, other):
    shop = Shop(40)

    def site(hit):
        return (page := shop(hit)) and page.replace('href="/product/3', f'href="http://{other}/product/3')

    crawled = replay(site, start=f"{home}/")
    assert (crawled.outcome.status, crawled.outcome.missing, crawled.count(other)) == ("partial", 11, 0)
    assert other in crawled.outcome.reason


def test_links_to_a_blog_or_a_translation_on_another_host_raise_no_alarm():
    shop = Shop(20)

    def site(hit):
        links = f'<a href="http://blog.shop.example/">Blog</a> <a href="http://fr.shop.example{hit.path}">FR</a></main>'
        return (page := shop(hit)) and page.replace("</main>", links)

    assert replay(site).outcome.status == "complete"


def redirecting(shop, paths, status, to="/"):
    return failing(shop, paths, Answer("", status, {"Location": to}))


@pytest.mark.parametrize(
    ("count", "status", "to"), [(1, 302, "/"), (1, 307, "/category/1"), (9, 301, "/"), (9, 301, "/product/40")]
)
def test_a_temporary_redirect_or_many_to_one_place_mark_nothing_gone_that_is_listed(count, status, to):
    shop, memory = Shop(40), Memory()
    replay(shop, memory)
    site = redirecting(shop, {f"/product/{n + 1}" for n in range(count)}, status, to)
    for _ in range(4):
        crawled = replay(site, memory)
        assert (crawled.paths("gone"), crawled.outcome.status, crawled.outcome.missing) == ([], "partial", count)


def test_a_product_that_stays_redirected_and_unlisted_is_gone_in_the_third_run():
    shop, memory = Shop(40), Memory()
    replay(shop, memory)
    del shop.products[5]
    runs = [replay(redirecting(shop, {"/product/5"}, 302), memory) for _ in range(4)]
    assert [(run.paths("gone"), run.outcome.status) for run in runs] == [
        *[([], "partial")] * 2,
        (["/product/5"], "complete"),
        ([], "complete"),
    ]


def test_a_listed_product_that_is_missing_for_a_moment_is_not_gone():
    shop, memory = Shop(40), Memory()
    replay(shop, memory)
    crawled = replay(failing(shop, {"/product/5"}, None, times=1), memory)
    assert (crawled.paths(), crawled.paths("gone")) == (products(shop), [])


def test_a_small_shop_whose_pages_all_vanish_waits_for_the_next_run():
    shop, memory = Shop(4), Memory()
    replay(shop, memory)
    runs = [replay(failing(shop, set(products(shop)), None), memory) for _ in range(2)]
    assert [len(run.paths("gone")) for run in runs] == [0, 4]


def test_a_new_product_among_dead_links_is_found_by_the_next_run():
    shop, memory = Shop(200), Memory()
    site = failing(shop, {f"/product/{n}" for n in range(1, 201) if n % 5 > 1}, None)
    replay(site, memory)
    shop.products |= {n: Product(f"Adze {n}", "9.00") for n in (201, 202, 203)}
    assert len(replay(site, memory).paths()) == 83


@pytest.mark.parametrize("name", ["empty", "status 500", "maintenance", "notice in the site's frame"])
@pytest.mark.parametrize("times", [1, 1_000])
def test_a_thread_with_a_page_that_fails_is_finished_later_or_by_the_next_run(name, times):
    forum, memory = Forum(20), Memory()

    def posts(crawled):
        return {finding.id: len(finding.read()["posts"]) for finding in crawled.findings if finding.kind == "read"}

    whole = replay(lambda hit: forum(hit.path), target="thread")
    later_pages = {path for path in whole.requested if "thread" in path and "page=2" in path}
    first = replay(failing(lambda hit: forum(hit.path), later_pages, FAULTS[name], times), memory, target="thread")
    second = replay(lambda hit: forum(hit.path), memory, target="thread")
    assert later_pages
    assert first.outcome.status == ("complete" if times == 1 else "partial")
    assert (posts(first) == posts(whole)) == (times == 1)
    assert (posts(first) | posts(second), second.outcome.status) == (posts(whole), "complete")


def test_a_list_of_urls_tries_a_failure_again_and_does_not_call_it_another_kind_of_page():
    urls = ["/product/1", "/product/2", "/product/3"]
    site = failing(failing(Shop(3), {"/product/1"}, "", times=1), {"/product/2"}, FAULTS["maintenance"])
    crawled = replay(site, start=urls, scope="urls")
    errors = {finding.url.removeprefix(HOME): finding.read()["error"] for finding in crawled.findings}
    assert errors == {"/product/1": None, "/product/2": "failed: an error or maintenance page", "/product/3": None}
    assert (crawled.outcome.status, crawled.outcome.missing) == ("partial", 1)


def test_a_site_that_scripts_build_says_that_it_needs_rendering():
    outcome = replay(
        lambda hit: '<div id="app"></div><script src="/app.js"></script>' if hit.path == "/" else None
    ).outcome
    assert (outcome.status, "rendering" in outcome.reason) == ("failed", True)


def club(path, answer):
    pages = [f"/{name}" for name in ("teams", "news", "history", "pitch", "coaches", "juniors", "results", "friends")]
    menu = "<nav><ul>" + "".join(f'<li><a href="{to}">{to[1:].title()}</a>' for to in [path, *pages]) + "</ul></nav>"

    def site(hit):
        if hit.path == path:
            return answer
        text = f"<p>All about our {hit.path[1:]}, season after season. </p>" * 12
        return f"<title>{hit.path}</title>{menu}<h1>{hit.path[1:]}</h1>{text}" if hit.path in [*pages, "/"] else None

    return site


def test_one_bare_page_on_a_site_without_targets_is_no_failure():
    slides = "<title>Slides</title><p>Press the space bar.</p>"
    assert replay(club("/category/talks", slides)).outcome.status == "complete"


@pytest.mark.parametrize("path", ["/category/kit", "/kauppa"])
def test_finding_nothing_is_not_complete_while_a_menu_item_fails(path):
    outcome = replay(club(path, FAULTS["status 500"])).outcome
    assert (outcome.status, path in outcome.reason) == ("partial", True)


def test_a_new_product_that_only_a_related_box_shows_is_found_among_dead_links():
    shop, memory = Shop(200), Memory()
    site = failing(shop, {f"/product/{n}" for n in range(1, 201) if n % 5 > 1}, None)
    replay(site, memory)
    catalogue = Shop(201)
    box = f'<aside class="related">{catalogue.cards([201])}</aside></main>'
    pages = {"/product/200": shop.product(200).replace("</main>", box), "/product/201": catalogue.product(201)}
    assert "/product/201" in replay(lambda hit: pages.get(hit.path) or site(hit), memory).paths()


def with_numbered_pagers(shop):
    def site(hit):
        page = shop(hit)
        if not page or not (found := re.match(r"/category/\d+", hit.path)):
            return page
        here = hit.path.partition("=")[2] or "1"
        numbers = " ".join(f"<b>{n}</b>" if n == here else f'<a href="{found[0]}?page={n}">{n}</a>' for n in "1234")
        return re.sub(r'(?<=<div class="pager">).*?(?=</div>)', numbers, page)

    return site


def sent_to(place):
    return Answer("", 302, {"Location": place})


HEALTHY = with_numbered_pagers(Shop(240, 6))
WHOLESALE_FAULTS = {
    "later pages repeat the first": lambda path: "?page=" in path and HEALTHY(Hit(path.partition("?")[0], None, 0)),
    "later pages redirect to the first": lambda path: "?page=" in path and sent_to(path.partition("?")[0]),
    "later pages are missing": lambda path: "?page=" in path and Answer("", 404),
    "two categories redirect home": lambda path: path in ("/category/1", "/category/2") and sent_to("/"),
    "two categories show an error under their names": lambda path: (
        path in ("/category/1", "/category/2")
        and FRAME.page(f"Category {path[-1]}", "<p>Une erreur est survenue pendant le chargement.</p>")
    ),
    "most products are missing": lambda path: "/product/" in path and not path.endswith("7") and Answer("", 404),
}


@pytest.mark.parametrize("fault", WHOLESALE_FAULTS.values(), ids=WHOLESALE_FAULTS)
def test_a_fault_that_hides_much_of_a_shop_makes_it_partial(fault):
    outcome = replay(lambda hit: fault(hit.path) or HEALTHY(hit)).outcome
    assert (outcome.status, outcome.missing > 0) == ("partial", True)


def test_numbered_pagers_and_one_category_that_is_closed_for_now_are_no_fault():
    crawled = replay(lambda hit: sent_to("/") if hit.path == "/category/1" else HEALTHY(hit))
    assert (len(crawled.findings), crawled.outcome.status) == (200, "complete")


@pytest.mark.parametrize(("empty", "status"), [("012345", "partial"), ("012", "complete")])
def test_categories_may_be_empty_but_not_all_on_a_site_that_has_products(empty, status):
    shop = Shop(60, 6)

    def site(hit):
        if hit.path == "/":
            return shop.page("Welcome", shop.cards([1, 2, 3]))
        is_empty = hit.path.startswith("/category/") and hit.path[-1] in empty
        return shop.page(f"Category {hit.path[-1]}", f"<p>{UNKNOWN_NOTICE}</p>") if is_empty else shop(hit)

    assert replay(site).outcome.status == status


def with_a_broken_cache(shop):
    return lambda hit: shop.product(7) if re.fullmatch(r"/product/2\d", hit.path) else shop(hit)


def named_shop():
    shop = Shop(40)
    for number, product in shop.products.items():
        product.name = f"{KINDS[number % 7]} of {['ash', 'elm', 'oak', 'yew', 'box', 'fir'][number % 6]}wood{number}"
    return shop


def test_links_under_many_names_that_all_give_one_product_are_owed():
    outcome = replay(with_a_broken_cache(named_shop())).outcome
    assert (outcome.records, outcome.status) == (30, "partial")


@pytest.mark.parametrize("has_codes", [True, False])
def test_another_known_products_page_never_overwrites_a_record(has_codes):
    shop, memory = named_shop(), Memory()

    def names_by_id(site):
        crawled = replay(
            lambda hit: (page := site(hit)) and (page if has_codes else re.sub("Product code: [^<]*", "", page)), memory
        )
        return {finding.id: finding.read().get("name") for finding in crawled.findings}, crawled.outcome.status

    first, broken, mended = map(names_by_id, (shop, with_a_broken_cache(shop), shop))
    assert (broken[0].items() < first[0].items(), len(broken[0]), broken[1]) == (True, 30, "partial")
    assert mended == first


def test_an_outage_in_a_later_run_misses_the_records_that_were_not_reached():
    shop, memory, hits = Shop(120, 6), Memory(), count()
    replay(shop, memory)
    crawled = replay(lambda hit: FAULTS["maintenance"] if next(hits) > 40 else shop(hit), memory)
    assert crawled.outcome.missing == 120 - len(crawled.findings) > 0
