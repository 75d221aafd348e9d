import gzip
import random
import re

import pytest

from navspider.options.options import SiteSettings
from tests.support.replaying import HOME, products, replay
from tests.support.server import Answer
from tests.support.shop import Product, Shop


def links(*paths):
    return "<ul>" + "".join(f'<li><a href="{path}">{path.strip("/")}</a></li>' for path in paths) + "</ul>"


def with_links(shop, extra):
    """`extra` gives, for a path, more HTML for the end of its content."""

    def site(hit):
        page = shop(hit)
        return page and page.replace("</main>", f"{extra(hit.path) or ''}</main>")

    return site


def sitemap(kind, paths):
    entries = "".join(f"<url><loc>{HOME}{path}</loc></url>" for path in paths)
    return Answer(gzip.compress(f"\n <{kind}>{entries}</{kind}>".encode()), headers={"Content-Type": "text/xml"})


@pytest.mark.parametrize("start", ["/", "/product/7", "/category/1?page=2"])
def test_the_whole_site_is_found_from_any_start(start):
    shop = Shop(60)
    crawled = replay(shop, start=start)
    assert crawled.paths() == products(shop)
    assert crawled.outcome.status == "complete"
    assert len(crawled.requested) < 75


def test_a_product_only_on_page_forty_of_a_listing_of_known_products_is_found():
    shop = Shop(400, departments=1)

    def site(hit):
        return sitemap("urlset", [f"/product/{n}" for n in range(1, 400)]) if hit.path == "/sitemap.xml" else shop(hit)

    assert "/product/400" in replay(site).paths()


def test_sitemaps_may_be_nested_cyclic_stale_and_partial():
    shop = Shop(40)
    maps = {
        "/robots.txt": Answer("Sitemap: /index.xml.gz", headers={"Content-Type": "text/plain"}),
        "/index.xml.gz": sitemap("sitemapindex", ["/index.xml.gz", "/products.xml.gz"]),
        "/products.xml.gz": sitemap("urlset", [f"/product/{n}" for n in (1, 2, 41, 98, 99)]),
    }
    listed = Shop(40)
    shop.products[41] = Product("Unlisted Adze", "9.00")
    crawled = replay(lambda hit: maps.get(hit.path) or (shop if "product" in hit.path else listed)(hit))
    assert crawled.paths() == products(shop)
    assert crawled.count("index.xml") == 1


def test_a_listing_goes_on_past_a_missing_page():
    shop = Shop(60, departments=1)
    numbered = "".join(f'<a href="/category/0?page={n}">{n}</a> ' for n in range(2, 7))

    def site(hit):
        page = None if hit.path.endswith("page=2") else shop(hit)
        return page.replace('"pager">', f'"pager"><b>1</b> {numbered}') if hit.path == "/category/0" else page

    assert len(replay(site).paths()) == 50


def test_one_product_under_many_paths_is_fetched_about_once():
    shop = Shop(60, departments=1)

    def site(hit):
        if hit.path.startswith("/category/9"):
            return re.sub(r"/product/(\d+)", r"/product/sale/tool-\1", shop.page("Sale", shop.cards(range(1, 61))))
        hit.path = re.sub(r"/product/.*tool-", "/product/", hit.path)
        page = shop(hit)
        return page and re.sub(r"/product/(\d+)", r"/product/all/tool-\1", page).replace(
            "</nav>", links("/category/9") + "</nav>"
        )

    crawled = replay(site)
    assert len(crawled.findings) == 60
    assert crawled.count("/product/") <= 68


def test_products_that_share_a_slug_are_all_found():
    shop = Shop(40)

    def site(hit):
        hit.path = re.sub(r"/product/(\d+)/.*", r"/product/\1", hit.path)
        page = shop(hit)
        return page and re.sub(r'/product/(\d+)"', lambda link: f'/product/{link[1]}/tool-{int(link[1]) % 35}"', page)

    assert len(replay(site).findings) == 40


def barren_site(shop):
    linked = with_links(shop, lambda path: path.startswith("/product") and links(f"/notes/about-{path[9:]}"))
    return lambda hit: (
        linked(hit) or (shop.page(hit.path, f"<p>Notes on {hit.path}.</p>") if "notes" in hit.path else None)
    )


def test_a_barren_group_is_sampled_then_skipped_and_reported():
    crawled = replay(barren_site(Shop(80)))
    assert 1 <= crawled.count("/notes/") <= 8
    assert [(skipped.pattern, "nothing new" in skipped.reason) for skipped in crawled.outcome.skipped] == [
        ("/notes/*", True)
    ]


def test_thorough_follows_what_the_stop_rule_would_skip():
    assert replay(barren_site(Shop(12)), thorough=True).count("/notes/about-") >= 12


def test_the_audit_finds_products_behind_unlikely_links():
    shop, hidden = Shop(60), range(41, 61)
    shown = Shop(40)
    linked = with_links(shown, lambda path: path.startswith("/product") and links(f"/notes/{int(path[9:]) % 20 + 41}"))

    def site(hit):
        if hit.path.startswith("/notes/"):
            return shop.page("Notes", f'<p>See <a href="/product/{hit.path[7:]}">this one</a>.</p>')
        return linked(hit) or (shop(hit) if "product" in hit.path else None)

    assert {f"/product/{n}" for n in hidden} <= set(replay(site).paths())


def test_acting_links_are_never_requested_and_are_counted():
    crawled = replay(with_links(Shop(10), lambda path: links("/cart/add?id=1", "/logout")))
    assert crawled.count("cart") + crawled.count("logout") == 0
    assert crawled.outcome.refusals == {"action": 2}


def test_deny_patterns_keep_urls_out():
    crawled = replay(Shop(20), settings=SiteSettings(deny=(re.compile("category/1"),)))
    assert len(crawled.findings) == 10


@pytest.mark.parametrize("budget", [1, 2, 17])
def test_the_budget_is_exact(budget):
    crawled = replay(Shop(60), max_pages=budget)
    assert (len(crawled.requested), crawled.outcome.status) == (budget, "partial")


def test_the_site_map_has_the_way_from_listings_to_targets():
    outcome = replay(Shop(60)).outcome
    roles = {cluster.id: cluster.role for cluster in outcome.clusters}
    best = max(outcome.routes, key=lambda route: route.targets)
    assert (roles[best.source], roles[best.destination]) == ("listing", "target")
    assert outcome.curve[-1] == (outcome.requests, 60)


def test_a_listing_that_promises_more_than_it_shows_is_reported():
    outcome = replay(
        with_links(
            Shop(60, 1),
            lambda path: "category" in path and '<a rel="prev" href="/category/0">Previous</a><p>8,000 results</p>',
        )
    ).outcome
    assert (outcome.status, "8000 results" in outcome.reason) == ("partial", True)


def tree(shop, depth, breadth, listed):
    """Categories within categories. Only the leaves list products; the sitemap has those that are `listed`."""
    leaves = breadth**depth

    def site(hit):
        if hit.path == "/sitemap.xml":
            return sitemap("urlset", [f"/product/{n}" for n in listed])
        if hit.path != "/" and not hit.path.startswith("/range/"):
            return shop(hit)
        steps = [int(step) for step in re.findall(r"\d+", hit.path)]
        if len(steps) > depth or max(steps, default=0) >= breadth:
            return None
        if len(steps) < depth:
            here = "".join(f"{step}-" for step in steps)
            return shop.page(f"Range {here}", links(*(f"/range/{here}{n}" for n in range(breadth))))
        leaf = sum(step * breadth**power for power, step in enumerate(steps))
        return shop.page(f"Range {leaf}", shop.cards([n for n in shop.products if n % leaves == leaf]))

    return site


@pytest.mark.parametrize(("depth", "breadth"), [(5, 2), (3, 4), (2, 12)])
def test_every_leaf_of_a_tree_of_categories_is_reached(depth, breadth):
    shop = Shop(3 * breadth**depth, departments=0)
    assert replay(tree(shop, depth, breadth, [])).paths() == products(shop)


@pytest.mark.parametrize("missing", [7, 130, 299])
def test_a_product_that_an_almost_whole_sitemap_lacks_is_found_in_its_subcategory(missing):
    shop = Shop(300, departments=0)
    assert replay(tree(shop, 2, 6, set(shop.products) - {missing})).paths() == products(shop)


def test_a_deep_tree_is_scouted_even_after_other_listings_have_given_targets():
    shop = Shop(40)
    aside = Shop(0, departments=0)
    aside.products = {n: Product(f"Adze No. {n}", "9.00") for n in range(64, 128)}
    deep, front = tree(aside, 5, 2, []), with_links(shop, lambda path: path == "/" and links("/range/"))
    crawled = replay(lambda hit: front(hit) or (None if "sitemap" in hit.path else deep(hit)))
    assert len(crawled.findings) == 104


def test_a_run_of_dead_links_does_not_close_the_way_to_live_products():
    shop = Shop(80, departments=1)
    front = with_links(shop, lambda path: path == "/" and f"<section><div>{shop.cards(range(71, 81))}</div></section>")
    dead = {f"/product/{n}" for n in range(1, 21)}
    assert len(replay(lambda hit: None if hit.path in dead else front(hit)).findings) == 60


def test_filters_reach_what_a_capped_listing_does_not_show():
    shop = Shop(120, departments=1)

    def site(hit):
        if not hit.path.startswith("/category/0"):
            return shop(hit)
        asked = {key: int(value) for key, value in re.findall(r"(size|page)=(\d+)", hit.path)}
        members = [n for n in shop.products if asked.get("size", n % 6) == n % 6]
        number, query = asked.get("page", 1), f"size={asked['size']}&" if "size" in asked else ""
        has_more = number < 3 and number * 10 < len(members)
        pager = f'<div class="pager"><a href="?{query}page={number + 1}">Next</a></div>' * has_more
        filters = f'<div class="filters">{links(*(f"?size={size}" for size in range(6)))}</div>'
        shown = shop.cards(members[(number - 1) * 10 : number * 10])
        return shop.page("Tools", f"<p>{len(members)} results</p>{filters}{shown}{pager}")

    crawled = replay(site)
    assert (crawled.paths(), crawled.outcome.status) == (products(shop), "complete")


def test_products_behind_redirects_are_all_found():
    shop = Shop(60)

    def site(hit):
        if re.fullmatch(r"/product/\d+", hit.path):
            return Answer("", 301, {"Location": f"{hit.path}/details"})
        hit.path = hit.path.removesuffix("/details")
        return shop(hit)

    crawled = replay(site)
    assert (len(crawled.findings), crawled.count("/product/")) == (60, 120)


def test_ever_new_random_aliases_of_known_products_are_left_soon():
    shop, aliases, chance = Shop(200), {}, random.Random(0)

    def alias(link):
        aliases[path := f"/go/{chance.getrandbits(80):020x}"] = link[0]
        return path

    def site(hit):
        hit.path = aliases.get(hit.path, hit.path)
        page = shop(hit)
        if not page or not hit.path.startswith("/product/"):
            return page
        teasers = re.sub(r"/product/\d+", alias, shop.cards(chance.sample(sorted(shop.products), 4)))
        return page.replace("</main>", f'<div class="related">{teasers}</div></main>')

    crawled = replay(site)
    assert len(crawled.findings) == 200
    assert len(crawled.requested) <= 200 + 22 + 60


def test_every_central_listing_is_read_to_its_end_though_others_have_shown_all_else():
    shop = Shop(121, departments=3)

    def listing(department, number):
        members = range(1, 122 if department == 2 else 121)
        size = 3 if department == 2 else 40
        onward = f'<a href="/category/{department}?page={number + 1}">Next</a>' * (number * size < len(members))
        cards = shop.cards(members[(number - 1) * size : number * size])
        return shop.page(f"Department {department}", f'{cards}<div class="pager">{onward}</div>')

    shop.listing = listing
    assert replay(shop).paths() == products(shop)
