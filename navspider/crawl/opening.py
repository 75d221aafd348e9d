"""A run's first replies: the start page names the site, and the examples define the target."""

from dataclasses import dataclass

from navspider.crawl.health import what_came
from navspider.crawl.visit import Reply
from navspider.errors import UserError
from navspider.navigate.address import address_of
from navspider.navigate.frontier import Lead
from navspider.page import Page
from navspider.page.urls import origin_of, resolve


@dataclass(frozen=True)
class Opening:
    start: tuple[Lead, Reply]
    examples: list[tuple[Lead, Reply]]

    @property
    def home(self) -> str:
        """The start URL after its redirects."""
        return self.start[0].url

    @property
    def root(self) -> str:
        return f"{origin_of(self.home)}/"

    @property
    def alive(self) -> bool:
        return self.start[1].good_page is not None

    @property
    def languages(self) -> list[str]:
        page = self.start[1].good_page
        return [language for language in (address_of(self.home).language, page and page.language[:2]) if language]

    @property
    def sitemaps(self) -> list[str]:
        robots = self.start[1].robots
        named = [url for href in (robots.sitemaps if robots else []) if (url := resolve(self.root, href))]
        return named or [f"{self.root}sitemap.xml"]

    @property
    def dead_examples(self) -> list[str]:
        return [f"{lead.asked} ({what_came(reply)})" for lead, reply in self.examples if not reply.good_page]

    def example_pages(self) -> list[Page]:
        pages = [page for _, reply in self.examples if (page := reply.good_page)]
        if not pages:
            raise UserError(f"None of the examples could be read: {', '.join(self.dead_examples)}.")
        return pages
