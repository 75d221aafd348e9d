from navspider.navigate.queueing import FreshLinks
from navspider.page import Page

HTML = '<a href="/tools">Tools</a><a href="reviews">Reviews</a>'


def test_a_menu_is_given_once_for_each_layout_and_host_but_a_relative_link_each_time():
    fresh = FreshLinks()

    def urls(url, layout):
        return [link.url for link in fresh.of(Page(HTML, url), layout)]

    assert urls("http://shop.example/saw/", 1) == ["http://shop.example/tools", "http://shop.example/saw/reviews"]
    assert urls("http://shop.example/axe/", 1) == ["http://shop.example/axe/reviews"]
    assert "http://shop.example/tools" in urls("http://shop.example/axe/", 2)
    assert "http://outlet.example/tools" in urls("http://outlet.example/axe/", 1)
