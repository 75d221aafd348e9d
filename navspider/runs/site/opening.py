"""A run's first responses: the start page names the site, and the examples define the target."""

from dataclasses import dataclass

from navspider.errors import UserError
from navspider.navigate.sitemaps import read_sitemap
from navspider.page import Page
from navspider.page.url_parts import address_of
from navspider.page.urls import origin_of, resolve, site_of
from navspider.page.walls import is_bare
from navspider.runs.site.reader import Download
from navspider.runs.site.unread import described, evidence_of, title_of, why_no_page
from navspider.store.outcome import Unread


@dataclass(frozen=True)
class Opening:
    start: Download
    examples: list[Download]

    @property
    def home(self) -> str:
        """The start URL after its redirects."""
        return self.start.link.url

    @property
    def root(self) -> str:
        return f"{origin_of(self.home)}/"

    @property
    def alive(self) -> bool:
        return self.start.response.good_page is not None

    @property
    def is_bare(self) -> bool:
        page = self.start.response.good_page
        return page is not None and is_bare(page)

    @property
    def failure(self) -> Unread | None:
        """Why there is nothing to go on from. A start page with the site's menus leads on, whatever it says."""
        response = self.start.response
        if not (page := response.good_page):
            return None if read_sitemap(response.body, self.home) else why_no_page(self.home, response)
        evidence = evidence_of(self.home, response)
        return evidence if evidence and (evidence.state == "refused" or is_bare(page)) else None

    @property
    def dead_end(self) -> str | None:
        """What to say of a start page that has no link to the rest of its site."""
        page = self.start.response.good_page
        if not page or any(site_of(link.url) == site_of(page.url) and link.url != page.url for link in page.links):
            return None
        if page.scripts and is_bare(page):
            return f"{self.home} has scripts and no links, so it seems to need rendering"
        unread = Unread(self.home, "failed", "a short page without links", title=title_of(self.start.response))
        return f"{self.home} is {described(unread)}" if is_bare(page) else None

    @property
    def languages(self) -> list[str]:
        page = self.start.response.good_page
        return [language for language in (address_of(self.home).language, page and page.language[:2]) if language]

    @property
    def sitemaps(self) -> list[str]:
        robots = self.start.response.robots
        named = [url for href in (robots.sitemaps if robots else []) if (url := resolve(self.root, href))]
        return named or [f"{self.root}sitemap.xml"]

    @property
    def dead_examples(self) -> list[str]:
        return [
            f"{one.link.asked} ({described(why_no_page(one.link.url, one.response))})"
            for one in self.examples
            if not one.response.good_page
        ]

    def example_pages(self) -> list[Page]:
        pages = [page for one in self.examples if (page := one.response.good_page)]
        if not pages:
            raise UserError(f"None of the examples could be read: {', '.join(self.dead_examples)}.")
        return pages
