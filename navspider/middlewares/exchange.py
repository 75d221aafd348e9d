"""What our Scrapy components pass each other along with a request or a response."""

from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.statscollectors import StatsCollector
from scrapy.utils.httpobj import urlparse_cached

from navspider.page import Page
from navspider.page.urls import resolve
from navspider.runs.site.messages import (
    REDIRECT_STATUSES,
    CrawlRequest,
    CrawlResponse,
    is_html,
    read_headers,
    read_status,
)

CRAWL_REQUEST = "navspider_request"  # the CrawlRequest that it carries out; other spiders' requests have none
ROBOTS = "navspider_robots"  # the RobotRules of the request's origin, put there by the robots middleware
SERVES = "navspider_serves"  # on a request for robots.txt or a page's script: the CrawlRequest that needs it, or None
NOTE = "navspider_note"  # a sentence from a middleware for the outcome of the request's site
DOUBT = "navspider_doubt"  # the Doubt of a page that was left unrendered for now
GAIN = "navspider_gain"  # rendering has added something of worth to the page
GATE = "navspider_gate"  # awaited after every wait, just before sending; it may raise IgnoreRequest
BUSY_RETRIES_LEFT = "navspider_busy_retries_left"  # for a 429 or 503; they do not use up RETRY_TIMES
UNSENT = "navspider_unsent"  # the request goes back to the scheduler because the crawl is closing: it costs nothing
CALLBACKS = "navspider_callbacks"  # the callback and the errback that the user's code gave the request
# The crawl follows redirects by itself, and learns from every status.
NAVIGATOR_META = {"dont_redirect": True, "handle_httpstatus_all": True, "verbatim_url": True}

_PAGES: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()


class Refused(IgnoreRequest):
    """We chose not to send a request. `reason` is what it is counted under, as `navspider/refused/REASON`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.reason = reason
        self.detail = detail


def refusal(stats: StatsCollector, reason: str, detail: str = "") -> Refused:
    """Counts a refusal, and gives the exception to raise."""
    stats.inc_value(f"navspider/refused/{reason}")
    return Refused(reason, detail)


def request_origin(request: Request) -> str:
    """Like `origin_of`, but other spiders' URLs are not resolved: they may have a login, upper case or no path."""
    url = urlparse_cached(request)
    return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}"


def redirect_target(response: Response) -> str | None:
    location = headers_of(response).get("location") if response.status in REDIRECT_STATUSES else None
    return resolve(response.url, location) if location else None


def crawl_request_of(request: Request) -> CrawlRequest | None:
    return request.meta.get(CRAWL_REQUEST)


def headers_of(response: Response) -> dict[str, str]:
    return read_headers(response.headers.items())


def page_of(response: Response) -> Page | None:
    """The same Page for every component that asks. None for what is not HTML."""
    if (page := _PAGES.get(response)) is None:
        headers = headers_of(response)
        if not is_html(headers.get("content-type", ""), response.body):
            return None
        html = response if isinstance(response, TextResponse) else response.replace(cls=HtmlResponse)
        page = _PAGES[response] = Page(html.text, response.url, encoding=html.encoding, headers=headers)
    return page


def crawl_response_of(response: Response) -> CrawlResponse:
    page = page_of(response)
    headers = page.headers if page else headers_of(response)
    meta = response.request.meta if response.request else {}
    told = {"robots": meta.get(ROBOTS), "doubt": meta.get(DOUBT), "was_gain": meta.get(GAIN, False)}
    return CrawlResponse(read_status(response.status), headers, response.body, page, **told)
