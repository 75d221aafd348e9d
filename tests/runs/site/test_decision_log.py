import logging
import re

from tests.support.replaying import HOME, replay
from tests.support.server import Answer
from tests.support.shop import Shop


def test_each_decision_is_logged_with_its_reason(caplog):
    shop = Shop(20)

    def site(hit):
        if hit.path == "/robots.txt":
            return Answer("User-agent: *\nDisallow: /product/4$", 200, {"Content-Type": "text/plain"})
        return {"/product/3": Answer("", 500), "/product/5": None}.get(hit.path, shop(hit))

    with caplog.at_level(logging.DEBUG, "navspider"):
        replay(site)
    log = "\n".join(caplog.messages).replace(HOME, "")
    assert "Chose '/' before all others: a start URL." in log
    assert re.search(r"Chose '/product/\d+' from group '.+', expecting 0\.\d\d: the best\.", log)
    assert "Skipped '/product/4': robots." in log
    assert "Rejected '/product/5': 'HTTP 404'." in log
    assert "Could not read '/product/3': 'HTTP 500'." in log
    assert "Retrying '/product/3', try 2, after: 'HTTP 500'." in log
    assert "Stopped 'shop.example' as partial: " in log
