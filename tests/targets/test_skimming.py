import pytest

from navspider.extraction.product import product_fields
from navspider.options.options import SiteSettings
from navspider.page import Page
from navspider.page.boilerplate import Boilerplate
from navspider.targets import skimming
from navspider.targets.skimming import MAX_ATTEMPTS, TRIALS, Skimmer
from tests.support.replaying import HOME, products, replay
from tests.support.shop import Shop


class RoomyShop(Shop):
    """Its footer is most of each page."""

    def page(self, title, main):
        advice = "".join(f'<li class="advice"><a href="/">How to care for tool no. {n}</a></li>' for n in range(400))
        return super().page(title, main).replace("</body>", f"<footer><ul>{advice}</ul></footer></body>")

    def product(self, n):
        return super().product(n).replace("</h1>", f"</h1><p>SKU: JS-{n:04}</p>")


@pytest.fixture
def skimmed(monkeypatch):
    """The URLs of the pages that were skimmed, for a trial too."""
    urls, skim = [], Boilerplate.skim
    monkeypatch.setattr(Boilerplate, "skim", lambda self, page: urls.append(page.url) or skim(self, page))
    return urls


def test_most_products_are_skimmed_and_give_the_records_of_their_whole_pages(skimmed):
    shop = RoomyShop(60)
    shop.products[41].in_stock = False
    crawled = replay(shop)
    assert crawled.paths() == products(shop)
    assert len(skimmed) > 45
    assert all("/product/" in url for url in skimmed)
    for finding in crawled.findings:
        html = shop.product(int(finding.url.rpartition("/")[2]))
        assert product_fields(Page(html, finding.url)).items() < finding.read().items()
        assert finding.page.html == html


@pytest.mark.parametrize("options", [{"thorough": True}, {"settings": SiteSettings(fields={"brand": "footer a"})}])
def test_nothing_is_skimmed_where_all_of_each_page_is_needed(skimmed, options):
    assert len(replay(RoomyShop(30), **options).findings) == 30
    assert skimmed == []


def test_a_page_that_is_no_product_after_all_is_read_whole(skimmed):
    shop = RoomyShop(60)
    listed = RoomyShop(59)

    def site(hit):
        if hit.path == "/product/59":
            return shop.page("Sold at auction", "").replace("<footer>", '<footer><a href="/product/60">Next lot</a>')
        return (shop if "product" in hit.path else listed)(hit)

    found = replay(site).paths()
    assert f"{HOME}/product/59" in skimmed
    assert ("/product/59" in found, "/product/60" in found) == (False, True)


def taught(pages):
    skimmer, shop = Skimmer(), RoomyShop(50)
    for n in range(1, pages + 1):
        skimmer.learn(skimmer.skim(Page(shop.product(n), f"{HOME}/product/{n}")), may_be_skimmed=True)
    page = Page(shop.product(50), f"{HOME}/product/50")
    return skimmer.skim(page) is not page


def test_two_pages_teach_the_boilerplate_and_some_more_must_prove_it():
    assert [taught(1 + TRIALS), taught(2 + TRIALS)] == [False, True]


def test_a_boilerplate_that_changes_a_field_is_never_used(monkeypatch, skimmed):
    monkeypatch.setattr(skimming, "product_fields", lambda page: {"brand": "tool no. 7" in page.text})
    assert not taught(30)
    assert len(skimmed) == MAX_ATTEMPTS
