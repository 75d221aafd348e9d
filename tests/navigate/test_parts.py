import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.navigate.frontier import Frontier, QueuedLink
from navspider.navigate.layouts import Layouts
from navspider.navigate.places import Places, Region
from navspider.navigate.prior import link_distances
from navspider.navigate.sitemaps import MAX_BYTES, read_sitemap
from navspider.navigate.yields import LinkKind, Yields
from navspider.page import Page
from navspider.page.url_parts import address_of, is_variant
from navspider.page.urls import resolve
from navspider.store.state import SiteState
from tests.support.shop import Shop

HOME = "http://shop.example"


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/product/red-kettle/", "/product/*"),
        ("/shop/pots-and-pans/steel/page/12", "/shop/*/*/page/N"),
        ("/red-kettle-17.html?utm=1", "/*.html?utm"),
        ("/index.php?route=product/list&id=4&sort=name", "/index.php?id&route=product/list&sort"),
        ("/index.php?topic=5.15;prev_next=next", "/index.php?prev_next&topic"),
        ("/index.php?/topic/5-slugs/", "/index.php/topic/*"),
    ],
)
def test_urls_of_one_purpose_share_a_pattern(path, pattern):
    assert address_of(HOME + path).pattern == pattern


@pytest.mark.parametrize(
    ("link", "page", "variant"),
    [
        ("/pots?sort=name", "/pots", True),
        ("/index.php?board=1", "/index.php", False),
        ("/a.php?f=1&sort=x", "/a.php?f=1", True),
        ("/a.php?f=2", "/a.php?f=1", False),
    ],
)
def test_a_variant_asks_more_of_the_same_page(link, page, variant):
    assert is_variant(address_of(HOME + link), address_of(HOME + page)) == variant


def test_a_wrapper_that_mentions_the_sidebar_is_not_one():
    page = Page(
        '<div class="sidebar-left"><h1>Pots</h1><a href="/a">a</a><div id="sideBox"><a href="/b">b</a></div></div>',
        HOME,
    )
    places = Places(page.root)
    assert [places.of(link.node).regions for link in page.links] == [0, Region.SIDE]


def test_pages_of_one_template_share_a_cluster_also_in_the_next_run():
    shop, state = Shop(30), SiteState()
    pages = [shop.page("Home", ""), shop.listing(0, 1), shop.product(1), shop.listing(1, 2), shop.product(2)]
    layouts = [Page(html, HOME).layout for html in pages]
    assert list(map(Layouts(state).cluster_of, layouts)) == [0, 1, 2, 1, 2]
    assert Layouts(SiteState(state.take_changes())).cluster_of(layouts[4]) == 2


def test_the_prior_puts_products_before_listings_before_the_small_print():
    html = (
        Shop(30)
        .listing(0, 1)
        .replace("</body>", '<footer><a href="/privacy-policy">Privacy policy</a></footer></body>')
    )
    distances = {link.url.removeprefix(HOME): far for link, far in link_distances(Page(html, f"{HOME}/category/0"))}
    assert distances["/product/2"] < distances["/category/1"] < distances["/privacy-policy"]


def test_the_frontier_follows_an_estimate_that_changes():
    estimates = {"a": 0.9, "b": 0.5}
    frontier = Frontier(SiteState(), lambda group, prior: estimates[group])
    for group in estimates:
        frontier.add(f"/{group}", QueuedLink(f"/{group}", group))
    assert frontier.best() == ("/a", 0.9)
    estimates["a"] = 0.1
    assert frontier.best() == ("/b", 0.5)
    estimates["a"] = 0.7
    frontier.rerank()
    assert frontier.best() == ("/a", 0.7)


def test_a_sitemap_is_read_however_it_is_escaped_or_cut_off():
    body = b"""\xef\xbb\xbf\n<?xml version="1.0"?><urlset><url><loc> /a?x=1&amp;y=2&copy=3 </loc>
    <image:loc>/a.png</image:loc></url><url><loc><![CDATA[/b]]></loc></url><url><loc>/c</loc><lastm"""
    assert read_sitemap(body, HOME).urls == [f"{HOME}/a?x=1&y=2&copy=3", f"{HOME}/b", f"{HOME}/c"]
    assert read_sitemap(b"<html><loc>/a</loc>", HOME) is None


def test_a_gzipped_sitemap_is_read_only_up_to_the_limit():
    body = gzip.compress(b"<urlset><loc>/a</loc>" + b" " * MAX_BYTES + b"<loc>/b</loc>", 1)
    assert read_sitemap(body, HOME).urls == [f"{HOME}/a"]


PIECES = st.sampled_from([b"<loc>", b"</loc>", b"<![CDATA[", b"&#xD800;", b"&amp;", b"http://", b"?", b"/", b";", b"="])


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"<urlset>", b"\x1f\x8b"]), st.lists(PIECES | st.binary(max_size=8)))
def test_any_sitemap_gives_only_urls_that_can_be_taken_apart(start, pieces):
    sitemap = read_sitemap(start + b"".join(pieces), HOME)
    for url in sitemap.urls if sitemap else []:
        assert resolve(url, url) == url
        assert address_of(url).pattern.startswith("/")


def test_a_menus_links_one_folder_above_proven_categories_are_skeleton_until_they_have_had_their_tries():
    yields = Yields(SiteState())
    lower, upper, other = (
        yields.group(LinkKind.LINK, 0, "ul.menu>li>a", pattern) for pattern in ("/range/*/*", "/range/*", "/news/*")
    )
    assert not yields.is_main_navigation(upper)
    yields.spend(lower, 0.4, showed_target=False, new=False)
    yields.note_branch(lower)
    assert (yields.is_main_navigation(upper), yields.is_main_navigation(other)) == (True, False)
    for _ in range(3):
        yields.spend(upper, 0.4, showed_target=False, new=False)
    assert not yields.is_main_navigation(upper)
