"""The real policy and the real crawl, with a second site function in the browser's place."""

from dataclasses import replace

from navspider.browser.policy import RenderPolicy, has_gained
from navspider.lab.replay import Replayer
from tests.support.replaying import HOME, Memory, answering, opened
from tests.support.server import Answer
from tests.support.shop import Shop

BOX = '<div id="x7"></div>'
GRID = '<div id="product-grid"></div>'
MORE = "<button>Load more</button>"


class Built(Shop):
    """As a browser shows it: each listing is whole. The home page has three products."""

    def __init__(self, products=60, departments=4, pages=None):
        super().__init__(products, departments)
        self.pages = pages or {}

    def __call__(self, hit):
        if hit.path == "/":
            links = "".join(f'<li><a href="{path}">{path}</a></li>' for path in self.pages)
            return self.page("Welcome", self.cards([1, 2, 3])).replace("</ul></nav>", f"{links}</ul></nav>")
        return self.page(hit.path, self.pages[hit.path]) if hit.path in self.pages else super().__call__(hit)

    def page(self, title, main):
        return super().page(title, main) + '<script src="/shop.js"></script>'

    def members(self, department):
        return [n for n in self.products if n % self.departments == department]

    def listing(self, department, number):
        return self.page(f"Department {department}", self.main_of(department))

    def main_of(self, department):
        return self.cards(self.members(department))


class Crawled:
    def __init__(self, plain, built=None, memory=None, resumed_after=None):
        self.rendered, self.requested, self.records = [], [], set()
        memory, policy = memory or Memory(), RenderPolicy()
        crawl, site = opened(memory.next_run(), concurrency=1)
        replayer = Replayer(answering(plain))
        while request := crawl.next_request():
            self.requested.append(request.url.removeprefix(HOME))
            response = replayer.fetch(request.url, request.headers)
            if (page := response.good_page) and (gap := policy.gap_of(page)):
                if request.may_wait and (doubt := policy.doubt_of(page, gap)):
                    response = replace(response, doubt=doubt)
                elif group := policy.group_to_render(page, gap):
                    self.rendered.append(self.requested[-1])
                    response = answering(built or plain)(request.url, {})
                    response = replace(response, was_gain=has_gained(page, response.page))
                    group.learn(response.was_gain)
            self.records |= {finding.id for finding in crawl.receive(request, response)}
            if len(self.requested) == resumed_after:
                memory.save(site.state)
                crawl, site = opened(memory.resumed(), concurrency=1)
        self.records |= {finding.id for finding in crawl.close_site(site)}
        memory.save(site.state)
        self.outcome = site.outcome()


def with_listings(main_of, **how):
    shop = Built(**how)
    shop.main_of = lambda department: main_of(shop, department)
    return shop


def cut_short(shop, department):
    return shop.cards(shop.members(department)[:8]) + MORE


def test_an_empty_box_on_a_plain_shop_starts_no_browser_and_is_mentioned():
    crawled = Crawled(Built(pages={"/booking": BOX}))
    assert (len(crawled.records), crawled.rendered, crawled.outcome.status) == (60, [], "complete")
    assert f"1 of its pages, such as {HOME}/booking" in crawled.outcome.notes[-1]


def test_pages_of_pictures_start_no_browser():
    pictures = '<img src="/before.jpg"><img src="/after.jpg">' + BOX
    crawled = Crawled(Built(pages={f"/work/job{letter}": pictures for letter in "abcd"}))
    assert crawled.rendered == []
    assert len([path for path in crawled.requested if "/work/" in path]) >= 3


def test_empty_listings_are_rendered_though_the_home_page_has_given_records():
    crawled = Crawled(with_listings(lambda shop, department: BOX), Built())
    assert (len(crawled.records), crawled.outcome.status) == (60, "complete")
    assert sorted(crawled.rendered) == [f"/category/{n}" for n in range(4)]


def test_a_big_script_built_shop_gets_its_browser_before_all_listings_were_fetched_in_vain():
    size = {"products": 240, "departments": 40}
    crawled = Crawled(with_listings(lambda shop, department: BOX, **size), Built(**size))
    assert len(crawled.records) == 240
    assert len([path for path in crawled.requested if "/category/" in path]) <= 40 + 8


def test_one_empty_grid_among_plain_listings_is_rendered():
    crawled = Crawled(with_listings(lambda shop, n: shop.cards(shop.members(n)) if n else GRID), Built())
    assert (len(crawled.records), crawled.rendered) == (60, ["/category/0"])


def test_listings_that_load_more_are_rendered_once_the_plain_crawl_is_over():
    crawled = Crawled(with_listings(cut_short, products=120, departments=6), Built(120, 6))
    assert (len(crawled.records), crawled.outcome.status) == (120, "complete")


def test_waiting_pages_outlast_an_interruption():
    assert len(Crawled(with_listings(cut_short), Built(), resumed_after=30).records) == 60


def test_a_sitemap_that_names_what_the_listings_hold_back_spares_the_browser():
    shop = with_listings(cut_short)
    urls = "".join(f"<url><loc>{HOME}/product/{n}</loc></url>" for n in shop.products)
    sitemap = Answer(f"<urlset>{urls}</urlset>", headers={"Content-Type": "text/xml"})
    crawled = Crawled(lambda hit: sitemap if hit.path == "/sitemap.xml" else shop(hit), Built())
    assert (len(crawled.records), crawled.rendered) == (60, [])


def test_a_leftover_button_on_a_shop_with_plain_pagination_starts_no_browser():
    class Paged(Built):
        def listing(self, department, number):
            page = Shop.listing(self, department, number)
            return page if department else self.page("Offers", self.cards([4, 8, 12, 16, 20]) + MORE)

    assert Crawled(Paged()).rendered == []


def test_products_that_a_script_builds_are_found_behind_plain_listings():
    shop = Built()
    shop.product = lambda n: shop.page("Joinery", BOX)
    crawled = Crawled(shop, Built())
    assert (len(crawled.records), crawled.outcome.status) == (60, "complete")


def test_a_price_that_a_script_fills_in_never_waits():
    shop = Built()
    shop.product = lambda n: Built().product(n).replace(f"£{shop.products[n].price}", "")
    crawled = Crawled(shop, Built())
    assert len(crawled.rendered) == len(crawled.records) == 60
    assert len(crawled.requested) == len(set(crawled.requested))


def test_the_next_run_renders_at_once_until_a_run_has_gained_nothing():
    memory, shop = Memory(), with_listings(cut_short)
    Crawled(shop, Built(), memory)
    again = Crawled(shop, Built(), memory)
    assert (len(again.rendered), again.requested.count("/category/1")) == (4, 1)
    Crawled(Built(), memory=memory)
    assert Crawled(Built(pages={"/booking": BOX}), memory=memory).rendered == []
