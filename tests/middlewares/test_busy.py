from types import SimpleNamespace
from unittest.mock import Mock

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings

from navspider.middlewares.busy import BusyMiddleware


def test_a_busy_site_is_asked_again_but_a_bot_check_is_not():
    busy, url = BusyMiddleware(SimpleNamespace(settings=Settings(), stats=Mock())), "http://shop.example/"
    assert isinstance(busy.process_response(Request(url), Response(url, status=503)), Request)
    request, challenge = Request(url), Response(url, status=503, headers={"CF-Mitigated": "challenge"})
    assert busy.process_response(request, challenge) is challenge
    assert request.meta["dont_retry"]
