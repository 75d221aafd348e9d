"""The first stage of a response: works out what it is. The account and the navigator then act on that."""

from dataclasses import dataclass, replace

from navspider.kinds.target import Target, Verdict
from navspider.navigate.frontier import Purpose, QueuedLink
from navspider.navigate.layouts import Layouts
from navspider.navigate.listings import Listings
from navspider.navigate.sitemaps import Sitemap, read_sitemap
from navspider.navigate.yields import LinkKind
from navspider.page import Page
from navspider.page.walls import says_outage
from navspider.runs.site.messages import CrawlResponse
from navspider.runs.site.revisits import Revisits, revisited_record
from navspider.runs.site.unread import evidence_of, is_empty
from navspider.runs.site.url_filter import UrlFilter
from navspider.store.outcome import Unread


@dataclass(frozen=True, slots=True)
class Download:
    """A response, with the link that it answers."""

    key: str
    link: QueuedLink
    purpose: str  # empty for a link of the navigator's own choice
    response: CrawlResponse
    location: str | None  # where it redirects

    @property
    def revisited(self) -> str:
        return revisited_record(self.key)


@dataclass(frozen=True, slots=True)
class Reading:
    download: Download
    page: Page | None  # if it is one of the site's, and no redirect or error
    layout: int
    verdict: Verdict
    new_records: int
    sitemap: Sitemap | None
    has_items: bool  # a sitemap, or a listing that lists something
    unread: Unread | None  # why it is not the page that was asked for, if it shows that itself

    @property
    def has_failed(self) -> bool:
        return self.unread is not None and self.unread.state == "failed"

    @property
    def is_wall_or_error(self) -> bool:
        """The links of those lead nowhere. A "not found" page still has the site's menus."""
        return self.unread is not None and self.unread.state != "absent"


class ResponseReader:
    def __init__(
        self,
        target: Target,
        url_filter: UrlFilter,
        layouts: Layouts,
        listings: Listings,
        revisits: Revisits,
        reads_sitemaps: bool,
    ) -> None:
        self._target, self._url_filter, self._layouts = target, url_filter, layouts
        self._listings, self._revisits, self._reads_sitemaps = listings, revisits, reads_sitemaps

    def read(self, download: Download) -> Reading:
        layout, verdict, new_records, sitemap = -1, Verdict(), 0, None
        if page := self._page(download):
            layout = self._layouts.cluster_of(page.layout)
            verdict = self._target.judge(page, layout)
            new_on_shared = self._note_if_shared(download, page, verdict)
            if new_on_shared is not None:
                # A listing stays one, so that its pagination is followed.
                shows = None if verdict.listing else verdict.shows or page.url
                verdict = replace(verdict, shows=shows, new=new_on_shared > 0)
            elif verdict.findings and all(finding.id in self._revisits.emitted for finding in verdict.findings):
                verdict = replace(verdict, new=False, findings=[])  # a 304 has vouched for it under another URL
            new_records = new_on_shared or int(verdict.new)
            # The model takes an error page at a category's URL for a category.
            has_items = verdict.listing and (new_on_shared is not None or not self._listings.lists_nothing(page))
        else:
            sitemap = self._sitemap(download)
            has_items = sitemap is not None
        is_of_use = verdict.shows or has_items or download.location
        unread = None if is_of_use else evidence_of(download.link.url, download.response)
        return Reading(download, page, layout, verdict, new_records, sitemap, has_items, unread)

    def _page(self, download: Download) -> Page | None:
        page = download.response.good_page
        if not page or download.location or not self._url_filter.key(download.link.url) or is_empty(download.response):
            return None
        # A product or a thread may have an error's words as its name. Other kinds of target cannot tell.
        takes_any_page = self._target.exhaustive or self._target.seed.examples
        return None if takes_any_page and says_outage(page) else page

    def _note_if_shared(self, download: Download, page: Page, verdict: Verdict) -> int | None:
        """If several records share the page, or used to: how many of them are new."""
        # A thread's page may also hand in other threads, which have become whole.
        own = [one for one in verdict.findings if one.page is page or one.url.partition("#")[0] == page.url]
        revisits, revisited, has_moved = self._revisits, download.revisited, bool(download.link.via)
        is_shared = len({one.id for one in own}) > 1 or (own and not verdict.shows)
        if not is_shared and not (verdict.shows and revisits.is_shared(page.url, "" if has_moved else revisited)):
            return None
        # After a redirect, only the same content shows that it is the same page.
        is_same_page = not has_moved or revisits.shows(revisited) == verdict.shows
        return revisits.note_shared(page, verdict.shows or "", own, revisited if is_same_page else "")

    def _sitemap(self, download: Download) -> Sitemap | None:
        """Any blog links to its feed, so a feed counts only where it is named as a sitemap."""
        link, response = download.link, download.response
        sitemap = read_sitemap(response.body, link.url) if response.status == 200 and self._reads_sitemaps else None
        is_named = link.group.startswith(LinkKind.SITEMAP) or download.purpose in (Purpose.START, Purpose.REVISIT)
        return sitemap if sitemap and (is_named or not sitemap.is_feed) else None
