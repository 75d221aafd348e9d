import pytest
from scrapy import Request
from scrapy.http import Response

from navspider.crawl.visit import Visit
from navspider.middlewares.exchange import VISIT
from navspider.middlewares.steady_cookies import SteadyCookies


def is_kept(path, cookie, chosen_by_user=False):
    url, cookies = f"http://shop.example{path}", SteadyCookies()
    request = Request(url, meta={VISIT: Visit(url=url, site="shop.example", chosen_by_user=chosen_by_user)})
    cookies.process_response(request, Response(url, headers={"Set-Cookie": f"{cookie}; Path=/"}))
    return bool(list(cookies.jars[None]))


@pytest.mark.parametrize(
    ("path", "cookie"),
    [("/language/de", "lang=de"), ("/?vat=excl", "tax=excl"), ("/currency/usd", "cur=USD"), ("/?vat=0", "vat=0")],
)
def test_a_switch_counts_only_if_the_user_chose_it(path, cookie):
    assert not is_kept(path, cookie)
    assert is_kept(path, cookie, chosen_by_user=True)


@pytest.mark.parametrize(
    ("path", "cookie"), [("/?page=1", "consent=1"), ("/?s=4f1c9a77e2b0", "s=4f1c9a77e2b0"), ("/desks", "lang=de")]
)
def test_other_cookies_are_kept(path, cookie):
    assert is_kept(path, cookie)
