import logging

import pytest

from navspider.kinds.thread.post_regions import find_regions
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.pagination.pager import pager

URL = "http://elm.example/planes"
POST = (
    '<div class=post><a class=author href="/u/{0}">Ann {0}</a> <time>2020-04-1{0}</time><div class=text>{1}</div></div>'
)
POSTS = "".join(POST.format(n, "How do I sharpen it? " * n) for n in (1, 2, 3))


@pytest.mark.parametrize(
    ("decide", "html", "said"),
    [
        (page_type, "", "is other: it is blank"),
        (page_type, "<h1>About us</h1><p>We make planes.", "is other, with probability"),
        (pager, '<a rel=next href="?page=2">Next</a>', f"page 1 of 2, next is '{URL}?page=2'"),
        (find_regions, POSTS, "are at ('div.text div.post',)"),
        (find_regions, "<p>We make planes.", "no repeated text has a name or a date"),
    ],
)
def test_a_decision_about_a_page_is_logged_with_its_reason(caplog, decide, html, said):
    with caplog.at_level(logging.DEBUG, "navspider"):
        decide(Page(html, URL))
    (message,) = caplog.messages
    assert said in message
    assert repr(URL) in message
