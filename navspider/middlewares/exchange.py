"""What our Scrapy components pass each other along with a request or a response."""

from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response

from navspider.crawl.visit import Visit
from navspider.page import Page

VISIT = "navspider_visit"  # the Visit that a navigator's request carries out; other spiders' requests have none
ROBOTS = "navspider_robots"  # the RobotRules of the request's origin, put there by the robots middleware

_PAGES: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()


class Refused(IgnoreRequest):
    """We chose not to send a request. `reason` is what it is counted under, as `navspider/refused/REASON`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.reason = reason
        self.detail = detail


def visit_of(request: Request) -> Visit | None:
    return request.meta.get(VISIT)


def headers_of(response: Response) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b", ".join(values).decode("utf-8", "replace")
        for name, values in response.headers.items()
    }


def page_of(response: Response) -> Page | None:
    """The same Page for every component that asks. None for what is not HTML."""
    if not isinstance(response, HtmlResponse):
        return None
    if response not in _PAGES:
        _PAGES[response] = Page(response.text, response.url, encoding=response.encoding, headers=headers_of(response))
    return _PAGES[response]
