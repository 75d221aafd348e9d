import re
from zlib import crc32

from navspider.lab.demo.forum import Forum
from navspider.lab.replay import Replayer
from navspider.options.options import Options, Seed
from navspider.runs.site.all_sites import Crawl
from navspider.store.state import SiteState
from tests.support.replaying import HOME, answering, replay
from tests.support.server import Answer
from tests.support.shop import Shop


def shop_with_a_subcategory():
    """Department 2 lies inside department 1, as only its breadcrumbs say. Every page teases other products."""
    shop = Shop(90, departments=3)

    def site(hit):
        page, extra = shop(hit), f'<div class="related">{shop.cards([3, 6, 9])}</div>'
        if hit.path.startswith("/category/1"):
            extra += '<p><a href="/category/2">Small tools</a> <a href="/category/0">Everything else</a></p>'
        if hit.path.startswith("/category/2"):
            extra += '<div class="breadcrumb"><a href="/category/1">Department 1</a></div>'
        return page and page.replace("</main>", f"{extra}</main>")

    return site


def test_a_section_is_its_pages_and_subcategories_and_no_related_products():
    crawled = replay(shop_with_a_subcategory(), start="/category/1", scope="section")
    assert crawled.paths() == sorted(f"/product/{n}" for n in range(1, 91) if n % 3)


def test_a_forum_section_is_one_board():
    forum = Forum(30)
    crawled = replay(lambda hit: forum(hit.path), start="/board/1", scope="section", target="thread")
    assert sorted(int(re.search(r"thread/(\d+)", path)[1]) for path in crawled.paths()) == list(range(1, 31, 3))


def test_listed_urls_give_one_row_each_and_say_why_they_failed():
    shop = Shop(3)
    answers = {"/old": Answer("", 301, {"Location": "/product/1"}), "/shut": Answer("", 403)}
    start = ["/product/1", "/old", "/product/9", "/category/1", "/shut"]
    crawled = replay(lambda hit: answers.get(hit.path) or shop(hit), start=start, scope="urls")
    rows = {row["input"].removeprefix(HOME): row for row in (finding.read() for finding in crawled.findings)}
    assert {path: row["error"] for path, row in rows.items()} == {
        "/product/1": None,
        "/old": None,
        "/product/9": "HTTP 404",
        "/category/1": "not a product",
        "/shut": "blocked: HTTP 403",
    }
    assert rows["/old"]["name"] == shop.products[1].name
    assert len(crawled.requested) == 6


def test_listed_urls_beyond_the_budget_still_get_their_rows():
    crawled = replay(Shop(3), start=["/product/1", "/product/2"], scope="urls", max_pages=1)
    assert [finding.read()["error"] for finding in crawled.findings] == [None, "not fetched: the budget was spent"]


def scatter(path, n):
    return crc32(f"{path} {n}".encode())


def small_web():
    shop = Shop(60)

    def site(hit):
        if not hit.path.startswith("http") or "//tools." in hit.path:
            return shop(hit)
        if ".farm." in hit.path:
            return "".join(f'<a href="http://h{scatter(hit.path, n)}.farm.example/">Deals</a>' for n in range(9))
        if "//blog." not in hit.path or hit.path.endswith((".txt", ".xml")):
            return None
        friends = ["http://www.farm.example/", f"{HOME}/", "http://tools.example/"]
        posts = (f"/post/{scatter(hit.path, n) % 500}" for n in range(5))
        return "<h1>Diary</h1>" + "".join(f'<p><a href="{url}">{url}</a></p>' for url in [*friends, *posts])

    return site


def test_explorers_leave_barren_sites_and_exploiters_sweep_rich_ones():
    crawled = replay(small_web(), start="http://blog.example/", scope="web", max_pages=160)
    assert len(crawled.requested) == 160
    assert len(crawled.findings) == 120
    assert {finding.site for finding in crawled.findings} == {"shop.example", "tools.example"}
    assert crawled.count(".farm.") < 15


def test_sites_take_turns_and_two_names_for_one_site_are_crawled_once():
    shop = Shop(40)
    seeds = [Seed(f"{name}.example", (f"http://{name}.example/",)) for name in ("one", "two", "old")]
    crawl = Crawl(Options(tuple(seeds), concurrency=2))
    sites = [crawl.open_site(seed, SiteState()) for seed in seeds]
    moved = Answer("", 301, {"Location": "http://one.example/"})
    replayer = Replayer(answering(lambda hit: moved if hit.path == "http://old.example/" else shop(hit)))
    found = [finding.site for finding in replayer.run(crawl, sites[2])]
    assert (found.count("one.example"), found.count("two.example")) == (40, 40)
    assert 15 <= found[:40].count("one.example") <= 25
    assert "same site as one.example" in sites[2].outcome().reason
